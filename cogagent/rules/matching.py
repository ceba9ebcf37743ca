"""Matches a rule against the buffers, says why not if it fails, and works out what firing it will do."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from cogagent.errors import InputError
from cogagent.memory.chunk import COMPARISONS, Chunk, Request, Test, Value
from cogagent.memory.expression import Call, evaluate, spell, variables
from cogagent.rules.rule import BUFFERS, BUSY, FAILED, RECENT, SCREEN_BLANK, SCREEN_NEW, Action, Query, Rule, binds
from cogagent.rules.syntax import spell_test

EMPTY: Any = ()
"""What an empty buffer holds. A chunk with no slots is not empty."""
State = tuple[Any, ...]
"""All that rules can see: the contents of BUFFERS, then the flags."""

_PLACE = {buffer: place for place, buffer in enumerate(BUFFERS)}


class Effects(NamedTuple):
    """Changed chunks by buffer, the buffers to empty after that, and each other action with its values."""

    changes: dict[str, Chunk]
    harvest: list[str]
    requests: list[tuple[str, Any]]


class Match:
    """A rule with its variables' values in one state. ``effects`` are worked out when it first fires."""

    __slots__ = ("bindings", "effects", "rule", "state")

    def __init__(self, rule: Rule, state: State, bindings: dict[str, Value]) -> None:
        self.rule, self.state, self.bindings = rule, state, bindings
        self.effects: Effects | None = None

    def work_out(self) -> Effects:
        changes, requests = {}, []
        for verb, action in self.rule.actions.items():
            try:
                if verb in _PLACE:
                    changes[verb] = Chunk(self.state[_PLACE[verb]].slots | self._filled(action))
                elif verb not in ("keep", "clear"):
                    requests.append((verb, self._argument(action)))
            except InputError as error:
                raise self.rule.error(error, "then", verb) from error
        self.effects = Effects(changes, self.rule.harvested(), requests)
        return self.effects

    def _filled(self, action: Action) -> dict[str, Value]:
        return {test.slot: evaluate(test.value, self.bindings) for test in action.slots}

    def _argument(self, action: Action) -> Any:
        if action.verb in ("new-goal", "imagine"):
            return Chunk(self._filled(action))
        args = tuple([evaluate(arg, self.bindings) for arg in action.args])
        if action.verb not in ("retrieve", "blend"):
            return args
        tests, recent = [], None
        for slot, comparison, term in action.slots:
            if slot == RECENT:
                recent = term
            else:
                tests.append(Test(slot, comparison, evaluate(term, self.bindings)))
        return (Request(tuple(tests), recent), *args)


def matches(rules: Iterable[Rule], state: State) -> list[Match]:
    """The conflict set."""
    found = []
    for rule in rules:
        bindings: dict[str, Value] = {}
        if _obstacle(rule, state, bindings) is None:
            found.append(Match(rule, state, bindings))
    return found


def why_not(rule: Rule, state: State) -> str | None:
    """The first condition that fails, in words, or None if the rule matches."""
    bindings: dict[str, Value] = {}
    match _obstacle(rule, state, bindings):
        case None:
            return None
        case Query(module, wanted_state, wanted):
            return f"{module} is {'not ' * wanted}{wanted_state}"
        case Call() as guard:
            return f"{guard} is false{_with_values(guard, bindings)}"
        case (buffer, Test(slot, _, term) as test):
            holds = spell(state[_PLACE[buffer]].slots.get(slot))
            return f"{buffer} has {slot}: {holds}, but the rule needs {spell_test(test)}{_with_values(term, bindings)}"
        case buffer:
            return f"{buffer} is empty"


def _with_values(term: Any, bindings: Mapping[str, Value]) -> str:
    known = [f"${name} is {bindings[name]}" for name in dict.fromkeys(variables(term)) if name in bindings]
    return f" ({', '.join(known)})" if known else ""


def _obstacle(rule: Rule, state: State, bindings: dict[str, Value]) -> Any:
    """Fill ``bindings``. Gives what fails: an empty buffer, a buffer and its test, a query or a guard."""
    later = []
    for buffer, tests in rule.conditions.items():
        chunk = state[_PLACE[buffer]]
        if chunk is EMPTY:
            return buffer
        for test in tests:
            value = chunk.slots.get(test.slot)
            if binds(test):
                if value is None or bindings.setdefault(test.value.name, value) != value:
                    return buffer, test
            elif isinstance(test.value, tuple):
                later.append((buffer, test, value))
            elif not COMPARISONS[test.comparison](value, test.value):
                return buffer, test
    for query in rule.queries:
        if _holds(query, state) != query.wanted:
            return query
    try:
        for buffer, test, value in later:
            if not COMPARISONS[test.comparison](value, evaluate(test.value, bindings)):
                return buffer, test
        return next((guard for guard in rule.guards if not evaluate(guard, bindings)), None)
    except InputError as error:
        raise rule.error(error, "if") from error


def _holds(query: Query, state: State) -> bool:
    module, asked, _ = query
    if asked in ("empty", "full"):
        return (state[_PLACE[module]] is EMPTY) == (asked == "empty")
    if module == "screen":
        return bool(state[-1] & (SCREEN_NEW if asked == "new" else SCREEN_BLANK))
    return bool(state[-1] & (FAILED if asked == "failed" else BUSY)[module]) != (asked == "free")
