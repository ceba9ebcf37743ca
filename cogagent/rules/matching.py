"""Matches rules against the buffers, and says why not when one fails."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from cogagent.errors import InputError
from cogagent.memory.chunk import COMPARISONS, Test, Value
from cogagent.memory.expression import Call, evaluate, evaluator, spell, variables
from cogagent.rules.effects import Actions, Bindings, Effects
from cogagent.rules.rule import BUFFERS, BUSY, FAILED, FULL, SCREEN_BLANK, SCREEN_NEW, Query, Rule, binds
from cogagent.rules.syntax import spell_test

EMPTY: Any = ()
"""What an empty buffer holds. A chunk with no slots is not empty."""
State = tuple[Any, ...]
"""All that rules can see: the contents of BUFFERS, then the flags."""
STATES_KEPT = 50_000
_FEW_RULES = 16
"""Trying this many is as quick as looking them up."""
_Naming = tuple[int, str, tuple[str, Test], str]
"""A slot that holds a variable: its buffer's place in the state, its name, the test, and the variable."""

_GOAL, _RETRIEVAL, _IMAGINAL, _VISUAL = FULL.values()


class Match:
    """A rule with its variables' values in one state. ``effects`` are worked out when it first fires."""

    __slots__ = ("_actions", "_state", "bindings", "effects", "rule")

    def __init__(self, pattern: "Pattern", state: State, bindings: Bindings) -> None:
        self.rule, self._actions, self._state, self.bindings = pattern.rule, pattern.actions, state, bindings
        self.effects: Effects | None = None

    def work_out(self) -> Effects:
        self.effects = self._actions.effects(self._state, self.bindings)
        return self.effects


class Pattern:
    """A rule's conditions in the order that is quickest to test: states, constants, variables, then the rest."""

    def __init__(self, rule: Rule) -> None:
        self.rule, self.actions = rule, Actions(rule)
        queries = (*(Query(buffer, "full") for buffer in rule.conditions), *rule.queries)
        self._gates = [(*_gate(query), query) for query in queries]
        self._constants, self._others = [], []
        self._binders: list[_Naming] = []
        self._repeats: list[_Naming] = []
        for buffer, tests in rule.conditions.items():
            for test in tests:
                where = BUFFERS.index(buffer), test.slot, (buffer, test)
                if binds(test):
                    bound = any(name == test.value.name for *_, name in self._binders)
                    (self._repeats if bound else self._binders).append((*where, test.value.name))
                elif test.comparison in ("=", "==") and not isinstance(test.value, tuple):
                    self._constants.append((*where, test.value))
                else:
                    self._others.append((*where, COMPARISONS[test.comparison], evaluator(test.value)))

    def constants(self) -> list[tuple[int, str, Value]]:
        """The values that the rule needs, each after its buffer's place in the state and its slot."""
        return [(place, slot, wanted) for place, slot, _, wanted in self._constants]

    def closed_gate(self, flags: int) -> Query | None:
        """A state that the rule needs, of a module or a buffer, and that does not hold."""
        return next((query for bit, on, query in self._gates if bool(flags & bit) != on), None)

    def obstacle(self, state: State, bindings: dict[str, Value]) -> tuple[str, Test] | Call | None:
        """Fill ``bindings``, once the gates are open. Gives what fails: a buffer with its test, or a guard."""
        for place, slot, test, wanted in self._constants:
            if state[place].slots.get(slot) != wanted:
                return test
        for place, slot, test, name in self._binders:
            value = state[place].slots.get(slot)
            if value is None:
                return test
            bindings[name] = value
        for place, slot, test, name in self._repeats:
            if state[place].slots.get(slot) != bindings[name]:
                return test
        try:
            for place, slot, test, compare, wanted in self._others:
                if not compare(state[place].slots.get(slot), wanted(bindings)):
                    return test
            for guard in self.rule.guards:
                if not evaluate(guard, bindings):
                    return guard
        except InputError as error:
            raise self.rule.error(error, "if") from error
        return None


