"""The stand-in has the habits of Malmo's Java, as seen through the unchanged malmoenv client."""

import json
from contextlib import contextmanager

import malmoenv
import pytest
from lxml import etree

from cogagent.worlds.minecraft.course import Box, Course
from cogagent.worlds.minecraft.malmo import MalmoStandIn, mission_xml

BOXES = (
    Box((-3, 0, -3), (3, 0, 3), "stone"),
    Box((0, 2, 2), (0, 2, 2), "obsidian"),
    Box((1, 1, 0), (1, 1, 0), "oak_planks"),
)
MISSION = mission_xml(Course(3, (), BOXES, (0, 1, 0), (0, 1, 0)), {"dirt": 1})


@contextmanager
def playing(mission=MISSION):
    with MalmoStandIn(lag=1) as server:
        env = malmoenv.make()
        env.init(mission, server.address[1], server.address[0], action_space=malmoenv.StringActionSpace())
        assert env.reset().shape == (320 * 240 * 3,)
        with env.client_socket:
            yield env


def step(env, command="move 0", wait=0):
    for each in [command, *["move 0"] * wait]:
        info = env.step(each)[3]
    return json.loads(info)


def block(seen, x, y, z):
    return seen["around"][(y + 4) * 81 + (z + 4) * 9 + x + 4]


def test_what_malmoenv_sends_validates_against_malmos_schema(data):
    with playing() as env:
        etree.XMLSchema(file=str(data / "malmo" / "MissionInit.xsd")).assertValid(
            etree.fromstring(etree.tostring(env.xml))
        )


def test_the_grid_comes_late_with_old_names_and_x_fastest():
    with playing() as env:
        assert "around" not in step(env)
        seen = step(env, wait=2)
        assert [block(seen, 1, 0, 0), block(seen, 0, 1, 2), block(seen, 0, -1, 0)] == ["planks", "obsidian", "stone"]


def test_a_step_returns_the_observation_from_before_its_command_and_the_grid_lags_behind_the_position():
    with playing() as env:
        step(env, wait=2)
        assert step(env, "movesouth 1")["ZPos"] == 0.5
        seen = step(env)
        assert (seen["ZPos"], block(seen, 0, 1, 2)) == (1.5, "obsidian")
        assert block(step(env), 0, 1, 1) == "obsidian"


def test_moves_fail_off_centre():
    with playing(MISSION.replace('x="0.5"', 'x="0.4"')) as env:
        assert step(env, "movesouth 1", wait=1)["ZPos"] == 0.5


def test_a_command_without_its_handler_is_ignored():
    with playing(MISSION.replace('<DiscreteMovementCommands autoFall="true" />', "")) as env:
        assert step(env, "movesouth 1", wait=1)["ZPos"] == 0.5


def test_attack_is_instant_by_hand_and_acts_on_the_crosshair_from_before_a_turn():
    with playing() as env:
        step(env, wait=1)
        seen = step(env, "setPitch 90\nattack 1", wait=3)
        assert (block(seen, 0, 1, 2), block(seen, 0, -1, 0)) == ("air", "stone")
        assert "obsidian" in [stack["type"] for stack in seen["inventory"]]


@pytest.mark.parametrize(("pitch", "placed"), [(15, [(0, 1, 1)]), (90, []), (-45, [])])
def test_use_builds_on_the_face_under_the_crosshair_but_not_into_the_player(pitch, placed):
    with playing() as env:
        step(env, f"setPitch {pitch}", wait=2)
        seen = step(env, "use 1", wait=3)
        assert seen["around"].count("dirt") == len(placed)
        assert all(block(seen, *offset) == "dirt" for offset in placed)


def test_malmoenvs_own_reset_starts_the_mission_again():
    with playing() as env:
        assert step(env, "movesouth 1", wait=1)["ZPos"] == 1.5
        env.reset()
        assert step(env)["ZPos"] == 0.5
