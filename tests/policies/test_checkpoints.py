"""A policy that is restored from its checkpoint must go on exactly as it would have."""

import pytest

import cogagent
from cogagent.experiments.cell import Cell

RUNS = {
    "bandit": (
        "minecraft-tools",
        {"world.reward": "time", "policy.relation": "tool", "loop.worlds": 3, "world.tries": 6},
    ),
    "primed": ("minecraft-maze", {"budget": {"train": 6, "test": 3}, "policy.rehearsals": 50, "world.sections": 4}),
}


@pytest.mark.parametrize("policy", RUNS)
def test_a_run_stopped_at_every_checkpoint_gives_the_same_episodes(policy, tmp_path, monkeypatch):
    config, overrides = RUNS[policy]
    overrides = overrides | {"seeds": 1, "loop.checkpoint_seconds": 0}
    expected = cogagent.run(config, overrides, only="agent", out=tmp_path / "whole")
    checkpoint, result, stops = Cell.checkpoint, None, 0

    def stop(cell, state):
        checkpoint(cell, state)
        raise KeyboardInterrupt

    monkeypatch.setattr(Cell, "checkpoint", stop)
    while result is None:
        try:
            result = cogagent.run(config, overrides, only="agent", out=tmp_path / "stopped", resume=True)
        except KeyboardInterrupt:
            stops += 1
    assert stops >= 5
    assert (result.episodes, result.table("trace")) == (expected.episodes, expected.table("trace"))
    for relation in expected.memory.relations:
        assert sorted(result.memory.links(relation)) == sorted(expected.memory.links(relation))
