"""MineRL's own Python runs in each of these, against the stand-in for its Minecraft."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from lxml import etree

from cogagent.skills.body import BodyError
from cogagent.skills.minecraft import STEP_TO
from cogagent.worlds.minecraft import minerl
from cogagent.worlds.minecraft.course import make_course
from cogagent.worlds.minecraft.malmo import mission_xml
from cogagent.worlds.minecraft.malmo.check import KINDS, check
from cogagent.worlds.minecraft.malmo.mod import Mod
from cogagent.worlds.minecraft.minerl import MineRLMaze, MineRLStandIn

SPACES = """
import json, sys
from minerl.env.malmo import InstanceManager
from spec import CourseSpec

game = InstanceManager.add_existing_instance(int(sys.argv[1]))
game.launch()
spec = CourseSpec(sys.stdin.read())
env = spec.make(instances=[game])
first = spec.report(env.reset())
idle = [env.step(env.action_space.no_op())[0] for _ in range(6)]
actions = list(spec.actions(["swapInventoryItems 0 1", "tp 0.5 14 3000.25", "setYaw -90", "swapInventoryItems 34 35"]))
print(json.dumps({
    "first": first,
    "idle": [spec.report(idle[-1])[axis] for axis in ("XPos", "ZPos")],
    "observed": {name: idle[-1][name] in env.observation_space[name] for name in ("pov", "ticks", "slots", "around")},
    "allowed": all(value in env.action_space[verb] for action in actions for verb, value in action.items()),
    "sent": [env._process_action("agent_0", action) for action in actions],
}))
"""

LAUNCH_SCRIPT = """#!{python}
import os, sys, time
from cogagent.worlds.minecraft.minerl import MineRLStandIn
open({pid_file!r}, "w").write(str(os.getpid()))
{fault}
print("***** Start MalmoEnvServer on port", MineRLStandIn().address[1])
print("CLIENT enter state: DORMANT", flush=True)
time.sleep(60)
"""


@pytest.fixture(autouse=True)
def logs_and_locks(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


@pytest.fixture(scope="module")
def package(minerl_python):
    find = "import importlib.util as u; print(u.find_spec('minerl').origin)"
    return Path(subprocess.check_output([minerl_python, "-c", find], text=True).strip()).parent


@pytest.fixture
def served(minerl_python):
    with (
        MineRLStandIn() as server,
        closing(MineRLMaze(server.address[1], sections=5, kinds=KINDS)) as world,
    ):
        yield server, world


@pytest.fixture
def launchable(package, tmp_path, monkeypatch):
    """Installs a copy of MineRL whose launch script starts the stand-in, and gives the file with its process id."""

    def install(fault=""):
        copy = shutil.copytree(package, tmp_path / "minerl", copy_function=os.symlink)
        script = copy / "Malmo" / "Minecraft" / "launchClient.sh"
        script.unlink()
        script.write_text(LAUNCH_SCRIPT.format(python=sys.executable, pid_file=str(tmp_path / "pid"), fault=fault))
        script.chmod(0o755)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        monkeypatch.setenv("TMPDIR", str(tmp_path))
        return tmp_path / "pid"

    return install


def ends(pid_file):
    """Whether the process ends within a few seconds."""
    for _ in range(100):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid_file.read_text()], capture_output=True).stdout
        if not state or b"Z" in state:
            return True
        time.sleep(0.1)
    return False


def test_minerl_plays_the_check_course_with_missions_that_its_schema_accepts(served, package, monkeypatch):
    server, world = served
    messages, answer = [], server.answer
    monkeypatch.setattr(server, "answer", lambda message: messages.append(message) or answer(message))
    assert list(check(world))[-1].startswith("finish the course")
    (mission,) = (message for message in messages if message.startswith("<MissionInit"))
    etree.XMLSchema(file=str(package / "Malmo/Schemas/MissionInit.xsd")).assertValid(etree.fromstring(mission))
    assert "No " not in world.link.log.read_text(), "MineRL's handlers missed a key"


def test_the_spec_keeps_to_its_own_spaces(minerl_python):
    course = make_course(0, sections=1)
    with MineRLStandIn() as server:
        command = [minerl_python, "-B", "-c", SPACES, str(server.address[1])]
        output = subprocess.check_output(
            command, input=mission_xml(course), text=True, cwd=Path(minerl.__file__).parent
        )
    assert json.loads(output) == {
        "first": {},
        "idle": [course.start[0] + 0.5, 0.5],
        "observed": {"pov": True, "ticks": True, "slots": True, "around": True},
        "allowed": True,
        "sent": ["swapInventoryItems 0 1", "tp 0.5 14 3000.25\nsetYaw -90\nswapInventoryItems 34 35"],
    }


def test_each_crash_or_freeze_is_a_fault_and_the_next_course_starts_anew(served, monkeypatch):
    server, world = served

    def freeze():
        world.link.timeout = 0.3
        monkeypatch.setattr(Mod, "tick", lambda _: time.sleep(1))

    faults = {
        "the connection to its Minecraft broke": server.hang_up,
        "its process stopped": lambda: world.link.process.kill(),
        "ended the mission": lambda: setattr(server, "mod", None),
        r"did not answer within 0\.3 s": freeze,
    }
    for message, cause in faults.items():
        world.reset(0)
        assert world.step(STEP_TO).success
        cause()
        with pytest.raises(BodyError, match=message):
            world.step(STEP_TO)


def test_minerl_launches_its_game_and_stops_it(minerl_python, launchable):
    pid_file = launchable()
    with closing(MineRLMaze()) as world:
        world.reset(0)
        assert world.step(STEP_TO).success
    assert ends(pid_file)


def test_the_game_is_stopped_when_minerl_has_to_be_killed(minerl_python, launchable):
    pid_file = launchable()
    world = MineRLMaze()
    world.reset(0)
    time.sleep(2)  # MineRL's watcher takes a second to start watching.
    world.link.timeout = 1e-9
    with pytest.raises(BodyError, match="did not answer"):
        for _ in range(100):
            world.link.step(())
    assert ends(pid_file)


def test_a_game_that_fails_to_launch_is_quoted(minerl_python, launchable):
    launchable("sys.exit('java: command not found')")
    with pytest.raises(BodyError, match="java: command not found"):
        MineRLMaze().reset(0)


def test_a_python_without_minerl_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.delenv("COGAGENT_MINERL_PYTHON", raising=False)
    with pytest.raises(BodyError, match=r"has no MineRL: install MineRL 0\.4\.4"):
        MineRLMaze().reset(0)
    monkeypatch.setenv("COGAGENT_MINERL_PYTHON", str(tmp_path / "python"))
    with pytest.raises(BodyError, match="no such program"):
        MineRLMaze().reset(0)


def test_minerl_1_is_refused(tmp_path, monkeypatch):
    (tmp_path / "minerl-1.0.2.dist-info").mkdir()
    (tmp_path / "minerl-1.0.2.dist-info" / "METADATA").write_text("Name: minerl\nVersion: 1.0.2\n")
    monkeypatch.delenv("COGAGENT_MINERL_PYTHON", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(BodyError, match=r"this is MineRL 1\.0\.2, and cogagent needs 0\.4\.4"):
        MineRLMaze().reset(0)
