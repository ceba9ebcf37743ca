import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cogagent
from cogagent.errors import InputError
from cogagent.experiments.config import Config
from cogagent.experiments.patching import common, patched
from cogagent.experiments.ready import ready_configs
from cogagent.files.yaml_file import read_yaml
from cogagent.memory import AssociativeMemory

GOOD = """\
seeds: 2
world:
  kind: minecraft-maze
  sections: 3
policy: {kind: primed, relation: a}
memory:
  relations:
    subgoal:
      al: 2
budget: {train: 1}
conditions:
  mine:
    policy:
      rehearsals: 5
  other:
    policy: random
"""


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("seeds:", "seads:", "line 1: seads: there is no such setting; did you mean 'seeds'?"),
        ("conditions:", "condition:", "line 11: condition: there is no such setting; did you mean 'conditions'?"),
        ("sections", "sectons", "line 4: world.sectons: there is no such setting; did you mean 'sections'?"),
        (
            "  kind: minecraft",
            "  knid: minecraft",
            "line 3: world.knid: there is no such setting; did you mean 'kind'?",
        ),
        ("-maze", "-maz", "line 3: world.kind: there is no world 'minecraft-maz'; did you mean 'minecraft-maze'?"),
        (" al:", " all:", "line 9: memory.relations.subgoal.all: there is no such setting; did you mean 'al'?"),
        ("rehearsals", "rehersals", "line 14: conditions.mine.policy.rehersals: there is no such setting; did you"),
        ("    policy: random", "    polcy: random", "line 16: conditions.other.polcy: there is no such setting; did"),
        ("sections: 3", "sections: many", "line 4: world.sections: expected a valid integer"),
        ("sections: 3", "sections: 3000000", "line 4: world.sections: expected less than or equal to 2000"),
        (
            "sections: 3",
            "kinds: [lava, pnod]",
            "line 4: world.kinds.1: there is no section 'pnod'; did you mean 'pond'?",
        ),
        ("seeds: 2", "seeds: 0", "line 1: seeds: expected greater than or equal to 1"),
        ("  other:", "  ../other:", "line 15: conditions.../other: a name is up to 80 letters"),
        ("  other:", "  MINE:", "line 15: conditions.MINE: two conditions' names must differ"),
        ("{train: 1}", "{}", "line 10: budget: this world has no end of its own: set budget.train"),
        ("{train: 1}", "5", "line 10: budget: expected keys with values"),
        ("memory:\n", "memory:\n  load: nowhere\n", "line 7: memory.load: there is no file"),
        ("kind: minecraft-maze", "kind: 'os:system'", "line 3: world.kind: there is no world 'os:system'"),
        ("kind: minecraft-maze\n  sections: 3", "kind: minecraft-tools\n", "policy: it needs 'expert'"),
    ],
)
def test_a_mistake_gets_its_file_and_line_before_any_work(cli, right, wrong, message):
    Path("my.yaml").write_text(GOOD.replace(right, wrong))
    for command in ("check", "run"):
        status, _, errors = cli(command, "my.yaml")
        assert (status, errors.count("\n")) == (2, 1)
        assert errors.startswith("cogagent: my.yaml, line ")
        assert message in errors
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["world.sectons=4"], "the override world.sectons: there is no such setting; did you mean 'sections'?"),
        (["wrld.sections=4"], "the override wrld: there is no such setting; did you mean 'world'?"),
        (["conditions.mien.seeds=4"], "there is no such condition; did you mean 'mine'?"),
        (["policy.rehearsals=9"], "would change nothing"),
        (["seeds"], "write it as key.path=value"),
        (["--only", "mine,othr"], "no condition 'othr'; did you mean 'other'?"),
    ],
)
def test_a_mistake_on_the_command_line_is_named(cli, words, message):
    Path("my.yaml").write_text(GOOD)
    status, _, errors = cli("check", "my.yaml", *words)
    assert status == 2
    assert message in errors


