"""Works out what a rule will do, given its variables' values."""

from collections.abc import Callable, Mapping
from typing import Any

from cogagent.errors import InputError
from cogagent.memory.chunk import Chunk, Request, Value
from cogagent.memory.expression import evaluator
from cogagent.rules.rule import BUFFERS, RECENT, Action, Rule

Bindings = Mapping[str, Value]
Effects = tuple[dict[str, Chunk], list[str], list[tuple[str, Any]]]
"""Changed chunks by buffer, the buffers to empty after that, and each other verb with its argument."""


class Actions:
    """A rule's actions, laid out once so that each firing has only to fill in values."""

    def __init__(self, rule: Rule) -> None:
        self._rule, self._harvest = rule, rule.harvested()
        actions = [action for action in rule.actions.values() if action.verb not in ("keep", "clear")]
        self._changes = [
            (each.verb, BUFFERS.index(each.verb), _slots(each)) for each in actions if each.verb in BUFFERS
        ]
        self._requests = [(each.verb, _argument(each)) for each in actions if each.verb not in BUFFERS]

    def effects(self, state: tuple[Any, ...], bindings: Bindings) -> Effects:
        changes, requests = {}, []
        try:
            for verb, place, slots in self._changes:
                filled = state[place].slots.copy()
                for slot, value in slots:
                    filled[slot] = value(bindings)
                changes[verb] = Chunk(filled)
            for verb, argument in self._requests:
                requests.append((verb, argument(bindings)))
        except InputError as error:
            raise self._rule.error(error, "then", verb) from error
        return changes, self._harvest, requests


def _slots(action: Action) -> list[tuple[str, Callable[[Bindings], Value]]]:
    return [(test.slot, evaluator(test.value)) for test in action.slots]


def _values(terms: list[Any]) -> Callable[[Bindings], tuple[Value, ...]]:
    values = list(map(evaluator, terms))
    if len(values) == 1:
        (only,) = values
        return lambda bindings: (only(bindings),)
    return lambda bindings: tuple([value(bindings) for value in values])


def _argument(action: Action) -> Callable[[Bindings], Any]:
    """A new chunk, a request with any slot to blend, or else plain values."""
    if action.verb in ("new-goal", "imagine"):
        slots = _slots(action)
        return lambda bindings: Chunk({slot: value(bindings) for slot, value in slots})
    if action.verb not in ("retrieve", "blend"):
        return _values(list(action.args))
    tests = [test for test in action.slots if test.slot != RECENT]
    shape, values = tuple(test[:2] for test in tests), _values([test.value for test in tests])
    recent = next((test.value for test in action.slots if test.slot == RECENT), None)
    blended = action.args[0] if action.args else None
    return lambda bindings: (tuple.__new__(Request, (shape, values(bindings), recent)), blended)
