"""The modelling pages' tasks behave as they say, and the reference is whole. tests/docs runs every example."""

import re
from pathlib import Path

import cogagent
from cogagent.experiments.config import Config
from cogagent.files.yaml_file import parse_yaml
from cogagent.rules.parameters import Parameters

DOCS = Path(__file__).parents[2] / "docs/modelling"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_the_task_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pairs.csv").write_text("word,digit\nfern,1\nharp,2\n")
    rules = {
        "look": {"if": {"screen": "new"}, "then": {"look": "all"}},
        "type": {"if": {"visual": {"letter": "$letter"}}, "then": {"press": "$letter"}},
    }
    phases = parse_yaml(blocks("tasks.md", "yaml")[0], "tasks.md").data
    assert (
        Config(
            {"study": "participants", **phases, "policy": Config("actr-paired").conditions[0].plain["policy"]}
        ).check()
        == []
    )
    exec(blocks("tasks.md", "python")[0], {})
    config = {
        "study": {"kind": "participants", "participants": 1},
        "world": "staircase",
        "policy": {"kind": "rules", "rules": rules},
    }
    trials = cogagent.run(config, progress=False).table("trials")
    assert all(trial["correct"] == (round(trial["exposure"], 3) > 0.05) for trial in trials)
    assert min(trial["exposure"] for trial in trials) < 0.05


def test_every_parameter_is_in_the_reference():
    page = (DOCS / "rules.md").read_text()
    assert [field.alias for field in Parameters.model_fields.values() if f"| `{field.alias}` |" not in page] == []
