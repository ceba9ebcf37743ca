"""Whole runs: checkpoints, stored policies, devices and faults."""

import copy
import json
from statistics import fmean

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import cogagent
import cogagent.registry
from cogagent.errors import CogagentError, InputError
from cogagent.experiments.cell import CHECKPOINT, Cell
from cogagent.experiments.text_scores import steps_taken
from cogagent.loop import Loop
from cogagent.memory import AssociativeMemory
from cogagent.neural.policy import POLICY
from cogagent.policies.simple import Random

GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
TINY = {"policy.shape": {"word": 4, "high": 8, "low": 4, "node": 4}, "loop.worlds": 4, "policy.device": "cpu"}


@pytest.fixture(autouse=True)
def no_report(monkeypatch, request):
    """Drawing a report takes longer than these runs."""
    if "report" not in request.node.name:
        monkeypatch.setattr("cogagent.reports.builder.write_report", lambda result: None)


def weights(folder):
    return POLICY.load(next(folder.rglob("policy.safetensors")))


def interrupted(monkeypatch, *given, **options):
    """A run that is stopped at each checkpoint, and resumed."""
    checkpoint, stops = Cell.checkpoint, 0

    def stop(cell, state):
        checkpoint(cell, state)
        raise KeyboardInterrupt

    monkeypatch.setattr(Cell, "checkpoint", stop)
    monkeypatch.setattr("cogagent.loop.loop.TICK_SECONDS", 0)
    while True:
        try:
            return cogagent.run(*given, **options, resume=True), stops
        except KeyboardInterrupt:
            stops += 1


@pytest.mark.parametrize("policy", [{"priors": "shuffled"}, {"kind": "drrn"}, {"kind": "tdqn"}], ids=str)
def test_a_resumed_run_is_the_same_run(policy, config, tmp_path, monkeypatch):
    training = {"batch": 16} if "kind" in policy else {"rollout": 2}
    given = config(80, **policy, training=training), {"loop.checkpoint_seconds": 0, "budget.test": 2}
    whole = cogagent.run(*given, out=tmp_path / "whole")
    resumed, stops = interrupted(monkeypatch, *given, out=tmp_path / "resumed")
    assert stops >= 4
    assert resumed.episodes == whole.episodes
    np.testing.assert_equal(weights(resumed.folder), weights(whole.folder))


def test_so_is_one_that_is_stopped_when_few_worlds_are_left(config, tmp_path, monkeypatch):
    given = config(None, training={"rollout": 1}), {"loop.checkpoint_seconds": 0, "budget.train": 12}
    whole = cogagent.run(*given, out=tmp_path / "whole")
    resumed, _ = interrupted(monkeypatch, *given, out=tmp_path / "resumed")
    np.testing.assert_equal(weights(resumed.folder), weights(whole.folder))


def test_so_is_one_of_a_real_game_with_priors(data, tmp_path, monkeypatch):
    settings = {"world.game": "detective", "world.valid_steps": 12, "world.patience": 12, "budget.steps": 400}
    given = "shakg", TINY | settings | {"budget.test": 0, "loop.checkpoint_seconds": 0, "policy.training.rollout": 20}
    whole = cogagent.run(*given, only="primed", out=tmp_path / "whole")
    resumed, stops = interrupted(monkeypatch, *given, only="primed", out=tmp_path / "resumed")
    assert stops >= 4
    assert resumed.episodes == whole.episodes
    np.testing.assert_equal(weights(resumed.folder), weights(whole.folder))
    assert sorted(resumed.memory.links("way")) == sorted(whole.memory.links("way")) != []


def test_the_report_has_the_gain_and_another_game_is_refused(data, cli, tmp_path):
    tiny = [f"{key}={json.dumps(value)}" for key, value in TINY.items()]
    given = ["world.game=detective", "world.patience=5", "budget.steps=100", "budget.test=1", *tiny]
    assert cli("run", "shakg", *given, "--only", "primed,plain", "--out", "run", "--workers", 1).status == 0
    result = cogagent.Result(tmp_path / "run")
    lines = [line for line in result.episodes if (line["condition"], line["phase"]) == ("plain", "train")]
    expected = fmean(line["score"] / 360 for line in lines if not line.get("cut"))
    assert result.summary["conditions"]["plain"]["curve_mean"]["mean"] == pytest.approx(expected)
    assert "the level at which plain ends" in (tmp_path / "run/report.html").read_text("utf-8")
    refused = cli("run", "shakg", "world.game=zork1", *tiny, "policy.load=run/cells/plain", "--only", "plain")
    assert refused.status == 2
    assert "policy.load" in refused.err
    assert "was trained on detective, not on zork1" in refused.err


