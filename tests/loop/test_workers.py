import json
import os
import signal
from functools import partial

import numpy as np
import psutil
import pytest

import cogagent
from cogagent.errors import CogagentError
from cogagent.loop import Decision, Loop, Policy, ask_all, open_batch
from cogagent.memory import AssociativeMemory
from cogagent.skills import Skill
from cogagent.worlds.text.jericho import JerichoWorld
from tests.toys import EveryEight, Lights


class Fickle(Lights):
    repeatable = False


class Shy(Lights):
    def peek(self):
        if self.due and self.steps == 1:
            os._exit(4)
        return super().peek()


class Peeker(Policy):
    def __init__(self, on_gpu: bool = False):
        self.on_gpu, self.processes = on_gpu, set()

    def privileges(self, learning):
        return ("peek",)

    def act(self, contexts):
        seen = [answers[0] if answers else ("left", None) for answers in ask_all(contexts, ("peek",))]
        self.processes |= {process for _, process in seen}
        return [Decision(Skill("press", (side,))) for side, _ in seen]

    def end(self, context):
        return {"elsewhere": os.getpid() not in self.processes}


class Wanderer(Policy):
    """Takes any of the fast valid actions, and is interrupted once if it is told when."""

    stop_at = None

    def __init__(self, rng):
        self.rng, self.calls = rng, 0

    def privileges(self, learning):
        return ("valid", "describe")

    def act(self, contexts):
        self.calls += 1
        if self.calls == self.stop_at:
            raise CogagentError("interrupted")
        answers = ask_all(contexts, ("describe",), ("valid", "fast"))
        offers = [(each and each[1]) or (Skill("wait"),) for each in answers]
        return [Decision(offer[self.rng.integers(len(offer))]) for offer in offers]

    def state(self):
        return {}


cogagent.register("policy", "peeker", Peeker)
cogagent.register("policy", "wanderer", Wanderer)


def play(make, policy, processes, worlds=5, **budget):
    with open_batch(make, worlds, processes, deadline=2) as batch:
        return list(Loop(batch, policy, **budget))


def learner():
    return EveryEight(AssociativeMemory(), np.random.default_rng(0))


def test_workers_give_the_same_episodes_and_leave_no_process():
    policy = Peeker()
    lines = play(Lights, policy, 2, steps=103)
    assert [line | {"elsewhere": False} for line in lines] == play(Lights, Peeker(), 0, steps=103)
    assert len(policy.processes - {os.getpid()}) == 2
    assert not any(map(psutil.pid_exists, policy.processes))


@pytest.mark.parametrize(("trouble", "message"), [("hang", "no answer"), ("crash", "status 3"), ("raise", "bulb")])
def test_a_failure_costs_one_episode_and_its_neighbours_go_on_where_they_were(trouble, message):
    lines = play(partial(Lights, trouble=trouble, at=1), Peeker(), 1, episodes=9)
    (lost,) = (line for line in lines if "fault" in line)
    assert lost["episode"] == 1
    assert message in lost["fault"]
    untroubled = {line["episode"]: line["actions"] for line in play(Lights, Peeker(), 0, episodes=9)}
    assert {line["episode"]: line["actions"] for line in lines if line is not lost} == {
        episode: actions for episode, actions in untroubled.items() if episode != 1
    }


def test_a_crash_in_a_privileged_call_costs_one_episode():
    lines = play(partial(Shy, trouble="yes", at=2), Peeker(), 1, episodes=7)
    assert [(line["episode"], line["steps"]) for line in lines if "status 4" in line.get("fault", "")] == [(2, 2)]
    assert sum(line["score"] == line["steps"] and "fault" not in line for line in lines) == 6


def test_worlds_that_cannot_be_played_again_are_lost_with_their_process():
    lines = play(partial(Fickle, trouble="crash", at=0), learner(), 2, worlds=4, episodes=8)
    assert sorted(line["episode"] for line in lines if "fault" in line) == [0, 1]
    assert len(lines) == 8


def test_a_batch_must_name_its_privileges():
    policy = Peeker()
    policy.privileges = lambda learning: ()
    with pytest.raises(CogagentError, match="without naming it"):
        play(Lights, policy, 1, episodes=1)


@pytest.mark.parametrize(
    ("on_gpu", "processes", "elsewhere"), [(False, None, False), (True, None, True), (True, 0, False), (False, 1, True)]
)
def test_workers_are_the_default_on_a_gpu(tmp_path, on_gpu, processes, elsewhere):
    config = {"world": "lights", "policy": {"kind": "peeker", "on_gpu": on_gpu}, "budget": {"train": 2}}
    cogagent.run(config | {"loop": {"worlds": 2, "processes": processes}}, out=tmp_path, workers=1)
    assert [line["elsewhere"] for line in episodes(tmp_path)] == [elsewhere] * 2


def episodes(folder):
    return list(map(json.loads, (folder / "episodes.jsonl").read_text().splitlines()))


def test_games_of_a_batch_search_a_state_once(data):
    make = partial(JerichoWorld, "detective", valid_steps=3)
    lines = play(make, Wanderer(np.random.default_rng(0)), 0, worlds=4, episodes=40)
    apart = Loop([make() for _ in range(4)], Wanderer(np.random.default_rng(0)), episodes=40)
    assert sum(line["probes"] for line in lines) < 0.7 * sum(line["probes"] for line in apart)


def test_valid_actions_that_learn_are_the_same_in_workers_and_after_an_interruption(data, tmp_path, monkeypatch):
    def run(name, processes, **options):
        config = {"world": {"kind": "jericho", "game": "zork1", "valid_steps": 25}, "policy": "wanderer"}
        loop = {"worlds": 6, "processes": processes, "checkpoint_seconds": 0}
        cogagent.run(config | {"loop": loop, "budget": {"steps": 360}}, out=tmp_path / name, workers=1, **options)
        return episodes(tmp_path / name)

    monkeypatch.setattr("cogagent.loop.loop.TICK_SECONDS", 0.02)
    whole = run("whole", 0)
    monkeypatch.setattr(Wanderer, "stop_at", 40)
    with pytest.raises(CogagentError, match="interrupted"):
        run("stopped", 2)
    assert (tmp_path / "stopped/cells/default/0/checkpoint.safetensors").exists()
    assert run("stopped", 2, resume=True) == whole


def test_a_killed_worker_of_games_costs_one_episode(data):
    class Killer(Wanderer):
        def act(self, contexts):
            if self.calls == 5:
                os.kill(batch[0].process.pid, signal.SIGKILL)
            return super().act(contexts)

    with open_batch(partial(JerichoWorld, "detective", valid_steps=10), 3, 1) as batch:
        lines = list(Loop(batch, Killer(np.random.default_rng(1)), episodes=3))
    assert ["fault" in line for line in lines] == [True, False, False]
    for line in lines[1:]:
        world = JerichoWorld("detective")
        assert all(world.step(Skill(command)).success for command in line["actions"])
        assert world.record()["score"] == line["score"]
