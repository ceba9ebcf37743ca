"""The ready configs and the commands of Malmo and MineRL."""

import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import cogagent
from cogagent.cli import main
from cogagent.errors import CogagentError
from cogagent.memory import AssociativeMemory
from cogagent.worlds.minecraft.course import make_course
from cogagent.worlds.minecraft.malmo import MalmoStandIn, mission_xml
from cogagent.worlds.minecraft.malmo.mod import Mod


@pytest.fixture(autouse=True)
def logs_and_locks(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def play(name, tmp_path, **world):
    result = cogagent.run(
        name, {f"world.{key}": value for key, value in world.items()}, out=tmp_path / "run", workers=1
    )
    return result, [line for line in result.episodes if line["phase"] == "test"]


def test_the_agent_finishes_new_courses_on_malmos_stand_in(tmp_path):
    result, lines = play("minecraft-malmo", tmp_path, stand_in=True, courses=5)
    assert result.summary["conditions"]["default"]["finished"]["mean"] == 1
    assert [(line["start"][2], line["end"], line["goal"]) for line in lines] == [(0, [2, 14, 122], [2, 14, 122])] * 5


def test_the_agent_finishes_a_new_course_through_minerl(minerl_python, tmp_path):
    _, (line,) = play("minecraft-minerl", tmp_path, stand_in=True, courses=1)
    assert (line["finished"], line["end"]) == (True, [2, 14, 122])


def test_a_crash_in_mid_course_costs_that_course_alone(tmp_path, monkeypatch):
    def crash_once(mod):
        if mod.ticks == 100:
            monkeypatch.setattr(Mod, "tick", tick)
            server.hang_up()
        tick(mod)

    tick = Mod.tick
    monkeypatch.setattr(Mod, "tick", crash_once)
    with MalmoStandIn() as server:
        _, (first, second) = play("minecraft-malmo", tmp_path, port=server.address[1], courses=2, sections=5)
    assert "closed the connection" in first["fault"]
    assert (first["finished"], second["finished"]) == (False, True)


def test_a_run_that_cannot_reach_malmo_keeps_what_it_learned(tmp_path):
    with socket.socket() as unused, pytest.raises(CogagentError, match="cannot reach Malmo"):
        unused.bind(("127.0.0.1", 0))
        play("minecraft-malmo", tmp_path, port=unused.getsockname()[1])
    assert AssociativeMemory.load(next((tmp_path / "run").rglob("memory.safetensors"))).relations


def test_the_check_passes_on_a_stand_in_that_the_command_serves(capsys):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    command = [Path(sys.executable).with_name("cogagent"), "malmo", "stand-in", "--port", port]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert port in server.stdout.readline()
            main(["malmo", "check", "--port", port])
        finally:
            server.send_signal(signal.SIGTERM)
    assert (capsys.readouterr().out.count("ok  "), server.returncode) == (7, 0)


def test_the_minerl_check_passes_on_the_stand_in(minerl_python, capsys):
    main(["minerl", "check", "--stand-in"])
    assert "ok  finish the course" in capsys.readouterr().out


def test_the_mission_command_prints_the_course_of_a_seed(capsys):
    main(["malmo", "mission", "--seed", "7", "--sections", "3"])
    assert capsys.readouterr().out == mission_xml(make_course(7, 3)) + "\n"


def test_a_bad_option_is_named(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["malmo", "check", "--stand-in", "--start-timeout", "soon"])
    assert "--start-timeout: expected a valid number" in capsys.readouterr().err
