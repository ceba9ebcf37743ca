import errno
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy import stats

import cogagent
from cogagent.errors import CogagentError, InputError
from cogagent.files.atomic import lock_of
from cogagent.files.yaml_file import dump_yaml
from cogagent.memory import AssociativeMemory
from tests import toys

CONFIG = {
    "seeds": 3,
    "world": {"kind": "lights"},
    "policy": "every-eight",
    "budget": {"steps": 240, "test": 5},
    "loop": {"worlds": 4},
    "conditions": {"agent": None, "random": {"policy": "random"}},
}
SLOW = {"world.pause": 0.004, "loop.checkpoint_seconds": 0}


def outcome(folder):
    """All that must not depend on how a run was carried out."""
    summary = json.loads((folder / "summary.json").read_text())
    files = [(folder / name).read_bytes() for name in ("episodes.jsonl", "trace.jsonl", "memory.safetensors")]
    return summary["conditions"], summary["steps"], files


def wait_for(condition):
    due = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < due
        time.sleep(0.01)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return cogagent.run(CONFIG, out=tmp_path_factory.mktemp("plain"), workers=1)


def test_a_run_folder_holds_what_the_docs_promise(plain):
    episodes = pd.DataFrame(plain.episodes)
    assert {"condition", "seed", "phase", "episode", "score", "steps", "actions"} <= set(episodes)
    assert episodes.steps.sum() == plain.summary["steps"]
    assert set(episodes[episodes.phase == "train"].groupby(["condition", "seed"]).steps.sum()) == {240}
    assert not set(episodes[episodes.phase == "train"].world_seed) & set(episodes[episodes.phase == "test"].world_seed)
    scores = episodes.query("phase == 'test' and condition == 'random'").groupby("seed").score.mean()
    low, high = stats.ttest_1samp(scores, 0).confidence_interval()
    reported = pd.DataFrame(plain.metrics).set_index(["condition", "metric"]).loc["random", "score"]
    assert dict(reported) == pytest.approx({"mean": scores.mean(), "low": low, "high": high})
    assert plain.memory.choose(["light-left"], ["right", "left"]) == "left"
    assert "<iframe sandbox" in plain._repr_html_()


def test_workers_and_the_resolved_config_give_the_same_results(plain, tmp_path):
    cogagent.run(plain.folder / "config.yaml", out=tmp_path, workers=2)
    assert outcome(tmp_path) == outcome(plain.folder)
    assert (tmp_path / "config.yaml").read_text() == (plain.folder / "config.yaml").read_text()


def test_a_seed_gives_the_same_episodes_in_any_company(plain, tmp_path):
    alone = cogagent.run(CONFIG, {"seed": 2, "seeds": 1}, only="random", out=tmp_path)
    assert alone.episodes == [line for line in plain.episodes if (line["condition"], line["seed"]) == ("random", 2)]


@pytest.mark.parametrize(("stop", "workers"), [(signal.SIGKILL, 2), (signal.SIGINT, 2), (signal.SIGINT, 1)])
def test_a_stopped_run_resumes_to_the_same_results(plain, tmp_path, stop, workers):
    config, out = tmp_path / "experiment.yaml", tmp_path / "out"
    config.write_text(dump_yaml(CONFIG))
    words = [config, *(f"{key}={value}" for key, value in SLOW.items()), "--import", toys.__file__, "--out", out]
    command = [sys.executable, "-m", "cogagent", "run", *words, "--workers", str(workers)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_for((out / "cells/agent/2/checkpoint.safetensors").exists)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        errors = process.stderr.read()
    wait_for(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))
    if stop == signal.SIGINT:
        assert (process.returncode, "--resume" in errors, "Traceback" in errors) == (1, True, False)
    kept = {path: path.stat().st_mtime_ns for path in out.rglob("done.json")}
    assert 0 < len(kept) < 6
    cogagent.run(config, SLOW, out=out, resume=True, workers=2)
    assert outcome(out) == outcome(plain.folder)
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


def test_a_resumed_cell_does_not_start_again(plain, tmp_path, monkeypatch):
    steps, step = [], toys.Lights.step

    def counted(world, skill):
        steps.append(skill)
        if len(steps) == 200:
            raise KeyboardInterrupt
        return step(world, skill)

    monkeypatch.setattr(toys.Lights, "step", counted)
    run = {"config": CONFIG, "overrides": {"loop.checkpoint_seconds": 0}, "out": tmp_path, "workers": 1}
    with pytest.raises(KeyboardInterrupt):
        cogagent.run(**run)
    cogagent.run(**run, resume=True)
    assert outcome(tmp_path) == outcome(plain.folder)
    assert len(steps) < plain.summary["steps"] + 60


@pytest.mark.parametrize("writes", [1, 2, 7, 11, 20, 24])
def test_a_full_disk_loses_nothing_finished(plain, tmp_path, monkeypatch, writes):
    left = iter(range(writes))

    def fsync(descriptor):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(CogagentError, match="cannot write: No space left"):
        patch.setattr(os, "fsync", fsync)
        cogagent.run(CONFIG, out=tmp_path, workers=1)
    cogagent.run(CONFIG, out=tmp_path, workers=1, resume=True)
    assert outcome(tmp_path) == outcome(plain.folder)
    assert not list(tmp_path.rglob("*.partial"))


