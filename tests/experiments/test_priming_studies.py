"""The ready configs of the priming paper's tasks, on seeds that nothing was tuned on."""

import base64
import re
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest

import cogagent
from cogagent.experiments.subgoal_studies import mutate

SEED = {"seed": 7000}


def means(result, metric):
    return {name: metrics[metric]["mean"] for name, metrics in result.summary["conditions"].items()}


def figures(result):
    """The report's figures, once it is known to need no other file."""
    page = (result.folder / "report.html").read_text(encoding="utf-8")
    shown = [base64.b64decode(text) for text in re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', page)]
    assert len(re.findall(r"\b(?:src|href)=", page)) == len(shown)
    saved = {path.stem: path.read_bytes() for path in (result.folder / "figures").iterdir()}
    assert sorted(shown) == sorted(saved.values())
    assert all(ElementTree.fromstring(svg).tag.endswith("svg") for svg in shown)
    return set(saved)


@pytest.fixture(scope="module")
def maze(tmp_path_factory):
    return cogagent.run("minecraft-maze", SEED | {"seeds": 1}, out=tmp_path_factory.mktemp("maze"), workers=1)


def test_the_agent_finishes_the_maze_and_a_blank_one_does_not(maze):
    finished, steps = means(maze, "finished"), means(maze, "steps")
    assert finished["expert"] == 1
    assert finished["agent"] >= 0.99
    assert finished["blank"] <= 0.1
    assert steps["agent"] <= 1.05 * steps["expert"]
    assert maze.summary["privileges"]["agent"] == {"train": ["expert"], "test": []}
    assert figures(maze) == {"summary", "course", "confusion"}


def test_every_learner_gets_the_same_lessons(maze):
    lessons = {
        name: [line["actions"] for line in maze.episodes if (line["condition"], line["phase"]) == (name, "train")]
        for name in ("agent", "tree", "priming")
    }
    assert len(lessons["agent"]) == 30
    assert lessons["agent"] == lessons["tree"] == lessons["priming"]


def test_the_memory_alone_plays_the_maze(maze, tmp_path):
    overrides = {"seeds": 1, "budget.train": 0, "budget.test": 20, "memory.load": maze.folder / "memory.safetensors"}
    result = cogagent.run("minecraft-maze", overrides, only=["agent", "blank"], out=tmp_path, workers=1)
    assert means(result, "finished")["agent"] == 1
    assert means(result, "finished")["blank"] < 0.3
    assert sorted(result.memory.links("subgoal")) == sorted(maze.memory.links("subgoal"))


def test_any_decision_can_be_traced(maze, cli):
    line = next(
        line for line in maze.episodes if (line["condition"], line["phase"], line["episode"]) == ("agent", "test", 7)
    )
    rows, memory = maze.trace(episode=7), maze.memory
    assert [row["action"] for row in rows] == line["actions"]
    for row in rows:
        assert row["priors"] == memory.prime(row["cues"], row["priors"], "subgoal")
        assert row["choice"] == max(row["priors"], key=row["priors"].get)
    shown = cli("replay", maze.folder, "--condition", "priming", "--step", 3).out
    assert all(part in shown for part in ("priming, seed 7000: test episode 0, step 3", "@", "priors", "f1d1"))
    assert "there are 0 to 199" in cli("replay", maze.folder, "--episode", 200).err


def test_watching_shows_the_course_and_the_priors(cli):
    words = ["seeds=1", "world.sections=1", "budget.train=1", "budget.test=1", "--only", "agent", "--watch"]
    status, shown, _ = cli("run", "minecraft-maze", *words)
    assert status == 0
    assert all(part in shown for part in ("train episode 0, step 0", "test episode 0, step 5", "@", "priors", "Report"))


def test_tool_regret_matches_the_papers_selectors(tmp_path):
    result = cogagent.run("minecraft-tools", SEED, out=tmp_path, workers=1)
    regret = means(result, "regret")
    assert regret.pop("agent") <= 11
    # Sample-average means of 2,000 runs of an independent script.
    assert regret == pytest.approx({"egreedy": 129, "egreedy-primed": 84, "softmax": 67, "softmax-primed": 28}, rel=0.1)
    bars = next(line for line in result.episodes if line["condition"] == "agent")
    assert (bars["block"], bars["actions"]) == ("bars", ["pickaxe"] * 50)
    assert {"reward-and-regret", "first-tries"} <= figures(result)
    assert "0.58 *" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_bandit_settles_on_the_fastest_tool_from_noisy_times(tmp_path):
    overrides = SEED | {"seeds": 10, "world.reward": "time"}
    result = cogagent.run("minecraft-tools", overrides, only="agent,softmax-primed", out=tmp_path, workers=1)
    assert all(Counter(line["actions"]).most_common(1)[0][0] in line["best"] for line in result.episodes)
    assert means(result, "regret")["agent"] < means(result, "regret")["softmax-primed"] / 2


def test_the_wiki_and_experience_together_beat_each_alone(data, tmp_path):
    result = cogagent.run("minecraft-tools-all", SEED | {"seeds": 6, "world.tries": 5}, out=tmp_path, workers=1)
    regret = means(result, "regret")
    assert regret["agent"] < regret["wiki"] < regret["experience"] < regret["frequency"] < regret["unprimed"]
    assert regret["agent"] <= 70
    assert len({line["block"] for line in result.episodes}) == 479


def test_the_agent_halves_the_hoeffding_trees_error(tmp_path):
    result = cogagent.run("maze-incremental", SEED | {"seeds": 1, "study.folds": 3}, out=tmp_path, workers=1)
    error = means(result, "error")
    assert error["agent"] <= error["hoeffding"] / 2
    assert np.sum(result.table("errors")[0]["confusion"], axis=1).tolist() == [300] * 5
    assert {"incremental", "confusion"} <= figures(result)


def test_the_agent_bears_noise_better_than_the_tree(tmp_path):
    result = cogagent.run("maze-noise", SEED | {"seeds": 3, "study.rates": []}, out=tmp_path, workers=1)
    for metric in ("error_noisy_test", "error_noisy_train"):
        assert means(result, "error_clean")["agent"] < means(result, metric)["agent"] < means(result, metric)["tree"]
    assert {"noise", "confusion-noisy-test", "confusion-noisy-train"} <= figures(result)


def test_a_mutation_redraws_a_feature_within_its_position():
    views = np.tile(np.arange(24) * 4, (2000, 1))
    mutated = mutate(views, 0.2, np.random.default_rng(0))
    assert (mutated // 4 == views // 4).all()
    assert (mutated != views).mean() == pytest.approx(0.2 * 3 / 4, abs=0.005)