class _Index:
    """Patterns by their rarest constant, so that a state of a large model is tried against few of them."""

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self._patterns = patterns
        self._always: list[int] = []
        self._by_slot: dict[tuple[int, str], dict[Value, list[int]]] = {}
        uses = Counter(constant for pattern in patterns for constant in pattern.constants())
        for number, pattern in enumerate(patterns):
            if constants := pattern.constants():
                place, slot, wanted = min(constants, key=uses.__getitem__)
                self._by_slot.setdefault((place, slot), {}).setdefault(wanted, []).append(number)
            else:
                self._always.append(number)

    def candidates(self, state: State) -> list[Pattern]:
        """In the model's order, which settles ties."""
        numbers = list(self._always)
        for (place, slot), by_value in self._by_slot.items():
            numbers += by_value.get(state[place].slots.get(slot), ())
        return [self._patterns[number] for number in sorted(numbers)]


class ConflictSets(dict[State, list[Match]]):
    """The rules that match in each state. A state is matched once, since participants pass through the same few.

    Slots are tested only for those rules that the state of the modules lets through.
    """

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._patterns = list(map(Pattern, rules))
        self._open: dict[int, list[Pattern] | _Index] = {}

    def __missing__(self, state: State) -> list[Match]:
        if len(self) >= STATES_KEPT:
            self.clear()
        flags = all_flags(state)
        if (patterns := self._open.get(flags)) is None:
            through = let_through(self._patterns, flags)
            patterns = self._open[flags] = _Index(through) if len(through) > _FEW_RULES else through
        found = self[state] = matches(patterns.candidates(state) if isinstance(patterns, _Index) else patterns, state)
        return found


def let_through(patterns: Iterable[Pattern], flags: int) -> list[Pattern]:
    return [pattern for pattern in patterns if pattern.closed_gate(flags) is None]


def matches(patterns: Iterable[Pattern], state: State) -> list[Match]:
    """The conflict set among patterns whose gates are open."""
    found = []
    for pattern in patterns:
        bindings: dict[str, Value] = {}
        if pattern.obstacle(state, bindings) is None:
            found.append(Match(pattern, state, bindings))
    return found


def all_flags(state: State) -> int:
    """The engine's flags, with a bit for each buffer that is full."""
    goal, retrieval, imaginal, visual, flags = state
    full: int = flags + (0 if goal is EMPTY else _GOAL) + (0 if retrieval is EMPTY else _RETRIEVAL)
    return full + (0 if imaginal is EMPTY else _IMAGINAL) + (0 if visual is EMPTY else _VISUAL)


def why_not(rule: Rule, state: State) -> str | None:
    """The first condition that fails, in words, or None if the rule matches."""
    pattern = Pattern(rule)
    bindings: dict[str, Value] = {}
    match pattern.closed_gate(all_flags(state)) or pattern.obstacle(state, bindings):
        case Query(module, asked, wanted):
            verb = "has" if asked == "failed" else "is"
            return f"{module} {verb} {'not ' * wanted}{asked}".replace("not full", "empty")
        case Call() as guard:
            return f"{guard} is false{_with_values(guard, bindings)}"
        case (buffer, Test(slot, _, term) as test):
            holds = spell(state[BUFFERS.index(buffer)].slots.get(slot))
            return f"{buffer} has {slot}: {holds}, but the rule needs {spell_test(test)}{_with_values(term, bindings)}"
    return None


def _with_values(term: Any, bindings: Bindings) -> str:
    known = [f"${name} is {bindings[name]}" for name in dict.fromkeys(variables(term)) if name in bindings]
    return f" ({', '.join(known)})" if known else ""


def _gate(query: Query) -> tuple[int, bool]:
    """The bit that answers a query, and whether it must be on."""
    module, asked, wanted = query
    if module == "screen":
        return SCREEN_NEW if asked == "new" else SCREEN_BLANK, wanted
    bits = {"full": FULL, "empty": FULL, "busy": BUSY, "free": BUSY, "failed": FAILED}[asked]
    return bits[module], wanted != (asked in ("empty", "free"))
