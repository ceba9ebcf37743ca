import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client

import cogagent
from cogagent.errors import InputError
from cogagent.memory import AssociativeMemory
from tests import toys
from tests.experiments.test_modelling import RECALL
from tests.experiments.test_runner import CONFIG, outcome, wait_for


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, each a process of its own."""
    with ExitStack() as stack:

        def start(module, *words):
            environment = os.environ | {"PYTHONPATH": str(Path(toys.__file__).parents[1])}
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", f"distributed.cli.{module}", *local, *map(str, words)]
            process = stack.enter_context(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        card = tmp_path / "scheduler.json"
        start("dask_scheduler", "--port", 0, "--scheduler-file", card)
        wait_for(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        workers = [start("dask_worker", address, "--nthreads", 1, "--no-nanny") for _ in range(2)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_a_cluster_gives_the_local_results_with_no_shared_disk_though_a_worker_dies(cluster, tmp_path):
    address, workers = cluster
    source, out = tmp_path / "start.safetensors", tmp_path / "remote"
    memory = AssociativeMemory()
    memory.observe(["left"], ["light-left"])
    memory.save(source)
    overrides = {"seeds": 4, "memory.load": source, "conditions.random.loop": {"worlds": 1, "isolate": True}}
    local = cogagent.run(CONFIG, overrides, out=tmp_path / "local", workers=1)

    def sabotage():
        wait_for(lambda: list(out.rglob("done.json")))
        source.unlink()
        workers[0].kill()

    saboteur = threading.Thread(target=sabotage)
    saboteur.start()
    cogagent.run(CONFIG, overrides | {"world.pause": 0.002}, out=out, cluster=address)
    saboteur.join()
    assert workers[0].poll() is not None
    assert outcome(out) == outcome(local.folder)


def test_a_rule_model_runs_on_a_cluster(cluster, cli):
    words = ["actr-choice", "study.participants=40"]
    assert cli("run", *words, "--out", "local", "--workers", 1).status == 0
    assert cli("run", *words, "--out", "remote", "--cluster", cluster[0]).status == 0
    assert cogagent.Result("remote").table("fit") == cogagent.Result("local").table("fit") != []


def test_fits_and_sweeps_take_their_files_of_trials_facts_and_people_to_the_workers(cluster, tmp_path):
    (tmp_path / "words.csv").write_text("word\nweak\nstrong\n")
    (tmp_path / "people.csv").write_text("participant;word;rt\nann;weak;0,9\nbo;weak;1,2\nbo;strong;0,7\n")
    shared = {"participants": 3, "data": "people.csv", "measures": {"time": {"mean": "rt", "by": "word"}}}
    studies = {
        "fit": {"kind": "fit", "free": {"lf": [0.1, 2]}, "sample": 2, "evaluations": 6, "each": "participant"},
        "sweep": {"kind": "sweep", "grid": {"lf": [0.4, 0.8]}},
    }
    config = {
        "world": RECALL["world"] | {"factors": {}, "trials": "words.csv"},
        "policy": RECALL["policy"] | {"facts": {"words": "words.csv"}, "parameters": {"rt": -9, "ans": 0.2}},
        "conditions": {name: {"study": study | shared} for name, study in studies.items()},
    }
    (path := tmp_path / "model.yaml").write_text(json.dumps(config))
    local = cogagent.run(path, out=tmp_path / "local", workers=1)
    remote = cogagent.run(path, out=tmp_path / "remote", cluster=cluster[0])
    for name in ("fit", "measures", "parameters", "sweep"):
        assert remote.table(name) == local.table(name) != []
    assert [row["human"] for row in remote.table("fit")] == [0.9, 0.7, 1.2, 0.7, 1.05]


def test_an_absent_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("cogagent.experiments.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(InputError, match=f"no Dask scheduler answers at {address}"):
            cogagent.run(CONFIG, out=tmp_path, cluster=address)
