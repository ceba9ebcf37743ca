import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from random import Random
from threading import Thread

import pytest

from cogagent.errors import CogagentError
from cogagent.skills.body import BodyError
from cogagent.skills.minecraft import STEP_TO, SUBGOALS
from cogagent.worlds.minecraft.course import make_course
from cogagent.worlds.minecraft.expert import advise
from cogagent.worlds.minecraft.malmo import MalmoBody, MalmoLink, MalmoMaze, MalmoStandIn, mission_xml, stand_in, turns
from cogagent.worlds.minecraft.malmo.check import KINDS, check
from cogagent.worlds.minecraft.malmo.mod import Mod
from cogagent.worlds.minecraft.maze import MazeWorld


@pytest.fixture(autouse=True)
def locks(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


@contextmanager
def served(lag=2, **settings):
    with MalmoStandIn(lag=lag) as server, closing(MalmoMaze(*server.address, **settings)) as world:
        yield server, world


def fails(message):
    return pytest.raises(BodyError, match=message)


@pytest.mark.parametrize(("lag", "seed"), [(1, 0), (2, 1), (2, 2), (5, 3), (9, 4)])
def test_a_wayward_player_fares_as_in_the_embedded_game_however_late_the_server_is(lag, seed):
    rng, embedded = Random(seed), MazeWorld(sections=10)
    with served(lag, sections=10) as (_, world):
        seen = embedded.reset(seed)
        assert world.reset(seed).cues == seen.cues
        for _ in range(100):
            skill = rng.choice(SUBGOALS) if rng.random() < 0.3 else advise(embedded.player.view)
            expected, outcome = embedded.step(skill), world.step(skill)
            assert (outcome.success, outcome.terminated) == (expected.success, expected.terminated)
            assert outcome.observation.cues == expected.observation.cues
            if expected.terminated:
                break
        assert world.record()["finished"] == embedded.record()["finished"]


def test_a_record_has_the_positions_that_the_game_reported():
    with served(sections=3) as (server, world):
        world.reset(0)
        start = list(server.mod.player.position)
        while not world.step(advise(world.player.view)).terminated:
            pass
        line, (x, y, z) = world.record(), server.mod.player.position
        assert (line["finished"], line["start"], line["end"], line["goal"]) == (True, start, [x, y, z], [x, y, z])
        assert server.mod.blocks[x, y - 1, z] == "gold_block"


@pytest.mark.parametrize("lag", [3, 5, 9, 15])
def test_death_ends_the_episode_and_the_next_one_starts(lag):
    with served(lag, sections=1, width=3, kinds=["lava"]) as (_, world):
        seed = next(seed for seed in range(20) if "lava" in make_course(seed, 1, 3, ["lava"]).blocks()[1, 3, 3])
        world.reset(seed)
        while world.body.position[0] != 1:
            world.body.move(1 if world.body.position[0] < 1 else -1, 0)
        outcomes = [world.step(STEP_TO) for _ in range(3)]
        assert [outcome.terminated for outcome in outcomes] == [False, False, True]
        assert (world.body.health, world.body.touched_lava, world.record()["finished"]) == (0, True, False)
        world.reset(seed)
        assert world.body.health == 20


def test_a_player_pushed_off_centre_still_moves():
    with served() as (server, world):
        world.reset(0)
        x, y, z = server.mod.feet
        server.mod.command(f"tp {x + 0.15} {y} {z}")
        world.body._act()
        assert world.step(STEP_TO).success


def test_a_full_inventory_does_not_stop_digging_or_building():
    with MalmoStandIn() as server, closing(MalmoLink(*server.address)) as link:
        body = MalmoBody(link, mission_xml(make_course(0), {"iron_axe": 33, "dirt": 64}))
        assert body.dig((0, -1, 1))
        assert body.dig((0, -1, 0))
        assert body.equip("dirt")
        assert body.place((0, 0, 1))
        assert body.sense(((0, 0, 1),)) == ["dirt"]
        assert body.inventory == {"iron_axe": 33, "dirt": 63, "cobblestone": 1}


def test_sensing_beyond_the_grid_is_an_error():
    with served() as (_, world), fails("outside Malmo's grid"):
        world.reset(0)
        world.body.sense(((0, 0, 5),))


def test_a_refused_connection_says_how_to_start_malmo():
    with socket.socket() as unused, fails(r"cannot reach Malmo at 127\.0\.0\.1:\d+ .*launchClient"):
        unused.bind(("127.0.0.1", 0))
        MalmoMaze(*unused.getsockname()).reset(0)


def test_a_silent_server_is_given_up_on():
    with socket.create_server(("127.0.0.1", 0)) as silent, fails(r"did not answer a greeting within 0\.2 s"):
        MalmoMaze(*silent.getsockname(), timeout=0.2).reset(0)


@pytest.mark.parametrize("reply", [b"HTTP/1.1 400 Bad Request\r\n\r\n", b"\0\0\0\x07MALMOOK"])
def test_another_kind_of_server_is_named_as_such(reply):
    def answer():
        with other.accept()[0] as connection:
            connection.sendall(reply)
            while connection.recv(100):
                pass

    with socket.create_server(("127.0.0.1", 0)) as other, fails(r"it must be Malmo 0\.37\.0, started with -env"):
        Thread(target=answer, daemon=True).start()
        MalmoMaze(*other.getsockname(), timeout=0.2).reset(0)


def test_another_version_of_malmo_is_named_as_such(monkeypatch):
    monkeypatch.setattr(stand_in, "VERSION", "0.36.0")
    with served() as (_, world), fails(r"closed the connection; it must be Malmo 0\.37\.0"):
        world.reset(0)


def test_a_mission_that_malmo_keeps_refusing_is_given_up_on():
    with MalmoStandIn() as server, fails(r"did not start the mission within 0\.5 s"):
        MalmoLink(*server.address, start_timeout=0.5).start(mission_xml(make_course(0)).replace("Placement", "Place"))


def test_a_malmo_that_is_busy_with_another_programs_mission_is_asked_again():
    with served() as (server, world), closing(MalmoLink(*server.address)) as other:
        other.start(mission_xml(make_course(1)))
        world.reset(0)
        assert world.step(STEP_TO).success


def test_a_mission_that_ends_under_a_living_player_is_a_fault():
    with served() as (server, world), fails("ended the mission"):
        world.reset(0)
        server.mod = None
        world.step(STEP_TO)


def test_two_runs_take_turns_with_one_game(monkeypatch):
    with served() as (server, first), closing(MalmoMaze(*server.address)) as second, ThreadPoolExecutor(1) as other_run:
        first.reset(0)
        with fails("loop.worlds must be 1"):
            second.reset(1)
        with monkeypatch.context() as patch, fails("another run has been using the game"):
            patch.setattr(turns, "TURN_SECONDS", 0.2)
            other_run.submit(second.reset, 1).result()
        waiting = other_run.submit(second.reset, 1)
        assert first.step(STEP_TO).success
        assert not waiting.done()
        first.close()
        waiting.result()
        assert second.step(STEP_TO).success


def test_a_crash_is_a_fault_and_the_next_course_connects_again():
    with served() as (server, world):
        world.reset(0)
        server.hang_up()
        with fails("closed the connection"):
            world.step(STEP_TO)
        world.reset(1)
        server.hang_up()
        world.reset(2)
        assert world.step(STEP_TO).success


def test_a_game_that_stops_taking_commands_is_given_up_on(monkeypatch):
    with served() as (_, world), fails(r"did not carry out 'movesouth 1' within 1 s"):
        world.reset(0)
        world.link.timeout = 1
        monkeypatch.setattr(Mod, "command", lambda *_: None)
        world.step(STEP_TO)


def test_a_game_that_freezes_is_given_up_on(monkeypatch):
    with served() as (_, world), fails(r"did not answer within 0\.3 s"):
        world.reset(0)
        world.link.timeout = 0.3
        monkeypatch.setattr(Mod, "tick", lambda _: time.sleep(1))
        world.step(STEP_TO)


def test_the_check_tries_each_subgoal_and_a_lean(monkeypatch):
    teleports, teleport = [], Mod._teleport
    monkeypatch.setattr(Mod, "_teleport", lambda *args: teleports.append(teleport(*args)))
    with served(sections=len(KINDS), kinds=KINDS) as (_, world):
        assert set(map(str, SUBGOALS)) < set(check(world))
    assert teleports


def test_the_check_names_what_does_not_work(monkeypatch):
    monkeypatch.setattr(Mod, "_break", lambda *_: None)
    with served(sections=len(KINDS), kinds=KINDS) as (_, world), pytest.raises(CogagentError, match="after mine"):
        list(check(world))
