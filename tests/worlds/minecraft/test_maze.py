from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogagent.loop import Loop
from cogagent.policies.simple import Expert, Random
from cogagent.skills import Skill
from cogagent.skills.minecraft import BRIDGE, STEP_TO, SUBGOALS
from cogagent.worlds.minecraft.course import SECTIONS, make_course
from cogagent.worlds.minecraft.maze import MazeWorld, expert_steps

seeds = st.integers(0, 2**31)


@given(
    seeds, st.integers(3, 12), st.integers(1, 60), st.lists(st.sampled_from(list(SECTIONS)), min_size=1, unique=True)
)
def test_the_expert_never_fails(seed, width, sections, kinds):
    world = MazeWorld(sections, width, kinds)
    (line,) = Loop([world], Expert(), episodes=1, seed=seed)
    assert (line["finished"], line["damage"], line["end"]) == (True, 0, line["goal"])
    assert line["steps"] == expert_steps(world.course) == np.trace(line["confusion"])


def test_the_expert_finishes_a_long_course_of_walls_after_its_pickaxe_breaks():
    world = MazeWorld(400, kinds=["tall_wall"])
    (line,) = Loop([world], Expert(), episodes=1)
    assert line["finished"] and "iron_pickaxe" not in world.body.inventory


def test_a_course_has_the_papers_ten_sections_twice():
    assert Counter(make_course(5).sections) == dict.fromkeys(SECTIONS, 2)
    assert len(SECTIONS) == 10
    assert make_course(5).blocks() == make_course(5).blocks() != make_course(6).blocks()


@pytest.mark.parametrize(
    ("kind", "skills"),
    [
        ("lava", {"bridge", "step_around"}),
        ("tall_wall", {"mine", "step_around"}),
        ("short_wall", {"stairs"}),
        ("hill", set()),
    ],
)
def test_the_expert_meets_each_obstacle_as_the_paper_says(kind, skills):
    lines = Loop([MazeWorld(kinds=[kind])], Expert(), episodes=3)
    assert {action for line in lines for action in line["actions"]} == skills | {"step_to"}


def test_the_agent_can_walk_into_lava():
    world = MazeWorld(kinds=["lava"])
    observation = world.reset(0)
    while "f1d1L" not in observation.cues:
        observation = world.step(STEP_TO).observation
    assert {STEP_TO, BRIDGE} <= set(observation.skills)
    assert observation.privileged is None
    outcome = world.step(STEP_TO)
    assert outcome.terminated and outcome.reward < 0 and not world.record()["finished"]


@given(seeds)
def test_a_skill_works_if_and_only_if_it_is_on_offer(seed):
    world, rng = MazeWorld(5), np.random.default_rng(seed)
    observation, over = world.reset(seed), False
    while not over:
        skill = [*SUBGOALS, Skill("fly")][rng.integers(6)]
        before = world.body.position
        outcome = world.step(skill)
        if world.body.health > 0:
            assert outcome.success == (skill in observation.skills) == (world.body.position != before)
        observation, over = outcome.observation, outcome.terminated or outcome.truncated


def test_an_episode_stops_at_three_times_the_experts_steps():
    world = MazeWorld(3)
    world.reset(0)
    steps = next(count for count in range(1, 1000) if world.step(Skill("idle")).truncated)
    assert steps == 3 * expert_steps(world.course)


def test_chance_seldom_finishes():
    lines = list(Loop([MazeWorld()], Random(np.random.default_rng(0)), episodes=100))
    assert MazeWorld.summarise(lines)["finished"] < 0.1