def test_a_run_never_takes_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small = CONFIG | {"seeds": 1, "conditions": None}
    first, second = cogagent.run(small), cogagent.run(small, {"seed": 1})
    assert (first.folder.name, second.folder.name) == ("experiment", "experiment-2")
    assert list(first.summary["conditions"]) == ["default"]
    assert cogagent.run(small, resume=True).folder == first.folder
    before = outcome(first.folder)
    with pytest.raises(InputError, match="holds a run already"):
        cogagent.run(small, out=first.folder)
    with pytest.raises(InputError, match=r"world.length is 5 there and 6 here"):
        cogagent.run(small, {"world.length": 6}, out=first.folder, resume=True)
    with pytest.raises(InputError, match="is not empty"):
        cogagent.run(small, out=tmp_path, resume=True)
    assert outcome(first.folder) == before


def test_two_runs_cannot_share_a_folder(plain):
    from filelock import FileLock

    with FileLock(plain.folder / ".lock"), pytest.raises(CogagentError, match="another run is using"):
        cogagent.run(CONFIG, out=plain.folder, resume=True)


def test_a_changed_input_or_a_damaged_cell_stops_a_resume(plain, tmp_path):
    source, out = tmp_path / "start.safetensors", tmp_path / "out"
    plain.memory.save(source)
    run = {"config": CONFIG, "overrides": {"seeds": 1, "memory.load": source}, "out": out, "workers": 1}
    cogagent.run(**run)
    os.truncate(out / "cells/agent/0/episodes.jsonl", 10)
    with pytest.raises(InputError, match=r"agent.0: damaged"):
        cogagent.run(**run, resume=True)
    AssociativeMemory().save(source)
    with pytest.raises(InputError, match=r"start.safetensors has changed"):
        cogagent.run(**run, resume=True)


def test_a_kept_memory_grows_from_run_to_run(tmp_path):
    config = CONFIG | {"seeds": 1, "conditions": None, "memory": {"keep": tmp_path / "new" / "kept"}}
    for runs in (1, 2):
        cogagent.run(config, out=tmp_path / str(runs))
        counts = AssociativeMemory.load(tmp_path / "new" / "kept").counts()
        assert counts["light-left"] + counts["light-right"] == runs * 224


def test_a_metric_may_be_any_kind_of_number(tmp_path, monkeypatch):
    numbers = {"score": True, "steps": np.float32(2)}
    monkeypatch.setattr(toys.Lights, "summarise", lambda lines: numbers)
    result = cogagent.run({"world": "lights", "policy": "random", "budget": {"train": 1}}, out=tmp_path)
    assert {row["metric"]: row["mean"] for row in result.metrics} == numbers


def test_a_bug_in_a_worker_is_placed(cli):
    Path("c.yaml").write_text(dump_yaml(CONFIG))
    status, _, errors = cli("run", "c.yaml", "world.trouble=raise", "world.at=1", "--workers", 2)
    assert status == 1
    assert "RuntimeError: the bulb blew (raised in " in errors
    assert "toys.py, line" in errors


def test_faults_are_counted_in_the_summary(tmp_path):
    config = {"world": {"kind": "lights", "trouble": "crash", "at": 1}, "policy": "random", "budget": {"train": 3}}
    assert cogagent.run(config, {"loop.isolate": True}, out=tmp_path).summary["faults"] == 1


def test_a_step_budget_leaves_a_test_whole(tmp_path):
    config = CONFIG | {"seeds": 1, "conditions": {"untrained": {"budget": {"train": 0}}}}
    assert len(cogagent.run(config, {"budget.steps": 3}, out=tmp_path).episodes) == 5


def test_a_worlds_fields_stay_json_and_cannot_replace_the_lines_own(tmp_path, monkeypatch):
    config = {"world": "lights", "policy": "random", "budget": {"train": 1}}
    monkeypatch.setattr(toys.Lights, "record", lambda world: {"odd": [float("nan")]})
    assert cogagent.run(config, out=tmp_path / "odd").episodes[0]["odd"] == [None]
    monkeypatch.setattr(toys.Lights, "record", lambda world: {"seed": 99})
    with pytest.raises(CogagentError, match="has its own 'seed'"):
        cogagent.run(config, out=tmp_path / "seed")


def test_a_memory_that_another_run_keeps_is_left_to_it(tmp_path, capsys):
    config = CONFIG | {"seeds": 1, "conditions": None, "memory": {"keep": tmp_path / "kept"}}
    with lock_of(tmp_path / "kept"):
        assert cogagent.run(config, out=tmp_path / "out").memory.counts()
    assert not (tmp_path / "kept").exists()
    assert "another run is keeping" in capsys.readouterr().err


@pytest.mark.parametrize(("phase", "episode"), [("train", 2), ("train", 9), ("test", 3)])
def test_an_untraced_episode_is_played_again_only_as_far_as_its_end(plain, tmp_path, monkeypatch, phase, episode):
    traced = cogagent.run(CONFIG, {"seeds": 1, "trace": "all"}, only="agent", out=tmp_path, workers=1)
    lines = [(line["phase"], line["episode"]) for line in traced.episodes]
    ended = []
    monkeypatch.setattr(toys.Lights, "record", lambda world: ended.append(world) or {})
    assert plain.trace(phase=phase, episode=episode) == traced.trace(phase=phase, episode=episode)
    assert 0 <= len(ended) - (lines.index((phase, episode)) + 1) < CONFIG["loop"]["worlds"]


def test_opening_a_run_and_its_stored_trace_loads_no_kernels(plain):
    script = "import sys, cogagent; assert cogagent.Result(sys.argv[1]).trace(); sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", script, plain.folder], check=True)


def test_a_results_rows_are_those_of_its_file_and_share_their_text(plain):
    rows = plain.table("episodes")
    assert rows == list(map(json.loads, (plain.folder / "episodes.jsonl").read_text().splitlines()))
    assert len({id(action) for row in rows for action in row["actions"]}) == len(toys.KEYS)
