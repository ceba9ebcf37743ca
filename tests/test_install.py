"""The package as a user gets it: built, away from the checkout, without its extras, and in fresh processes."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MAPPED = ("memory", "skills", "worlds", "configs")
SMALL = {"seeds": 1, "budget.test": 2}


def python(*words, cwd, **environment):
    done = subprocess.run([sys.executable, *words], cwd=cwd, env=os.environ | environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def sources():
    """Each file of the package, by its name in a wheel. ``rglob`` does not follow the links in cogagent/."""
    files = [file for folder in ("cogagent", *MAPPED) for file in (ROOT / folder).rglob("*") if file.is_file()]
    names = [file.relative_to(ROOT) for file in files if not {"__pycache__", "node_modules"} & set(file.parts)]
    return {"cogagent/" + name.as_posix().removeprefix("cogagent/") for name in names if name.name not in MAPPED}


def test_the_wheel_from_the_source_archive_is_whole_and_runs_beside_a_users_modules(tmp_path):
    clone, site, work = tmp_path / "clone", tmp_path / "site", tmp_path / "work"
    shutil.copytree(ROOT, clone, symlinks=True, ignore=shutil.ignore_patterns(".*", "*.egg-info", "runs", "build"))
    python("-m", "build", "--no-isolation", cwd=clone)
    with tarfile.open(next(clone.glob("dist/*.tar.gz"))) as archive:
        assert not [name for name in archive.getnames() for folder in MAPPED if f"/cogagent/{folder}" in name]
    with zipfile.ZipFile(next(clone.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == sources()
        wheel.extractall(site)
    (work / "configs").mkdir(parents=True)
    for name in ("memory", "skills", "worlds", "configs/__init__"):
        (work / f"{name}.py").write_text("raise SystemExit('a user module was imported')")
    script = f"""import cogagent, sys
print(cogagent.run("minecraft-maze", {SMALL}, only="expert", progress=False).episodes[0]["score"])
print(*(module.__file__ for name, module in sys.modules.items() if name.startswith("cogagent")), sep="\\n")"""
    score, *files = python("-c", script, cwd=work, PYTHONPATH=str(site)).splitlines()
    assert float(score) > 0
    assert all(Path(file).is_relative_to(site) for file in files)
    assert (work / "runs/minecraft-maze/report.html").is_file()


def test_a_missing_extra_is_named_at_once(data, tmp_path):
    needs = {
        "list --schema": None,
        "check jericho": "text",
        "quest make --corpus starter": "text",
        "quest make --corpus starter --method lm": "neural",
        "quest train": "neural",
        "play agent.py detective": "text",
        "run jericho loop.isolate=true": "text",
        "run minecraft-malmo world.stand_in=true": "malmo",
        "pictures find stove": "neural",
        "run minecraft-tools seeds=1 --cluster inproc://unused": "cluster",
    } | {f"check {name}": "neural" for name in ("shakg", "sceneit-twc", "transfer", "twc", "quest-curriculum")}
    (tmp_path / "agent.py").write_text("class Agent:\n    def act(self, obs, reward, done, infos): return 'wait'")
    absent = "distributed flask jericho malmoenv networkx resvg_py tensorboard textworld torch"
    script = f"""import contextlib, io, json, sys
sys.modules.update(dict.fromkeys({absent.split()}))
from cogagent.cli import main
for job in {list(needs)}:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as errors:
        with contextlib.suppress(SystemExit):
            main(job.split())
    print(json.dumps(errors.getvalue()))"""
    said = python("-c", script, cwd=tmp_path, COGAGENT_DATA=str(data), XDG_CACHE_HOME=str(tmp_path)).splitlines()
    for (job, extra), message in zip(needs.items(), map(json.loads, said), strict=True):
        assert message.endswith(f'pip install --editable "{ROOT}[{extra}]"`\n') if extra else not message, job
    assert not (tmp_path / "runs").exists()


SPAWNING = """import multiprocessing, os, cogagent
from cogagent.loop import Decision, Policy
from tests import toys

class Stubborn(Policy):
    def decide(self, context):
        return Decision(context.observation.skills[context.episode % 2])

    def end(self, context):
        return {"elsewhere": os.getpid() != PARENT}

print("started")
PARENT = os.getpid()
multiprocessing.set_start_method("spawn")
cogagent.register("policy", "stubborn", Stubborn)
config = {"seeds": 2, "world": "lights", "policy": "stubborn", "budget": {"test": 4, "train": 0}}
here = cogagent.run(config, {"loop.worlds": 2}, workers=1, progress=False).episodes
there = cogagent.run(config, {"loop.worlds": 2, "loop.processes": 1}, workers=2, progress=False).episodes
assert [row | {"elsewhere": True} for row in here] == there != here
"""


def test_a_script_with_no_main_guard_spawns_workers_of_cells_and_worlds_for_its_own_policy(tmp_path):
    (tmp_path / "script.py").write_text(SPAWNING)
    assert python("script.py", cwd=tmp_path, PYTHONPATH=str(ROOT)) == "started\n"


@pytest.mark.parametrize("reaped", [True, False])
def test_a_worker_ends_with_its_parent_where_getppid_does_not_change(reaped):
    """As on Windows."""
    parent = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    script = f"""import os, time
from cogagent.loop.worker import follow_parent
os.getppid = lambda: {parent.pid}
follow_parent({parent.pid})
print(flush=True)
time.sleep(100)"""
    with parent, subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as worker:
        worker.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            worker.wait(0.5)
        parent.kill()
        if reaped:
            parent.wait()
        assert worker.wait() == 1