def test_conditions_patch_the_overridden_base(tmp_path):
    (tmp_path / "my.yaml").write_text(GOOD)
    mine, other = Config(tmp_path / "my.yaml", {"policy.relation": "b", "world": {"width": 7}}).conditions
    assert (mine.policy.settings["relation"], mine.policy.settings["rehearsals"]) == ("b", 5)
    assert (other.policy.kind, other.policy.settings) == ("random", {})
    assert (other.world.settings["sections"], other.world.settings["width"]) == (3, 7)
    assert mine.vary({"world.kind": "minecraft-tools", "world.tries": 2}).world.settings["tries"] == 2


def test_a_path_starts_at_the_file_or_where_it_was_typed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sub").mkdir()
    Path("sub/my.yaml").write_text(GOOD.replace("memory:\n", "memory:\n  load: m\n"))
    for place in ("m", "sub/m"):
        AssociativeMemory().save(place)
    assert Config("sub/my.yaml").resolved()["memory"]["load"] == str(tmp_path / "sub/m")
    assert Config("sub/my.yaml", {"memory.load": "m"}).resolved()["memory"]["load"] == str(tmp_path / "m")
    Path("m").write_text("not a memory")
    with pytest.raises(InputError, match=f"{tmp_path / 'm'}: damaged"):
        Config("sub/my.yaml", {"memory.load": "m"}).check()


keys = st.sampled_from(["kind", "a", "b"])
sections = st.dictionaries(
    keys, st.recursive(st.sampled_from([None, 1, "x"]), lambda inner: st.dictionaries(keys, inner))
)


@given(st.lists(sections, min_size=1, max_size=3))
def test_a_resolved_config_patches_back_into_its_conditions(conditions):
    conditions = [{"section": each} for each in conditions]
    base, patches = common(conditions)
    assert [patched(base, patch) for patch in patches] == conditions


@pytest.mark.parametrize("name", ready_configs())
def test_a_printed_config_is_sound(cli, data, name):
    assert name in cli("list").out
    Path("copy.yaml").write_text(cli("list", name).out, encoding="utf-8")
    assert cli("check", "copy.yaml")[::2] == (0, "")
    resolved = Config("copy.yaml").resolved()
    assert Config(resolved).resolved() == resolved


def test_the_schema_takes_the_ready_configs_and_refuses_a_misspelling(cli):
    validator = jsonschema.Draft202012Validator(json.loads(cli("list", "--schema").out))
    for name, path in ready_configs().items():
        assert [
            error.message[-200:] for error in validator.iter_errors(json.loads(json.dumps(read_yaml(path).data)))
        ] == [], name
    assert not validator.is_valid({"world": {"kind": "minecraft-maze", "sectons": 3}})


def test_only_a_path_is_made_absolute(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("wiki").write_text("Shovels dig sand.")
    memory = {"read": {"source": "wiki", "relation": "wiki", "items": ["wiki"]}}
    resolved = Config(
        {"world": "minecraft-tools", "policy": {"kind": "bandit", "consult": "wiki"}, "memory": memory}
    ).resolved()
    assert resolved["policy"]["consult"] == "wiki"
    assert resolved["memory"]["read"] == memory["read"] | {"source": str(tmp_path / "wiki")}


def test_priors_that_would_go_unused_are_pointed_out(cli):
    Path("pairs.csv").write_text("cue,item\ndirt,shovel\n")
    cli("memory", "learn", "pairs.csv", "--out", "m")
    words = ["minecraft-tools", "--only", "agent", "memory.load=m"]
    assert "reads the relation 'tool', and the file has 'default'" in cli("check", *words).out
    cli("memory", "learn", "pairs.csv", "--out", "m", "--relation", "tool")
    assert cli("run", *words, "seeds=5", "--out", "o", "--workers", 1).err == ""
    assert {line["regret"] for line in cogagent.Result("o").episodes if line["block"] == "dirt"} == {0}
    assert "did you mean 'shovel'?" in cli("check", "minecraft-tools", "policy.priors.sand.shovl=1").err
