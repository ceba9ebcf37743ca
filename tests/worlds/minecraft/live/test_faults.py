"""Each fault ends in a retry or a clear message."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from cogagent import MinecraftAgent
from cogagent.errors import CogagentError
from cogagent.memory import AssociativeMemory
from cogagent.worlds.minecraft.live import body, packages, pilot, process
from cogagent.worlds.minecraft.live.faults import LiveError
from cogagent.worlds.minecraft.live.server import HOST


def under_way(agent, task="go to -8 12"):
    job = agent.start(task)
    while agent.status()["position"][2] < -5:
        assert not job.done()
        time.sleep(0.02)
    return job


def bridge_of(agent):
    return agent.world.session.terrain.body.process.child


def test_a_refused_connection_is_named():
    with socket.socket() as unused:
        unused.bind((HOST, 0))
        port = unused.getsockname()[1]
        with pytest.raises(LiveError, match=f"could not join {HOST}:{port}: .*ECONNREFUSED.* Check world.host"):
            MinecraftAgent(host=HOST, port=port)


def test_a_server_that_says_nothing_times_out(monkeypatch):
    monkeypatch.setattr(body, "JOIN_SECONDS", 0.5)
    with socket.create_server((HOST, 0)) as silent, pytest.raises(LiveError, match=r"within 0\.5 s"):
        MinecraftAgent(host=HOST, port=silent.getsockname()[1])


@pytest.mark.parametrize(
    ("version", "message"), [("1.18.2", "version is 1.16.5, not 1.18.2"), ("9.9", "does not know")]
)
def test_a_wrong_version_is_named(yard, version, message):
    with pytest.raises(LiveError, match=f"{message}.*Leave out world.version") as raised:
        yard.agent(version=version)
    assert raised.value.kind == "version"


def test_a_kick_ends_the_task_and_the_memory_is_kept(yard):
    agent = yard.agent()
    job = under_way(agent)
    yard.server.command(f"kick {agent.world.session.login.username} no bots here")
    result = job.result(timeout=30)
    assert (result.reason, "no bots here" in result.message) == ("kicked", True)
    assert agent.status() == {"connected": False}
    assert "f1d1S" in AssociativeMemory.load(yard.memory).counts("terrain")
    with pytest.raises(LiveError, match="no bots here"):  # a run's next episode
        agent.world.reset(0)
    assert agent.do("go to -7 -7").done


def test_death_ends_the_task_and_the_next_one_is_done(yard):
    agent = yard.agent()
    job = under_way(agent)
    yard.server.command(f"kill {agent.world.session.login.username}")
    assert job.result(timeout=30).reason == "died"
    assert agent.do("go to -7 -7").done


def test_a_crashed_or_hung_bridge_is_replaced_and_the_task_is_done(yard, monkeypatch):
    agent = yard.agent()
    job = under_way(agent, "go to ~ ~16")
    bridge_of(agent).kill()
    assert job.result(timeout=120).position == (-8, 64, 8)
    bridge_of(agent).send_signal(signal.SIGSTOP)
    monkeypatch.setattr(process, "ANSWER_SECONDS", 0.5)
    with pytest.raises(LiveError, match="did not answer 'names'"):
        agent.world.session.terrain.body.sense(((0, 0, 9),))
    monkeypatch.setattr(process, "ANSWER_SECONDS", 30)
    assert agent.do("go to -7 -7").done


def test_terrain_that_never_loads_ends_the_task(yard, monkeypatch):
    section = body.LiveBody.section
    monkeypatch.setattr(body.LiveBody, "section", lambda self, at: section(self, at) if at[2] < 0 else None)
    monkeypatch.setattr(pilot, "CHUNK_SECONDS", 0.5)
    result = yard.agent().do("go to -8 15")
    assert (result.reason, result.position) == ("unloaded", (-8, 64, -3))


def test_without_node_it_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CogagentError, match=r"node is not on the PATH.*Node\.js 20 or newer.*nodejs\.org"):
        MinecraftAgent()


def test_a_failed_install_is_reported_and_tried_again(monkeypatch, tmp_path):
    (tmp_path / "node").symlink_to(shutil.which("node"))
    npm = tmp_path / "npm"
    npm.write_text('#!/bin/sh\necho "$@" >> ../asked\n[ -e ../online ] || { echo no network >&2; exit 1; }\n')
    npm.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(packages, "in_cache", (tmp_path / "cache").joinpath)
    with pytest.raises(CogagentError, match=r"npm install .* failed in .*\nno network"):
        packages.installed("4.99.0")
    (tmp_path / "cache/node/online").touch()
    assert packages.installed("4.99.0") == packages.installed("4.99.0")
    asked = (tmp_path / "cache/node/asked").read_text().splitlines()
    assert [("mineflayer@4.99.0" in line, "--ignore-scripts" in line) for line in asked] == [(True, True)] * 2


def alive(pid):
    try:
        os.kill(pid, 0)
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return False


def test_the_server_is_on_loopback_and_ends_when_python_is_killed():
    script = """
from cogagent.worlds.minecraft.live import Stage
stage = Stage()
print(stage.server.port, stage.server.process.child.pid, stage.body.process.child.pid, flush=True)
input()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
        port, *pids = map(int, python.stdout.readline().split())
        sockets = [
            line.split() for name in ("tcp", "tcp6") for line in Path("/proc/net", name).read_text().splitlines()
        ]
        listening = [row[1] for row in sockets if row[3] == "0A" and row[1].endswith(f":{port:04X}")]
        assert (listening, list(map(alive, pids))) == ([f"0100007F:{port:04X}"], [True, True])
        python.kill()
    deadline = time.monotonic() + 20
    while any(map(alive, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
