"""Rule models and instance-based choice as policies of the loop."""

import csv

import cogagent


def mean(result, metric):
    return result.summary["conditions"]["default"][metric]["mean"]


def test_a_rule_model_runs_the_maze_by_learned_spreading(tmp_path):
    overrides = {"seeds": 1, "seed": 7, "budget.test": 40}
    result = cogagent.run("minecraft-maze-rules", overrides, out=tmp_path / "taught", progress=False)
    assert mean(result, "finished") >= 0.9
    assert result.summary["privileges"]["default"]["test"] == []
    first = next(row for row in result.table("trace") if row["phase"] == "test")
    assert any(
        "spreading" in line and f"{{choice: {first['choice']}}}" in line
        for line in first["notes"]["events"].splitlines()
    )
    loaded = overrides | {"budget.train": 0, "memory.load": result.folder / "memory.safetensors"}
    again = cogagent.run("minecraft-maze-rules", loaded, out=tmp_path / "loaded", progress=False)
    assert [line["actions"] for line in again.episodes] == [line["actions"] for line in result.episodes[30:]]
    unprimed = overrides | {"policy.parameters.percept-activation": 1e-9, "policy.parameters.ans": 1, "budget.train": 5}
    assert (
        mean(cogagent.run("minecraft-maze-rules", unprimed, out=tmp_path / "unprimed", progress=False), "finished")
        <= 0.1
    )


def test_instance_based_choice_learns_what_pays_in_each_context(tmp_path):
    config = {
        "study": {"kind": "participants", "participants": 30, "measures": {"pay": {"mean": "payoff", "by": "block"}}},
        "world": {
            "kind": "task",
            "factors": {"light": [0, 1]},
            "blocks": 2,
            "repeats": 10,
            "payoff": {"left": "$light", "right": "1 - $light"},
            "screens": [{"show": {"light": "$light"}}, {"duration": 1}],
        },
        "policy": {"kind": "instances", "default_utility": 1.2},
    }
    result = cogagent.run(config, out=tmp_path / "run", progress=False)
    with (result.folder / "fit.csv").open() as file:
        early, late = (float(row["model"]) for row in csv.DictReader(file))
    assert early < late
    assert late > 0.9
