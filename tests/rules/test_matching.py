from itertools import product
from random import Random

import pytest

from cogagent.experiments.config import Config
from cogagent.memory.chunk import Chunk
from cogagent.rules.matching import EMPTY, Pattern, why_not

VALUES = ("red", "blue", 1, 1.0, 2, None)
TESTS = ("red", "blue", 1, 2.0, "nil", "not red", "$x")


def model(conditions):
    rules = {f"r{number}": {"if": each, "then": {"finish": True}} for number, each in enumerate(conditions)}
    config = Config({"study": "participants", "world": "task", "policy": {"kind": "rules", "rules": rules}})
    return config.conditions[0].policy.build().model


@pytest.mark.parametrize("seed", range(3))
def test_a_large_models_conflict_sets_are_those_of_trying_each_rule_in_turn(seed):
    rng = Random(seed)

    def tests():
        return {slot: rng.choice(TESTS) for slot in rng.sample("ab", rng.randint(1, 2))}

    large = model({name: tests() for name in rng.sample(("goal", "imaginal"), rng.randint(1, 2))} for _ in range(80))
    chunks, sizes = [EMPTY, *(Chunk({"a": a, "b": b}) for a, b in product(VALUES, repeat=2))], set()
    for _ in range(40):
        state = (rng.choice(chunks), EMPTY, rng.choice(chunks), EMPTY, 0)
        wanted = [rule.name for rule in large.rules if why_not(rule, state) is None]
        assert [match.rule.name for match in large.conflict_sets[state]] == wanted
        sizes.add(len(wanted))
    assert len(sizes) > 3


def test_a_state_is_not_tried_against_rules_that_need_another_constant(monkeypatch):
    large, tried = model({"goal": {"task": "add", "step": step}} for step in range(500)), []
    obstacle = Pattern.obstacle
    monkeypatch.setattr(Pattern, "obstacle", lambda self, *more: tried.append(self.rule.name) or obstacle(self, *more))
    (match,) = large.conflict_sets[Chunk({"task": "add", "step": 321}), EMPTY, EMPTY, EMPTY, 0]
    assert tried == [match.rule.name] == ["r321"]