@pytest.mark.parametrize("worlds", [1, 7])
def test_a_curves_steps_count_the_batchs_unfinished_episodes(worlds, config):
    make = cogagent.registry.find("world", config()["world"]["kind"])
    loop = Loop([make() for _ in range(worlds)], Random(np.random.default_rng(0)), steps=700)
    lines, steps = zip(*((line, loop.steps) for line in loop), strict=True)
    whole = [count for line, count in zip(lines, steps, strict=True) if not line.get("cut")]
    assert steps_taken(lines, worlds) == whole


def test_a_trained_policy_is_evaluated_alone_and_has_curves(config, tmp_path):
    training = config(3000, priors="none", training={"rate": 0.01, "rollout": 2})
    trained = cogagent.run(training, {"loop.worlds": 32, "world.prize": 10}, out=tmp_path / "trained")
    alone = {"budget": {"train": 0, "test": 100}, "seed": 5}
    loaded = cogagent.run(config(priors="none", load=str(trained.folder)) | alone, out=tmp_path / "loaded")
    blank = cogagent.run(config(priors="none") | alone, out=tmp_path / "blank")
    assert (
        fmean(line["score"] for line in blank.episodes) < 0.2 < 0.8 < fmean(line["score"] for line in loaded.episodes)
    )
    curves = EventAccumulator(str(next(trained.folder.rglob("tensorboard")))).Reload()
    first, *_, last = curves.Scalars("play/reward")
    assert (first.value < 5 < 8 < last.value, last.step) == (True, 3000)
    assert "train/policy loss" in curves.Tags()["scalars"]


def test_a_primed_policys_file_brings_its_memory_once(agent, play, tmp_path):
    trained = agent(memory := AssociativeMemory())
    play(trained, 1200)
    trained.save(tmp_path / "policy")
    other = AssociativeMemory()
    other.observe(["south"], ["another game's room"], "worked")
    expected = play(trained, 200, learning=False)
    for given in (AssociativeMemory(), other, copy.deepcopy(memory)):
        loaded = agent(given, load=tmp_path / "policy")
        assert set(given.links("worked")) - {("another game's room", "south", 1)} == set(memory.links("worked"))
        assert loaded.primer.records == trained.primer.records
        assert fmean(play(loaded, 200, learning=False)) == pytest.approx(fmean(expected), abs=0.15)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"shape": {"high": 20}}, r"another shape: '.*' is \(.*\) there and \(.*\) here"),
        ({"graphs": "no-temporal"}, "its graphs is all, and this policy's is no-temporal"),
        ({"kind": "drrn"}, "its kind is ShaKG, and this policy's is DRRN"),
    ],
)
def test_weights_of_another_network_are_refused(other, message, agent, config, tmp_path):
    agent().save(tmp_path / "policy")
    with pytest.raises(InputError, match=message):
        cogagent.run(config(load=str(tmp_path / "policy"), **other), out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_damaged_file_and_an_empty_folder_are_refused(agent, tmp_path):
    with pytest.raises(InputError, match=r"holds no policy\.safetensors"):
        agent(load=tmp_path)
    agent().save(file := tmp_path / "policy.safetensors")
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged"):
        agent(load=tmp_path)


def test_a_gpu_that_is_absent_is_refused(cli, data, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    refused = cli("run", "shakg", "policy.device=cuda", "--only", "plain")
    assert (refused.status, "policy.device" in refused.err, "a GPU was asked for" in refused.err) == (2, True, True)


def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_the_last_good_checkpoint(config, tmp_path, monkeypatch):
    monkeypatch.setattr("cogagent.loop.loop.TICK_SECONDS", 0)
    overrides = {"world.spoilt": 20, "loop.checkpoint_seconds": 0, "trace": "none"}
    with pytest.raises(CogagentError, match="the policy loss is nan at step 192"):
        cogagent.run(config(), overrides, out=tmp_path / "run")
    saved, kept = CHECKPOINT.load(next(tmp_path.rglob("checkpoint.safetensors"))), weights(tmp_path)
    assert saved["policy/updates"] == 2
    for name in (name for name in kept if name.startswith("weights/") and "standardise" not in name):
        assert np.isfinite(kept[name]).all()
        np.testing.assert_equal(kept[name], saved[f"policy/{name}"])


@GPU
def test_a_gpu_has_the_losses_of_the_cpu_and_shares_its_checkpoints(agent, play):
    losses, policies = [], [agent(device=device) for device in ("cpu", "cuda")]
    for policy in policies:
        update = policy.trainer.update
        policy.trainer.update = lambda given, update=update: losses.append(update(given))
        play(policy, 128)
    assert losses[1] == pytest.approx(losses[0], rel=1e-2, abs=1e-4)
    for source, device in zip(policies, ("cuda", "cpu"), strict=True):
        moved = agent(device=device)
        moved.restore(source.state())
        np.testing.assert_equal(moved.trainer.state(), source.trainer.state())
        play(moved, 128)
        assert moved.trainer.updates == 2
