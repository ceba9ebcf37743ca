"""The worlds with a training and a test set, and the ready configs that play them."""

import hashlib
import json
import re
import shutil
from pathlib import Path

import pytest

import cogagent
from cogagent.data import data_sets
from cogagent.experiments.result import Result
from cogagent.neural.meanings import MINILM
from cogagent.quests.curriculum import Quests
from cogagent.skills import Skill
from cogagent.worlds.text.commonsense import Tidying, household
from cogagent.worlds.text.cooking import Cooking


def metadata(world, number):
    return json.loads(world.game_file(number).with_suffix(".json").read_bytes())["metadata"]


def mean(result, condition, metric):
    return result.summary["conditions"][condition][metric]["mean"]


def test_twc_beats_the_published_cell_and_replays_in_plain_textworld(data, cli):
    import textworld

    changes = ("world.level=easy", "seeds=1", "budget.train=15", f"conditions.agent.policy.encoder={MINILM}")
    assert cli("run", "twc", *changes, "--out", "run", "--workers", 1).status == 0
    result = Result("run")
    assert mean(result, "agent", "normalised") == 1
    assert mean(result, "agent", "steps") < min(13.38, mean(result, "unprimed", "steps"))
    tested = [line for line in result.episodes if line["phase"] == "test" and line["condition"] == "agent"]
    assert len({line["game"] for line in tested}) == 5
    assert mean(result, "agent", "steps") == sum(line["steps"] for line in tested) / 5
    env = textworld.start(tested[-1]["game"])
    env.reset()
    assert [env.step(command)[1:] for command in tested[-1]["actions"]][-1] == (tested[-1]["score"], True)
    assert {Path(line["source"]).parent for line in tested} == {data / "twc/easy/valid"}
    page = (result.folder / "report.html").read_text("utf-8")
    assert all(text in page for text in ("SceneIT, published", "19.58", "wet hoodie"))
    assert [row["action"] for row in result.trace(episode=4)] == tested[4]["actions"]


def test_folders_of_games_are_played_and_an_overlap_is_reported(data, tmp_path):
    (games := tmp_path / "games").mkdir()
    shutil.copy(min((data / "twc/easy/train").glob("*.json")), games / "mine.json")
    (games / "._mine.json").write_bytes(b"\0\5\x16\7\xff")
    changes = {"world.train": str(games), "world.test": str(games), "seeds": 1, "budget.train": 2}
    result = cogagent.run("twc", changes, only="unprimed", out=tmp_path / "run", workers=1)
    page = (result.folder / "report.html").read_text("utf-8")
    assert all(text in page for text in ("1 of the 1 test games were also trained on", "19.58", "44.08"))


def test_the_catalogs_checksums_are_those_of_the_games(data):
    files = data_sets()["twc"]["files"]
    assert len(files) == 30
    assert files == {name: f"sha256:{hashlib.sha256((data / 'twc' / name).read_bytes()).hexdigest()}" for name in files}


def test_our_own_things_are_new_and_their_games_can_be_won(data):
    games = (json.loads((data / "twc" / name).read_bytes()) for name in data_sets()["twc"]["files"])
    met = {info["name"] for game in games for _, info in game["infos"]}
    unseen, tuning = household("unseen"), household("tuning")
    assert not unseen.keys() & tuning.keys()
    assert not {*unseen, *tuning} & met
    assert {place for places in unseen.values() for place in places} <= met
    world = Tidying("medium", test="unseen", phase="test")
    observation = world.reset(2)
    for thing in metadata(world, 2)["goal_locations"]:
        for skill in observation.skills:
            if skill.verb.startswith("take") and skill.args[0] == thing:
                observation = world.step(skill).observation
        home = next(s for s in observation.skills if s.args[:1] == (thing,) and s.args[-1] in unseen[thing])
        observation = (outcome := world.step(home)).observation
        assert outcome.reward == 1
    assert world.record()["won"]


def test_a_cooking_test_has_only_new_foods():
    from textworld.challenges.tw_cooking.cooking import FOODS, FOODS_SPLITS

    world = Cooking(rooms=1, phase="test")
    world.reset(0)
    for command in metadata(world, 0)["walkthrough"]:
        world.step(Skill(command))
    assert (world.record()["normalised"], world.record()["max_score"]) == (1, 11)
    assert set(metadata(world, 0)["entities"]) & set(FOODS) <= set(FOODS_SPLITS["test"])
    assert set(metadata(Cooking(rooms=1), 0)["entities"]) & set(FOODS) <= set(FOODS_SPLITS["train"])
    assert len(FOODS_SPLITS["train"]) > 20


def test_the_agent_learns_quests_whose_recipes_are_new(tmp_path):
    small = {"ingredients": 2, "rooms": 1, "train_games": 12, "test_games": 6, "steps": 25}
    changes = {f"world.{name}": value for name, value in small.items()}
    changes |= {"seeds": 1, "budget.train": 48, "conditions.agent.policy.encoder": MINILM}
    result = cogagent.run("quest-curriculum", changes, out=tmp_path, workers=1)
    assert mean(result, "agent", "normalised") >= max(0.5, 2 * mean(result, "random", "normalised"))
    recipes = [
        {frozenset(metadata(world, number)["ingredients"]) for number in range(world.episodes)}
        for world in (Quests(**small), Quests(**small, phase="test"))
    ]
    assert not recipes[0] & recipes[1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("world.level=Hard", "world.level.*'easy', 'medium' or 'hard'"),
        ("world.test=nowhere", "world.test.*there is no file"),
        ("world.train=.", "has no TextWorld games"),
        ("world={kind: minecraft-maze}", "plays only text games"),
    ],
)
def test_a_mistake_is_named(change, message, data, cli):
    status, _, error = cli("check", "twc", change)
    assert status == 2
    assert re.search(message, error), error


def test_missing_games_name_their_download(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("COGAGENT_DATA", str(tmp_path))
    assert "download it with `cogagent data twc`" in cli("check", "twc").err
