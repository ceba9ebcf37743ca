import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

import cogagent
from cogagent.errors import InputError
from cogagent.loop import Decision, Loop
from cogagent.policies.simple import Random
from cogagent.skills import Skill
from cogagent.worlds.gymnasium_bridge import GymnasiumWorld, WorldEnv
from cogagent.worlds.minecraft.maze import MazeWorld


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["MinecraftMaze", "MinecraftTools"])
def test_our_worlds_pass_check_env(name):
    env = gymnasium.make(f"cogagent/{name}-v0", render_mode="ansi")
    check_env(env.unwrapped)
    assert env.unwrapped.render().count("\n") > 3


def test_a_world_is_the_same_after_going_through_both_bridges():
    def play(world):
        return [(line["steps"], line["score"]) for line in Loop([world], Random(np.random.default_rng(0)), episodes=5)]

    assert play(GymnasiumWorld(WorldEnv(MazeWorld(3)))) == play(MazeWorld(3))


def test_the_bandit_solves_frozen_lake(tmp_path):
    world = {"kind": "gymnasium", "id": "FrozenLake-v1", "options": {"is_slippery": False}}
    policy = {"kind": "bandit", "selector": "egreedy", "discount": 0.9, "rate": 0.5}
    result = cogagent.run({"world": world, "policy": policy, "budget": {"train": 600, "test": 3}}, out=tmp_path)
    assert [(line["score"], line["steps"]) for line in result.episodes[-3:]] == [(1, 6)] * 3
    assert "SFFF" in result.trace()[3]["frame"]


@pytest.mark.parametrize(("name", "cues"), [("CartPole-v1", 4), ("Blackjack-v1", 3)])
def test_actions_replay_in_plain_gymnasium(name, cues):
    world = GymnasiumWorld(name)
    (line,) = Loop([world], Random(np.random.default_rng(0)), episodes=1, seed=3)
    env = gymnasium.make(name)
    env.reset(seed=3)
    assert sum(env.step(int(action[4:-1]))[1] for action in line["actions"]) == line["score"]
    assert len(world.reset(0).cues) == cues


def test_structured_spaces_become_cues_and_skills():
    class Dials(gymnasium.Env):
        action_space = spaces.MultiDiscrete([2, 3], start=[0, -1])
        observation_space = spaces.Dict(level=spaces.Box(0, 1, (2,)), last=action_space)

        def reset(self, *, seed=None, options=None):
            return self.step(np.array([0, 0]))[0], {}

        def step(self, action):
            return {"level": np.array([0.3, 1.0]), "last": action}, 0, False, False, {}

    world = GymnasiumWorld(Dials(), bins=4)
    assert len(world.reset(0).skills) == 6
    cues = world.step(Skill("act", ("1,-1",))).observation.cues
    assert set(cues) == {"state.level.0=1", "state.level.1=3", "state.last.0=1", "state.last.1=-1"}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Pendulum-v1", "needs discrete actions"),
        ("CartPol-v1", "Did you mean: `CartPole`"),
        ("this:Env-v0", "world.id"),
    ],
)
def test_an_unfit_environment_is_refused_and_nothing_is_imported(name, message, capsys, tmp_path):
    with pytest.raises(InputError, match=message):
        cogagent.run(
            {"world": {"kind": "gymnasium", "id": name}, "policy": "random", "budget": {"train": 1}}, out=tmp_path
        )
    assert "Zen of Python" not in capsys.readouterr().out


def test_an_environment_without_a_step_limit_gets_one():
    class Stubborn(Random):
        def decide(self, context):
            return Decision(context.observation.skills[0])

    endless = max(name for name in gymnasium.registry if name.startswith("CliffWalking-v"))
    assert gymnasium.spec(endless).max_episode_steps is None
    for options, steps in (({}, 1000), ({"max_episode_steps": 7}, 7)):
        (line,) = Loop([GymnasiumWorld(endless, options)], Stubborn(None), episodes=1)
        assert line["steps"] == steps
