"""Production compilation: two rules that fire in turn become one, and a retrieval between them is built in."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any
from zlib import crc32

from cogagent.memory.chunk import Test
from cogagent.memory.expression import MAX_TOKENS, Call, Term, Variable, substitute, variables
from cogagent.rules.matching import STATES_KEPT, Match, Pattern, State, all_flags, let_through, matches
from cogagent.rules.rule import BUFFERS, MODULES, RECENT, REQUESTS, VERBS, Action, Rule, binds

_CREATES = {"goal": "new-goal", "imaginal": "imagine"}
_RULES_KEPT = 2_000


class Compiler:
    """Caches the rules that any participant has compiled. Which of them a participant has is in its utilities."""

    def __init__(self, written: Iterable[Rule]) -> None:
        self._written = {_content(rule) for rule in written}
        self._patterns: list[Pattern] = []
        self._known: dict[tuple[tuple[str, ...], str], Rule] = {}
        self._pairs: dict[tuple[Match, Match], Rule | None] = {}
        self._matches: dict[State, tuple[int, list[Match]]] = {}

    def tidy(self) -> None:
        """Between participants, drop a large cache, so that no one pays to match what only others learned."""
        if len(self._patterns) > _RULES_KEPT:
            self._patterns, self._known, self._pairs, self._matches = [], {}, {}, {}

    def compile(self, first: Match, second: Match) -> Rule | None:
        """The rule that does the work of both, if there can be one and the modeller has not written it."""
        if (first, second) not in self._pairs:
            if len(self._pairs) >= STATES_KEPT:
                self._pairs.clear()
            rule = compose(first, second)
            self._pairs[first, second] = None if rule is None or _content(rule) in self._written else self.adopt(rule)
        return self._pairs[first, second]

    def adopt(self, rule: Rule) -> Rule:
        """The one shared instance of a compiled rule."""
        key = rule.origin, _content(rule)
        if key not in self._known:
            name = f"{'..'.join(rule.origin)}#{crc32(key[1].encode()):08x}"
            self._known[key] = replace(rule, name=name)
            self._patterns.append(Pattern(self._known[key]))
        return self._known[key]

    def conflict_set(self, state: State) -> list[Match]:
        """The compiled rules that match, by name, so that the order in which they arose makes no difference."""
        tried, found = self._matches.get(state) or (0, [])
        if tried < len(self._patterns):
            if len(self._matches) >= STATES_KEPT:
                self._matches.clear()
            added = matches(let_through(self._patterns[tried:], all_flags(state)), state)
            found = sorted(found + added, key=lambda match: match.rule.name)
            self._matches[state] = len(self._patterns), found
        return found


def compose(earlier: Match, later: Match) -> Rule | None:
    """One rule with the effects of two, or None where the second had to wait for what the first set going.

    A loop's rules would compile into ever longer ones, so there is none past the size that could be written.
    """
    first, second = earlier.rule, later.rule
    recalls = "retrieve" in first.actions and "retrieval" in second.conditions
    if "finish" in first.actions or not all(_separable(first, second, module, recalls) for module in BUFFERS + MODULES):
        return None
    if recalls:
        first = first.substituted(_values(first.actions["retrieve"].slots, earlier))
        second = second.substituted(_values(second.conditions["retrieval"], later))
        first = replace(first, actions={verb: each for verb, each in first.actions.items() if verb != "retrieve"})
        second = replace(second, conditions={b: tests for b, tests in second.conditions.items() if b != "retrieval"})
    taken = first.bound()
    second = second.substituted({name: Variable(_unused(name, taken)) for name in sorted(second.bound())})
    conditions, guards, equal = _conditions(first, second)
    settled = {*earlier.rule.harvested()}
    rewards = [rule.reward for rule in (first, second) if rule.reward is not None]
    rule = Rule(
        "",
        conditions,
        (*first.queries, *(query for query in second.queries if query.module not in settled)),
        (*first.guards, *guards, *second.guards),
        _actions(first, second),
        0.0,
        max(rewards, default=None),
        max(first.milliseconds, second.milliseconds),
        ((first.origin or (first.name,))[0], (second.origin or (second.name,))[-1]),
    )
    rule = _tidied(rule.substituted(equal), settled | set(later.rule.harvested()))
    lengths = [len(str(term)) for term in rule.terms() if type(term) is Call]
    return rule if len(list(rule.terms())) <= MAX_TOKENS and max(lengths, default=0) <= MAX_TOKENS else None


def _separable(first: Rule, second: Rule, module: str, recalls: bool) -> bool:
    """Whether what the second rule needs of a module is known by the time that the first one fires."""
    asked = {query.state for query in second.queries if query.module == module}
    tests, empties = module in second.conditions, module in second.harvested()
    if not any(REQUESTS.get(verb) == module for verb in first.actions):
        return module not in first.harvested() or not (tests or asked - {"free", "empty"})
    if module in _CREATES:
        return not empties and asked <= {"free", "full"}
    if module == "retrieval" and recalls:
        return empties and all(test.slot != RECENT for test in first.actions["retrieve"].slots)
    watches = module == "visual" and any(query.module == "screen" for query in second.queries)
    return not (tests or asked or empties or watches)


def _values(tests: tuple[Test, ...], match: Match) -> dict[str, Term]:
    return {name: match.bindings[name] for test in tests for name in variables(test.value)}


def _unused(name: str, taken: set[str]) -> str:
    stem, number = name.rstrip("0123456789"), 1
    while name in taken:
        number += 1
        name = f"{stem}{number}"
    taken.add(name)
    return name


def _conditions(first: Rule, second: Rule) -> tuple[dict[str, tuple[Test, ...]], list[Call], dict[str, Term]]:
    """Both rules' slot tests. Where the first rule fixes a slot, the second's test is an equation or a guard."""
    conditions, guards = dict(first.conditions), []
    equal: dict[str, Term] = {}
    for buffer, tests in second.conditions.items():
        created = first.actions.get(_CREATES.get(buffer, ""))
        if created:
            known = dict.fromkeys(test.slot for test in tests) | _assigned(created)
        else:
            known = {test.slot: test.value for test in conditions.get(buffer, ()) if test.comparison == "="}
            known |= _assigned(first.actions.get(buffer))
            conditions[buffer] = (*conditions.get(buffer, ()), *(test for test in tests if test.slot not in known))
        for test in (test for test in tests if test.slot in known):
            if binds(test) and test.value.name not in equal:
                equal[test.value.name] = known[test.slot]
            else:
                guards.append(Call(test.comparison, (known[test.slot], test.value)))
    return conditions, guards, equal


def _assigned(action: Action | None) -> dict[str, Term]:
    return {test.slot: test.value for test in action.slots} if action else {}


def _actions(first: Rule, second: Rule) -> dict[str, Action]:
    actions = dict(first.actions)
    for verb, action in second.actions.items():
        if verb in _CREATES:
            into = _CREATES[verb] if _CREATES[verb] in first.actions else verb
            slots = _assigned(actions.get(into)) | _assigned(action)
            actions[into] = Action(into, tuple(Test(slot, "=", term) for slot, term in slots.items()))
        else:
            actions[verb] = action._replace(args=first.named(verb) + action.args)
    return {verb: action for verb, action in actions.items() if verb not in ("keep", "clear")}


def _tidied(rule: Rule, harvest: set[str]) -> Rule:
    """Drop what is repeated or always true, and empty exactly the buffers that the two parents emptied."""
    unharvested = set(rule.harvested())
    actions = dict(rule.actions)
    for verb, buffers in (("keep", unharvested - harvest), ("clear", harvest - unharvested)):
        if buffers:
            actions[verb] = Action(verb, args=tuple(sorted(buffers)))
    guards = [guard for guard in rule.guards if any(variables(guard)) and guard.args[0] != guard.args[1]]
    return replace(
        rule,
        conditions={buffer: tuple(dict.fromkeys(tests)) for buffer, tests in rule.conditions.items()},
        queries=tuple(dict.fromkeys(rule.queries)),
        guards=tuple(dict.fromkeys(guards)),
        actions={verb: actions[verb] for verb in VERBS if verb in actions},
    )


def _content(rule: Rule) -> str:
    """Text that is the same for rules that differ only in their variables' names and the order of their parts."""
    tests = sorted(
        ((buffer, test) for buffer, tests in rule.conditions.items() for test in tests),
        key=lambda entry: (entry[0], *entry[1][:2]),
    )
    names = dict.fromkeys(test.value.name for _, test in tests if binds(test))
    plain: Mapping[str, Any] = {name: Variable(f"v{place}") for place, name in enumerate(names)}
    parts: list[Any] = [(buffer, *test[:2], substitute(test.value, plain)) for buffer, test in tests]
    rule = rule.substituted(plain)
    parts += [(verb, sorted(map(repr, slots)), args) for verb, slots, args in rule.actions.values()]
    parts += [sorted(rule.conditions), sorted(rule.queries), sorted(map(repr, rule.guards))]
    return repr((parts, rule.reward, rule.milliseconds))
