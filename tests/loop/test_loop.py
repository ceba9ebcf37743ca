import json
import os
from contextlib import ExitStack, closing
from functools import partial

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogagent.errors import CogagentError, InputError
from cogagent.files.lines import to_json
from cogagent.loop import Decision, IsolatedWorld, Loop, Observer, Policy
from cogagent.memory import AssociativeMemory
from cogagent.policies.simple import Expert, Random
from cogagent.skills import Skill
from tests.toys import KEYS, EveryEight, Lights, Timed


def learner():
    return EveryEight(AssociativeMemory(), np.random.default_rng(0))


@pytest.fixture
def isolated():
    with ExitStack() as stack:
        yield lambda count, **settings: [
            stack.enter_context(closing(IsolatedWorld(partial(Lights, **settings), deadline=2))) for _ in range(count)
        ]


def test_a_timed_world_takes_skills_that_are_not_on_offer():
    class Listener(Policy):
        def decide(self, context):
            heard = "tone" in context.working.cues()
            return Decision(KEYS[0] if heard else Skill("wait", (context.observation.time + 1.5,)))

    first, second = Loop([Timed()], Listener(), episodes=2)
    assert first["actions"] == ["wait(1.5)", "press(left)"]
    assert second["actions"] == ["wait(1.5)", "wait(3.0)", "press(left)"]
    assert first["latency"] == second["latency"] == 0.25


def test_a_learner_that_updates_every_eight_steps_learns():
    policy, worlds = learner(), [Lights() for _ in range(4)]
    assert sum(line["steps"] for line in Loop(worlds, policy, steps=4 * 8 * 10)) == 320
    assert policy.updates == 10
    tested = list(Loop(worlds, policy, episodes=20, seed=500, learning=False))
    assert [line["score"] for line in tested] == [line["steps"] for line in tested]
    assert policy.updates == 10


@given(st.integers(1, 5), st.integers(1, 60), st.integers(1, 12))
def test_budgets_are_met_exactly(worlds, steps, episodes):
    loop = Loop([Lights() for _ in range(worlds)], learner(), steps=steps, episodes=episodes)
    lines = list(loop)
    whole = [line for line in lines if not line.get("cut")]
    assert sum(line["steps"] for line in lines) == loop.steps <= steps
    assert loop.steps == steps or len(whole) == episodes
    assert all(line["steps"] for line in lines)
    assert len({line["episode"] for line in lines}) == len(lines) <= episodes


def test_one_of_four_worlds_hangs_and_costs_one_episode(isolated):
    lines = list(Loop(isolated(4, trouble="hang", at=1), Random(np.random.default_rng(0)), episodes=12))
    assert sorted(line["episode"] for line in lines) == list(range(12))
    assert [(line["episode"], line["fault"]) for line in lines if "fault" in line] == [
        (1, "the world gave no answer in 2 s")
    ]


@pytest.mark.parametrize(
    ("trouble", "message"),
    [("crash", "status 3"), ("raise", "RuntimeError: the bulb blew"), ("hang-at-reset", "no answer")],
)
def test_other_failures_cost_one_episode(isolated, trouble, message):
    lines = list(Loop(isolated(1, trouble=trouble, at=1), learner(), episodes=3))
    assert ["fault" in line for line in lines] == [False, True, False]
    assert message in lines[1]["fault"]


def test_a_world_that_always_fails_ends_the_run(isolated, monkeypatch):
    monkeypatch.setattr("cogagent.loop.loop.MAX_FALSE_STARTS", 2)
    with pytest.raises(CogagentError, match="failed at once; the last: RuntimeError: the bulb blew"):
        list(Loop(isolated(1, trouble="raise", at=-2), learner(), steps=1000))


def test_isolated_worlds_give_the_same_episodes_and_leave_no_process(isolated):
    worlds = isolated(2)
    assert list(Loop(worlds, learner(), steps=101)) == list(Loop([Lights(), Lights()], learner(), steps=101))
    children = [world.process.pid for world in worlds]
    for world in worlds:
        world.close()
    assert not any(map(psutil.pid_exists, children))


def test_a_privilege_must_be_named_and_offered(isolated):
    class Peeker(Policy):
        named = ("peek",)

        def privileges(self, learning):
            return self.named

        def decide(self, context):
            side, self.process = context.ask("peek")
            return Decision(Skill("press", (side,)))

    policy = Peeker()
    (line,) = Loop(isolated(1), policy, episodes=1)
    assert line["score"] == line["steps"]
    assert policy.process != os.getpid()
    policy.named = ()
    with pytest.raises(CogagentError, match="without naming it"):
        list(Loop([Lights()], policy, episodes=1))
    with pytest.raises(InputError, match="needs 'expert'"):
        Loop([Lights()], Expert())


@given(st.integers(0, 15))
def test_a_loop_goes_on_from_its_state_in_mid_episode(ticks):
    class Stop(Observer):
        left = ticks

        def tick(self, loop):
            self.left -= 1
            if self.left < 0:
                raise InterruptedError

    def make(policy, observer=None):
        return Loop([Lights() for _ in range(3)], policy, steps=200, observer=observer)

    before, lines = make(learner(), Stop()), []
    with pytest.raises(InterruptedError):
        lines.extend(before)
    after = make(EveryEight(before.policy.memory, before.policy.rng))
    after.policy.restore(before.policy.state())
    after.restore(json.loads(to_json(before.state())))
    assert [*lines, *after] == list(make(learner()))
