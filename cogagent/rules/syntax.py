"""Turns the YAML form of a rule into a ``Rule``, and back."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from cogagent.errors import InputError, SettingError, suggest
from cogagent.files.validation import one_or_more
from cogagent.memory.chunk import Test, Value, is_number
from cogagent.memory.expression import (
    TEST_WORDS,
    Call,
    Term,
    Variable,
    evaluate,
    parse,
    parse_comparison,
    spell,
    split_test,
    variables,
)
from cogagent.rules.parameters import Parameters, milliseconds
from cogagent.rules.rule import BUFFERS, RECENT, REQUESTS, STATES, VERBS, Action, Query, Rule

_LISP_VARIABLE = re.compile(r"(?:(?:not|-)\s+)?=([^\W\d][\w-]*)")
_YES = {"true": True, "yes": True, "t": True, "false": False, "no": False, "nil": False, "none": False}
_LISP = {"retrieval": "retrieve", "visual": "look", "manual": "press", "vocal": "say"}


class WrittenRule(BaseModel):
    """A rule as a config has it. ``utility``, ``reward`` and ``duration`` may use the model's constants."""

    model_config = ConfigDict(extra="forbid", populate_by_name=True, allow_inf_nan=False)

    conditions: dict[str, Any] = Field(default_factory=dict, alias="if")
    actions: dict[str, Any] = Field(alias="then")
    utility: float | str | None = None
    reward: float | str | None = None
    duration: float | str | None = None


def parse_rule(name: str, written: WrittenRule, parameters: Parameters, constants: Mapping[str, Value]) -> Rule:
    """A rule whose variables are all bound, or else a ``SettingError`` at the mistake."""
    return _RuleParser(name, constants).rule(written, parameters)


class _RuleParser:
    def __init__(self, name: str, constants: Mapping[str, Value]) -> None:
        self.name, self.constants = name, constants
        self.path: tuple[str, ...] = ("rules", name)
        self.uses: list[tuple[str, tuple[str, ...]]] = []
        self.conditions: dict[str, tuple[Test, ...]] = {}
        self.queries: list[Query] = []
        self.guards: list[Call] = []

    @contextmanager
    def at(self, *keys: str) -> Iterator[None]:
        """Give any mistake inside the block this place."""
        outer, self.path = self.path, self.path + keys
        try:
            yield
        except SettingError:
            raise
        except InputError as error:
            raise SettingError(f"rule '{self.name}': {error}", self.path) from error
        finally:
            self.path = outer

    def rule(self, written: WrittenRule, parameters: Parameters) -> Rule:
        for key, value in written.conditions.items():
            with self.at("if", key):
                self.condition(key, value)
        actions: dict[str, Action] = {}
        for verb, value in written.actions.items():
            with self.at("then", verb):
                actions[verb] = self.action(verb, value)
                self.claim_module(verb, actions)
        rule = Rule(
            self.name,
            self.conditions,
            tuple(dict.fromkeys(self.queries)),
            tuple(self.guards),
            {verb: actions[verb] for verb in VERBS if verb in actions},
            self.number("utility", written.utility, parameters.iu),
            None if written.reward is None else self.number("reward", written.reward, 0),
            milliseconds(self.number("duration", written.duration, parameters.dat)),
        ).substituted(self.constants)
        bound = rule.bound()
        for variable, path in self.uses:
            if variable not in bound and variable not in self.constants:
                hint = suggest(f"${variable}", (f"${name}" for name in (*sorted(bound), *self.constants)))
                raise SettingError(
                    f"rule '{self.name}': ${variable} is unbound, as no slot test gives it; {hint}", path
                )
        return rule

    def number(self, key: str, written: float | str | None, default: float) -> float:
        with self.at(key):
            term = parse(written)
            if unknown := [name for name in variables(term) if name not in self.constants]:
                raise InputError(f"${unknown[0]} is not a constant; {suggest(unknown[0], self.constants)}")
            value = default if written is None else evaluate(term, self.constants)
            if not is_number(value) or (key == "duration" and value < 0):
                raise InputError(f"{key} must be a number{', 0 or more' * (key == 'duration')}, not '{written}'")
            return float(value)

    def condition(self, key: str, written: Any) -> None:
        if key == "test":
            self.guards += [self.used(parse_comparison(each)) for each in one_or_more(written)]
            return
        if key not in STATES:
            raise InputError(f"unknown buffer '{key}'; {suggest(key, [*STATES, 'test'])}")
        for part in one_or_more(written):
            if not isinstance(part, Mapping):
                self.queries.append(_query(key, str(part)))
            elif key in BUFFERS:
                self.conditions[key] = self.conditions.get(key, ()) + self.tests(part)
            else:
                raise InputError(f"{key} has no slots to test, only the states {', '.join(STATES[key])}")

    def action(self, verb: str, written: Any) -> Action:
        if verb not in VERBS:
            hint = f"did you mean '{_LISP[verb]}'?" if verb in _LISP else suggest(verb, VERBS)
            raise InputError(f"unknown action '{verb}'; {hint}")
        if verb in ("goal", "imaginal", "new-goal", "imagine"):
            return self.filling(verb, written)
        if verb == "retrieve":
            return Action(verb, self.tests(written, request=True))
        if verb == "blend":
            if not isinstance(written, Mapping) or "slot" not in written or set(written) - {"slot", "from"}:
                raise InputError("write blend: {slot: NAME, from: {SLOT: VALUE}}")
            return Action(verb, self.tests(written.get("from", {}), request=True), (str(written["slot"]),))
        if verb == "finish":
            if not _truth(written):
                raise InputError("write finish: yes, or leave it out")
            return Action(verb)
        return Action(verb, args=self.arguments(verb, one_or_more(written)))

    def arguments(self, verb: str, written: list[Any]) -> tuple[Term, ...]:
        args = tuple(self.used(parse(each)) for each in written)
        if not args or None in args or (len(args) > 1 and verb in ("press", "say", "subvocalize")):
            raise InputError(f"{verb} needs {'one' if verb in ('press', 'say', 'subvocalize') else 'a'} value")
        for arg in args if verb in ("keep", "clear") else ():
            if arg not in BUFFERS:
                raise InputError(f"unknown buffer '{arg}'; {suggest(arg, BUFFERS)}")
            if verb == "keep" and arg not in self.conditions:
                raise InputError(f"keep has no effect, since only a rule that tests the slots of {arg} empties it")
        return args

    def filling(self, verb: str, written: Any) -> Action:
        if verb in BUFFERS and verb not in self.conditions:
            raise InputError(f"to change {verb}, test it under 'if' ({verb}: {{}} will do), so that it holds a chunk")
        slots = []
        for slot, value in _slots(written):
            with self.at(slot):
                slots.append(Test(slot, "=", self.used(parse(value))))
        return Action(verb, tuple(slots))

    def tests(self, written: Any, request: bool = False) -> tuple[Test, ...]:
        tests = []
        for slot, values in _slots(written):
            with self.at(slot):
                if request and slot == RECENT:
                    tests.append(Test(slot, "=", values if values == "reset" else _truth(values)))
                else:
                    tests += [self.test(slot, value) for value in one_or_more(values)]
        return tuple(tests)

    def test(self, slot: str, written: Any) -> Test:
        prefixed = split_test(_not_lisp(written)) if isinstance(written, str) else None
        if prefixed is None:
            return Test(slot, "=", self.used(parse(written)))
        comparison, term = prefixed[0], self.used(parse(prefixed[1]))
        if comparison[0] in "<>" and not (is_number(term) or isinstance(term, (Variable, Call))):
            raise InputError(f"only numbers can be compared by size; for the text itself, write '= {written}'")
        return Test(slot, comparison, term)

    def claim_module(self, verb: str, actions: Mapping[str, Action]) -> None:
        """A rule waits for the module that it asks, except that a retrieval replaces one under way."""
        module = REQUESTS.get(verb)
        if module is None:
            return
        if rivals := [other for other in actions if other != verb and REQUESTS.get(other) == module]:
            raise InputError(f"{rivals[0]} and {verb} both need the {module} module; put them in two rules")
        if module not in ("goal", "retrieval"):
            self.queries.append(Query(module, "free"))

    def used(self, term: Term) -> Term:
        if isinstance(term, str):
            _not_lisp(term)
        self.uses += [(variable, self.path) for variable in variables(term)]
        return term


