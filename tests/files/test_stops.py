"""A command that is killed again and again must end with the files of one that never was."""

import os
import re
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import cogagent
from cogagent.data import data_sets
from cogagent.experiments import fitting
from cogagent.experiments.cell import Cell
from cogagent.experiments.config import Config
from cogagent.memory import AssociativeMemory

RUN = "--out @/run --resume --workers 1 loop.checkpoint_seconds=0"
FIT = {"study.sample": 1, "study.evaluations": 6, "study.participants": 1, "loop.checkpoint_seconds": 0}
AGENT = """class Agent:
    def act(self, obs, reward, done, infos):
        return "ns"[infos["seed"] % 2]
"""
COMMANDS = {
    "episodes": f"run minecraft-maze --only agent seeds=2 budget.train=2 budget.test=1 world.sections=1 {RUN}",
    "offline": f"run maze-noise --only agent seeds=3 study.decisions=100 study.folds=2 policy.rehearsals=5 {RUN}",
    "fit": f"run actr-paired-fit seeds=2 {' '.join(f'{key}={value}' for key, value in FIT.items())} {RUN}",
    "agent": "play agent.py detective --steps 12 --out @/run --resume",
    "lessons": "valid-actions detective zork1 --states 1 --out @/valid.safetensors",
    "memory": "memory learn agent.py --out @/memory.safetensors",
}


def files(folder):
    """What a folder holds, without the times, and without checkpoints, which have times in them."""
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != "checkpoint.safetensors")
    return {path.relative_to(folder): re.sub(rb'"cpu_seconds": [\d.e-]+', b"", path.read_bytes()) for path in paths}


def stop_and_compare(folder, command, **environment):
    driver = [sys.executable, Path(__file__).with_name("stops.py"), "seed", *command.split()]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} | environment
    done = subprocess.run(driver, cwd=folder, env=environment, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    assert int(done.stdout.split()[-1]) >= 2
    assert files(folder / "stopped") == files(folder / "whole") != {}


@pytest.mark.parametrize("kind", COMMANDS)
def test_a_command_that_is_stopped_at_random_writes_ends_as_an_unbroken_one(kind, tmp_path, data):
    (tmp_path / "agent.py").write_text(AGENT)
    stop_and_compare(tmp_path, COMMANDS[kind], DATA=str(data))


def test_a_download_that_is_stopped_ends_as_an_unbroken_one(tmp_path, data):
    entry = data_sets()["twc"]
    served = tmp_path / "served" / entry["repository"] / entry["commit"] / entry["folder"]
    served.parent.mkdir(parents=True)
    served.symlink_to(data / "twc")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            stop_and_compare(tmp_path, "data twc", DATA="@", SERVER=f"http://127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()


def test_a_fit_does_not_repeat_its_evaluations(tmp_path, monkeypatch):
    calls, simulate = [], fitting.simulate

    def counted(*arguments):
        calls.append(arguments)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return simulate(*arguments)

    monkeypatch.setattr(fitting, "simulate", counted)
    monkeypatch.setattr("cogagent.reports.builder.write_report", id)
    with pytest.raises(KeyboardInterrupt):
        cogagent.run("actr-paired-fit", FIT, out=tmp_path)
    assert len(cogagent.run("actr-paired-fit", FIT, out=tmp_path, resume=True).table("search")) == len(calls) - 1 == 6


def test_a_cell_that_starts_again_keeps_a_finished_cell_inside_it(tmp_path):
    """As a transfer's does its source."""
    (condition,) = Config("minecraft-tools", {"world.tries": 1}, only="agent").conditions
    (inner := Cell(condition, 0, None, tmp_path / "source")).run()
    (tmp_path / "curves").mkdir()
    Cell(condition, 0, None, tmp_path).run()
    inner.load()
    assert (inner.record.steps, (tmp_path / "curves").exists()) == (17, False)


def test_valid_actions_are_not_learned_twice_from_one_game(cli, data):
    words = ("--states", 1, "--out", "valid.safetensors")
    cli("valid-actions", "detective", *words)
    before = Path("valid.safetensors").read_bytes()
    assert "already" in cli("valid-actions", "detective", *words).out
    assert Path("valid.safetensors").read_bytes() == before
    assert "already" not in cli("valid-actions", "zork1", *words).out
    assert len(AssociativeMemory.load("valid.safetensors").counts("lessons")) == 2
