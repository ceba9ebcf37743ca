"""Each folder here has the files that one release stored. Every later release must open them and use them whole."""

import json
import lzma
import math
import re
import shutil
from itertools import repeat
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

import cogagent
from cogagent.files.lines import read_lines
from cogagent.memory import AssociativeMemory, DeclarativeMemory
from cogagent.neural.pictures.imagination import Imagination
from cogagent.quests.design_file import read_design
from cogagent.quests.player import Player
from cogagent.quests.recipes.fitting import Job
from cogagent.quests.recipes.lstm import Lstm, train_lstm
from cogagent.quests.recipes.writer import Writer
from cogagent.quests.study.store import Store
from cogagent.worlds.minecraft.live.diary import Diary
from tests.formats import props

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CACHES = {"recipe corpus", "web reply", "album"}


def assert_kept(old, new):
    """Each array of a file is in the one that was saved after loading it."""
    old, new = load_file(old), load_file(new)
    assert [name for name in old if name != "json" and not np.array_equal(old[name], new.get(name))] == []


def memory():
    memory = AssociativeMemory.load("memory.safetensors")
    assert memory.prime(["sand", "crème fraîche"], relation="tool") == pytest.approx({"shovel": 4 / math.e})
    assert memory.explain(["f1d1L", "f1A"], relation="subgoal").cues["f1d1L & f1A"] == pytest.approx(1 / 3)
    memory.observe(["shovel"], ["sand"], "tool")
    assert memory.strength("sand", "shovel", "tool") == pytest.approx(2 * math.exp(-1 / 2))


def declarative():
    memory = DeclarativeMemory.load("declarative.json")
    assert memory.retrieve({"letters": 4}, 10, recent=False).chunk["word"] == "harp"
    assert memory.retrieve({"letters": 4}, 10).activation == pytest.approx(math.log(10**-0.5 + 4**-0.5))


def finished_run():
    result = cogagent.Result("run")
    assert [line["block"] for line in result.episodes] == ["sand", "stone", "oak_log"]
    assert result.summary["conditions"]["default"]["regret"]["mean"] == sum(line["regret"] for line in result.episodes)
    assert [row["action"] for row in result.trace()] == result.episodes[0]["actions"]
    assert "sand" in result.memory.counts("tool")
    assert cogagent.run("run/config.yaml", out="run", resume=True).episodes == result.episodes
    assert "oak_log" in Path("run/report.html").read_text(encoding="utf-8")


def stopped_run():
    """Its cells have checkpoints of six kinds of policy, and an agent's journal of five answers."""
    kept = {path.parts[2]: list(read_lines(path)) for path in Path().glob("stopped/cells/*/0/episodes.jsonl")}
    props.Talker.answers = repeat("hum")
    counted = patch.object(props.Cupboard, "reset", autospec=True, side_effect=props.Cupboard.reset)
    with counted as reset, patch("cogagent.reports.builder.write_report"):
        result = cogagent.run("stopped/config.yaml", out="stopped", resume=True, workers=1)
    played = {name: [line for line in result.episodes if line["condition"] == name] for name in result.conditions}
    assert played.keys() == kept.keys()
    for name, lines in kept.items():
        assert lines and played[name][: len(lines)] == lines and len(played[name]) == 3
    assert reset.call_count == 3 + sum(3 - len(kept[kind]) for kind in props.NETWORKS)
    assert [action for line in played["talker"] for action in line["actions"]] == ["sing"] * 5 + ["hum"] * 7


def task_diary():
    results, start, latest, in_task = Diary(Path("tasks.jsonl")).progress(7)
    assert (list(map(str, results)), start) == (["go to 3 4: done: arrived"], (0, 64, 0))
    assert (latest, in_task) == (((3, 64, 4), {"oak_log": 2}), True)


def policies():
    for kind in props.NETWORKS:
        policy = props.network_policy(kind, load=(file := Path(f"policy-{kind}.safetensors")))
        policy.save(Path("again"))
        assert_kept(file, "again")
        assert props.play(policy)["steps"] == 4


def generator():
    imagination = Imagination.load("generator.safetensors", props.Meanings(), "cpu")
    imagination.save("again")
    assert_kept("generator.safetensors", "again")
    assert imagination.draw(["a red apple"]).shape == (1, 32, 32, 3)
    stored = load_file("unfinished.checkpoint")
    ended = Imagination.learn(props.album(), 3, 0, props.Meanings(), "cpu", Path("unfinished"))
    assert all(
        np.array_equal(own.ravel(), stored[f"array/weights/0.{name}"].ravel())
        for name, own in ended.state_dict().items()
    )


def recipe_models():
    foods = Lstm(Path("ingredients.safetensors")).draw(2, np.random.default_rng(0))
    assert len(set(foods) & set(props.FOODS)) == 2
    said = []
    train_lstm(props.corpus(), 2, torch.device("cpu"), Job(Path("ingredients.safetensors"), props.STAMP, said.append))
    assert said[0].strip() == "going on from step 1"
    props.save_gpt2("gpt2")
    assert len(list(Writer(Path("instructions.safetensors")).lines("Supper\n", 2, np.random.default_rng(0)))) == 2


def quest():
    design = read_design(Path("design.yaml"))
    assert (design.theme.name, [item.place for item in design.ingredients]) == ("tea", ["tin", "shelf"])
    player = Player(Path("quest.json").resolve())
    for command in json.loads(Path("quest.json").read_bytes())["metadata"]["walkthrough"]:
        player.say(command)
    assert player.won


def study():
    store = Store(Path())
    (rating,) = store.ratings()
    assert (rating["commands"], rating["won"], rating["coherence"]) == (1, 1, 5)
    assert (store.current("first")["stage"], store.current(store.enrol())["participant"]) == (2, 2)


@pytest.mark.parametrize(
    "use",
    [memory, declarative, finished_run, stopped_run, task_diary, policies, generator, recipe_models, quest, study],
)
@pytest.mark.parametrize("release", sorted(path.name for path in HERE.glob("[0-9]*")))
def test_what_a_release_stored_is_opened_and_used(release, use, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / release, tmp_path / release))
    for packed in Path().rglob("*.xz"):
        packed.with_suffix("").write_bytes(lzma.decompress(packed.read_bytes()))
    use()


def test_a_run_resumes_in_a_release_that_has_more_settings(tmp_path):
    config = shutil.copytree(HERE / "0.1.0/run", tmp_path / "run") / "config.yaml"
    written = config.read_text(encoding="utf-8")
    config.write_text(older := written.replace(" deadline: 30.0,", ""), encoding="utf-8")
    assert older != written
    assert len(cogagent.run(config, out=config.parent, resume=True).episodes) == 3


def test_the_docs_list_each_format_of_arrays_with_its_version():
    sources = (
        path.read_text(encoding="utf-8")
        for top in ("cogagent", "memory", "worlds")
        for path in (ROOT / top).rglob("*.py")
    )
    found = {pair for source in sources for pair in re.findall(r'Format\("([^"]+)", (\d+)\)', source)}
    listed = re.findall(r"\| `([^`]+)` (\d+) \|", (ROOT / "docs/formats.md").read_text(encoding="utf-8"))
    assert set(listed) == {pair for pair in found if pair[0] not in CACHES}
