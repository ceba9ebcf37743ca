"""One participant's procedural memory: the rules that it has, and their utilities."""

from dataclasses import replace
from functools import cached_property
from math import inf, log
from random import Random
from typing import Any

from cogagent.loop.learning import updated
from cogagent.rules.matching import Match, State
from cogagent.rules.model import Model
from cogagent.rules.parameters import milliseconds
from cogagent.rules.rule import Rule
from cogagent.rules.syntax import WrittenRule, parse_rule, unparse


class Procedural:
    """Chooses among matching rules, and learns: utilities from rewards, and new rules by compilation."""

    def __init__(self, model: Model, seed: int) -> None:
        self.model, self.parameters, self.seed = model, model.parameters, seed
        self.utilities = {rule: rule.utility for rule in model.rules}
        self._unrewarded: list[tuple[Rule, int]] = []
        self._previous: tuple[Match, int] | None = None
        self._noise = self.parameters.egs or (1e-9 if self.parameters.er else 0.0)
        model.compiler.tidy()

    @cached_property
    def _random(self) -> Random:
        return Random(self.seed)

    def compiled_matches(self, state: State) -> list[Match]:
        return [match for match in self.model.compiler.conflict_set(state) if match.rule in self.utilities]

    def choose(self, matches: list[Match]) -> Match:
        """The highest utility plus logistic noise. Of equals, the one that was written first."""
        best, highest = matches[0], -inf
        for match in matches:
            utility = self.utilities[match.rule]
            if self._noise:
                uniform = self._random.random() or 0.5
                utility += self._noise * log(uniform / (1 - uniform))
            if utility > highest:
                best, highest = match, utility
        return best

    def fired(self, match: Match, now: int) -> Rule | None:
        """Note a firing. Gives the rule that compilation made of it and the one before, if that is new."""
        selected = now - match.rule.milliseconds
        if self.parameters.ul:
            self._unrewarded.append((match.rule, selected))
        if not self.parameters.epl:
            return None
        previous, self._previous = self._previous, (match, now)
        if previous is None or selected - previous[1] > milliseconds(self.parameters.tt):
            return None
        rule = self.model.compiler.compile(previous[0], match)
        if rule is None:
            return None
        if rule not in self.utilities:
            self.utilities[rule] = self.parameters.nu
            return rule
        self.utilities[rule] = updated(self.utilities[rule], self.utilities[previous[0].rule], self.parameters.alpha)
        return None

    def reward(self, reward: float, now: int) -> None:
        """U += alpha * (R - seconds since selection - U), for each rule that fired since the last reward."""
        alpha, cost = self.parameters.alpha, self.parameters.time_cost / 1000
        for rule, selected in self._unrewarded:
            self.utilities[rule] = updated(self.utilities[rule], reward - cost * (now - selected), alpha)
        self._unrewarded.clear()

    def state(self) -> dict[str, Any]:
        """Each rule's utility, and the text of those that were compiled, as JSON values."""
        return {
            rule.name: {"utility": utility, **({"origin": list(rule.origin), **unparse(rule)} if rule.origin else {})}
            for rule, utility in self.utilities.items()
        }

    def restore(self, state: dict[str, Any]) -> None:
        written = {rule.name: rule for rule in self.model.rules}
        for name, saved in state.items():
            rule = written.get(name)
            if rule is None:
                text = WrittenRule.model_validate({key: part for key, part in saved.items() if key != "origin"})
                rule = parse_rule(name, text, self.parameters, {})
                rule = self.model.compiler.adopt(replace(rule, origin=tuple(saved["origin"])))
            self.utilities[rule] = saved["utility"]