def _not_lisp(text: str) -> str:
    """Lisp ACT-R's way to write a variable would be taken for a word."""
    if lisp := _LISP_VARIABLE.fullmatch(text):
        raise InputError(f"a variable is written ${lisp[1]} here, not ={lisp[1]}")
    return text


def _slots(written: Any) -> list[tuple[str, Any]]:
    if not isinstance(written, Mapping):
        raise InputError("expected slots and their values, such as {word: $word}, or {} for none")
    return [(str(slot), value) for slot, value in written.items()]


def _truth(written: Any) -> bool:
    if str(written).lower() not in _YES:
        raise InputError(f"expected yes or no, not '{written}'")
    return _YES[str(written).lower()]


def _query(module: str, written: str) -> Query:
    state = written.removeprefix("not ").strip()
    if state not in STATES[module]:
        hint = suggest("failed" if state in ("error", "failure") else state, STATES[module])
        raise InputError(f"{module} has no state '{state}'; {hint}")
    return Query(module, state, not written.startswith("not "))


def spell_test(test: Test) -> str:
    """A slot test's right-hand side, as a modeller would write it."""
    words = {sign: word for word, sign in TEST_WORDS.items()}
    text = spell(test.value)
    if test.comparison == "=":
        return f"= {text}" if split_test(text) else text
    return f"{words[test.comparison]} {text}"


def unparse(rule: Rule) -> dict[str, Any]:
    """The YAML form of a rule, which parses to the same rule."""
    conditions: dict[str, list[Any]] = {buffer: [_written(tests)] for buffer, tests in rule.conditions.items()}
    for module, state, wanted in rule.queries:
        conditions.setdefault(module, []).append(state if wanted else f"not {state}")
    if rule.guards:
        conditions["test"] = list(map(str, rule.guards))
    written = {"if": {key: _bare(parts) for key, parts in conditions.items()}}
    written["then"] = {action.verb: _written_action(action) for action in rule.actions.values()}
    reward = {} if rule.reward is None else {"reward": rule.reward}
    return {**written, **reward, "duration": rule.milliseconds / 1000}


def _written(tests: tuple[Test, ...]) -> dict[str, Any]:
    slots: dict[str, list[str]] = {}
    for test in tests:
        slots.setdefault(test.slot, []).append(spell_test(test))
    return {slot: _bare(values) for slot, values in slots.items()}


def _written_action(action: Action) -> Any:
    if action.verb == "finish":
        return "yes"
    if action.verb == "blend":
        return {"slot": action.args[0], "from": _written(action.slots)}
    if action.verb == "retrieve":
        return _written(action.slots)
    return _bare(list(map(spell, action.args))) if action.args else {t.slot: spell(t.value) for t in action.slots}


def _bare(parts: list[Any]) -> Any:
    return parts[0] if len(parts) == 1 else parts
