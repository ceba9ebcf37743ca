"""A parsed rule, and the vocabulary of buffers, modules and actions that rules are written in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from cogagent.errors import SettingError
from cogagent.memory.chunk import Test
from cogagent.memory.expression import Call, Term, Variable, substitute

BUFFERS = ("goal", "retrieval", "imaginal", "visual")
MODULES = ("retrieval", "imaginal", "visual", "manual", "vocal")

BUSY = {module: 1 << place for place, module in enumerate(MODULES)}
FAILED = {module: 32 << place for place, module in enumerate(MODULES)}
SCREEN_NEW, SCREEN_BLANK = 1024, 2048
"""With BUSY and FAILED, the bits of the engine's flags."""
FULL = {buffer: 4096 << place for place, buffer in enumerate(BUFFERS)}
"""Further bits, which matching reads off the buffers."""

STATES = {
    "goal": ("empty", "full"),
    "retrieval": ("empty", "full", "free", "busy", "failed"),
    "imaginal": ("empty", "full", "free", "busy"),
    "visual": ("empty", "full", "free", "busy", "failed"),
    "manual": ("free", "busy", "failed"),
    "vocal": ("free", "busy"),
    "screen": ("new", "blank"),
}
REQUESTS = {
    "new-goal": "goal",
    "imagine": "imaginal",
    "look": "visual",
    "press": "manual",
    "do": "manual",
    "say": "vocal",
    "subvocalize": "vocal",
    "retrieve": "retrieval",
    "blend": "retrieval",
}
"""The module that each request goes to."""
VERBS = ("goal", "imaginal", "keep", "clear", *REQUESTS, "output", "finish")
"""Every action, in the order in which a rule carries them out."""
RECENT = "recently-retrieved"


class Query(NamedTuple):
    """Whether a module or its buffer is (or, if ``wanted`` is false, is not) in a state."""

    module: str
    state: str
    wanted: bool = True


class Action(NamedTuple):
    """One entry under ``then``. The terms of ``slots`` and ``args`` may hold variables."""

    verb: str
    slots: tuple[Test, ...] = ()
    args: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A production. Rules are compared by identity."""

    name: str
    conditions: Mapping[str, tuple[Test, ...]]
    """The slot tests of each buffer that must hold a chunk."""
    queries: tuple[Query, ...]
    guards: tuple[Call, ...]
    actions: Mapping[str, Action]
    utility: float
    reward: float | None
    milliseconds: int
    origin: tuple[str, ...] = ()
    """For a compiled rule, the first and last of the written rules that it does the work of."""

    def bound(self) -> set[str]:
        """The variables that the conditions give a value."""
        return {test.value.name for tests in self.conditions.values() for test in tests if binds(test)}

    def terms(self) -> Iterator[Term]:
        """Every term, conditions first."""
        yield from (test.value for tests in self.conditions.values() for test in tests)
        yield from self.guards
        for action in self.actions.values():
            yield from (*(test.value for test in action.slots), *action.args)

    def harvested(self) -> list[str]:
        """The buffers that firing empties: by ``clear``, by a request, or by strict harvesting."""
        emptied = {*self.named("clear"), *(REQUESTS[verb] for verb in self.actions if verb in REQUESTS)}
        emptied |= set(self.conditions) - {"goal", *self.actions, *self.named("keep")}
        return [buffer for buffer in BUFFERS if buffer in emptied]

    def named(self, verb: str) -> tuple[Term, ...]:
        """An action's arguments, or none if the rule lacks it."""
        return self.actions[verb].args if verb in self.actions else ()

    def substituted(self, terms: Mapping[str, Term]) -> "Rule":
        """The rule with some variables replaced."""

        def within(tests: tuple[Test, ...]) -> tuple[Test, ...]:
            return tuple(test._replace(value=substitute(test.value, terms)) for test in tests)

        return replace(
            self,
            conditions={buffer: within(tests) for buffer, tests in self.conditions.items()},
            guards=tuple(substitute(guard, terms) for guard in self.guards),
            actions={
                verb: Action(verb, within(slots), tuple(substitute(arg, terms) for arg in args))
                for verb, slots, args in self.actions.values()
            },
        )

    def error(self, message: object, *at: str) -> SettingError:
        """A mistake in this rule, placed so that a config can find its line."""
        where = ("rules", self.origin[0]) if self.origin else ("rules", self.name, *at)
        return SettingError(f"rule '{self.name}': {message}", where)


def binds(test: Test) -> bool:
    """Whether a slot test gives its variable a value, if it has none yet."""
    return test.comparison in ("=", "==") and type(test.value) is Variable
