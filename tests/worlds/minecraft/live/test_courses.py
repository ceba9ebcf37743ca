"""The same courses, embedded and live."""

import signal
import time
from contextlib import closing
from random import Random

import pytest

from cogagent.skills import Skill
from cogagent.skills.blocks import dig_seconds
from cogagent.skills.minecraft import STEP_TO, SUBGOALS
from cogagent.worlds.minecraft.course import SECTIONS
from cogagent.worlds.minecraft.live.courses import LiveMazeWorld, LiveToolWorld
from cogagent.worlds.minecraft.live.faults import LiveError
from cogagent.worlds.minecraft.live.server import NEWEST_VERSION
from cogagent.worlds.minecraft.maze import MazeWorld


@pytest.fixture(scope="module")
def live():
    with closing(LiveMazeWorld()) as world:
        yield world


def compare(live, seed, choose, sections, kinds=tuple(SECTIONS), steps=200):
    """Play both worlds in step, checking that every skill has the same outcome. Returns the skills that succeeded."""
    live.sections, live.kinds = sections, kinds
    embedded = MazeWorld(sections, kinds=kinds)
    embedded.granted = frozenset({"expert"})
    observation = embedded.reset(seed)
    assert live.reset(seed).cues == observation.cues
    done = set()
    for _ in range(steps):
        skill = choose(observation)
        expected, got = embedded.step(skill), live.step(skill)
        observation = expected.observation
        assert (skill, got.success, live.body.position) == (skill, expected.success, embedded.body.position)
        assert (got.observation.cues, got.observation.skills) == (observation.cues, observation.skills)
        assert (got.terminated, live.body.touched_lava) == (expected.terminated, embedded.body.touched_lava)
        done |= {skill} if got.success else set()
        if expected.terminated:
            break
    return done


def expert(observation):
    return observation.privileged["expert"]


def test_the_expert_has_the_same_outcomes_on_every_kind_of_section(live):
    assert compare(live, 0, expert, sections=10) == set(SUBGOALS)
    line, course = live.record(), live.course
    assert line["finished"]
    assert (line["start"], line["end"], line["goal"]) == (list(course.start), list(course.goal), list(course.goal))


def test_unwise_and_impossible_skills_have_the_same_outcomes(live):
    rng = Random(0)

    def choose(observation):
        return rng.choice([*SUBGOALS, expert(observation), expert(observation)])

    assert len(compare(live, 1, choose, sections=4, kinds=("swamp", "comb", "hill", "pond"), steps=40)) >= 4


def test_touching_lava_fails_a_course_though_the_server_does_no_damage(live):
    compare(live, 0, lambda observation: STEP_TO, sections=3, kinds=("lava",))
    assert (live.body.touched_lava, live.body.health, live.record()["finished"]) == (True, 20, False)
    live.reset(0)
    assert not live.body.touched_lava


def test_a_short_course_after_a_long_one_needs_no_new_server(live):
    stages = set()
    for live.sections in (8, 1, 8):
        live.reset(0)
        stages.add(live.live)
    assert len(stages) == 1


def test_a_move_that_crosses_a_teleport_does_not_strand_the_player(live):
    live.reset(0)
    stage = live.live
    body = stage.set({(x, 3, z): "stone" for x in (0, 1) for z in (0, 200)}, (0, 4, 0), {})
    body.wait(0.6)
    assert body.move(1, 0)
    body.process.child.send_signal(signal.SIGSTOP)  # a busy client, whose next move leaves before it hears
    stage.server.put(body.username, (0, 4, 200), {})
    time.sleep(0.1)
    body.process.child.send_signal(signal.SIGCONT)
    assert body.settle(body.teleports + 1)
    assert stage.reported() == [0, 4, 200]


@pytest.mark.parametrize("victim", ["body", "server"])
def test_a_crash_costs_one_course(live, victim):
    live.sections, live.kinds = 1, ("hill",)
    live.reset(0)
    getattr(live.live, victim).process.child.kill()
    with pytest.raises(LiveError):
        for _ in range(8):
            live.step(STEP_TO)
    assert (live.record()["finished"], live.record()["end"]) == (False, None)
    live.reset(0)
    assert live.step(STEP_TO).success


def test_the_newest_protocol_plays_and_digs_as_the_oldest_does():
    with closing(LiveMazeWorld(version=NEWEST_VERSION)) as world:
        assert compare(world, 3, expert, sections=3, kinds=("tall_wall", "lava", "short_wall")) > {STEP_TO}
        assert (world.record()["finished"], world.body.version) == (True, NEWEST_VERSION)
        body = world.live.set({(0, 3, 0): "stone", (0, 4, 1): "iron_ore"}, (0, 4, 0), {"iron_pickaxe": 1})
        began = body.time
        assert body.equip("iron_pickaxe") and body.dig((0, 0, 1))
        assert 0.7 < body.time - began < 3  # 4.55 s by minecraft-data's own materials for this version


def test_dig_times_are_measured_and_are_the_games():
    with closing(LiveToolWorld({"books": "bookshelf"}, tries=2)) as world:
        world.reset(0)
        fast, slow = (world.step(Skill("dig", ("books", tool))) for tool in ("axe", "shovel"))
    for outcome, item in ((fast, "iron_axe"), (slow, "iron_shovel")):
        assert -0.01 < outcome.duration - dig_seconds("bookshelf", item) < 1.2
    assert fast.reward > slow.reward
    assert world.record()["regret"] == 1
