import weakref
from typing import ClassVar

import pytest

import cogagent
from cogagent.loop import Decision, Policy
from cogagent.skills import Skill
from cogagent.worlds import Observation, Outcome, World


class Three(World):
    """Three games of one step."""

    episodes = 3

    def reset(self, seed):
        return Observation((), (Skill("wait"),))

    def step(self, skill):
        return Outcome(self.reset(0), terminated=True)


class Hoarder(Policy):
    """Counts its steps in the memory, in its saved state and outside it, whether or not it is learning."""

    def __init__(self, memory, rng, saves: bool = True):
        self.memory, self.rng, self.saves, self.steps, self.secret = memory, rng, saves, [], 0

    def decide(self, context):
        self.memory.observe(["step"])
        self.steps.append(1)
        self.secret += not context.learning
        return Decision(Skill("wait"))

    def end(self, context):
        return {"counts": [self.memory.counts()["step"], len(self.steps), self.secret], "draw": self.rng.random()}

    def state(self):
        return {"steps": self.steps} if self.saves else None

    def restore(self, state):
        self.steps = state["steps"]


class Knot(Hoarder):
    """Refers to itself, as a policy does that caches one of its methods."""

    alive: ClassVar = weakref.WeakSet()

    def begin(self, context):
        self.itself = self
        self.alive.add(self)

    def end(self, context):
        return {"alive": len(self.alive)}


cogagent.register("policy", "knot", Knot)
cogagent.register("world", "three", Three)
cogagent.register("policy", "hoarder", Hoarder)


def run(folder, study="held-out", **changes):
    config = {"study": study, "world": "three", "policy": {"kind": "hoarder"}, "budget": {"train": 4}}
    result = cogagent.run(config, changes, out=folder, workers=1)
    return result, [line for line in result.episodes if line["phase"] == "test"]


@pytest.mark.parametrize("changes", [{}, {"policy.saves": False}, {"loop.worlds": 2}])
def test_nothing_learned_in_a_test_episode_reaches_the_next(changes, tmp_path):
    result, tested = run(tmp_path, **changes)
    assert [line["counts"] for line in tested] == [[5, 5, 1]] * 3
    assert result.memory.counts() == {"step": 4}
    assert len({line["draw"] for line in tested}) == 3


def test_a_budget_of_steps_never_cuts_the_test(tmp_path):
    assert len(run(tmp_path, **{"budget.train": 0, "budget.steps": 1, "policy": {"kind": "random"}})[1]) == 3


def test_the_same_policy_leaks_in_the_plain_study(tmp_path):
    assert run(tmp_path, "episodes", **{"budget.test": 3})[1][-1]["counts"] == [7, 7, 3]


@pytest.mark.parametrize(("study", "most"), [("episodes", 1), ("held-out", 2)])
def test_finished_agents_are_freed_before_the_next_is_built(study, most, tmp_path):
    tested = run(tmp_path, study, **{"policy.kind": "knot", "seeds": 4, "budget.test": 6})[1]
    assert [line["alive"] for line in tested] == [most] * 24
