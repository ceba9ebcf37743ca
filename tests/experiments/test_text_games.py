import csv
import shutil
from statistics import fmean

import pytest
from jericho import FrotzEnv

import cogagent
from cogagent.errors import InputError
from cogagent.experiments import published, text_scores
from cogagent.experiments.config import Config
from cogagent.reports.game_map import lay_out

ODD_NAME = "my_<b>&game"


@pytest.fixture(scope="module")
def suite(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    shutil.copy(data / "jericho" / "zork1.z5", folder / f"{ODD_NAME}.z5")
    games = ["detective", str(folder / f"{ODD_NAME}.z5")]
    overrides = {"world.game": games, "budget.steps": 6000, "budget.test": 3, "policy.repeats": 20}
    return cogagent.run("jericho-suite", overrides, out=folder / "run", workers=1, progress=False)


def test_transcripts_replay_in_plain_jericho(suite, data):
    for line in [*suite.episodes[::20], *(line for line in suite.episodes if line["phase"] == "test")]:
        env = FrotzEnv(str(data / "jericho" / f"{line['game']}.z5"), line["game_seed"])
        env.reset()
        valid = 0
        for action in line["actions"]:
            _, reward, done, _ = env.step(action)
            valid += env._world_changed() or reward != 0 or done
        assert env.get_score() == line["score"]
        assert valid == line["valid_steps"] <= 100


def test_metrics_follow_the_protocol(suite):
    expected = []
    for game, most in (("detective", 360), ("zork1", 350)):
        trained, tested = (
            [line for line in suite.episodes if (line["game"], line["phase"]) == (game, phase)]
            for phase in ("train", "test")
        )
        assert sum(line["steps"] for line in trained) == 6000
        assert len({line["game_seed"] for line in tested} - {line["game_seed"] for line in trained}) == 3
        last = [line["score"] for line in trained if not line.get("cut")][-100:]
        assert last[-10:] == [max(last)] * 10
        expected.append((fmean(last) / most, fmean(line["score"] for line in tested) / most))
    metrics = suite.summary["conditions"]["agent"]
    found = metrics["normalised"]["mean"], metrics["normalised_new_seeds"]["mean"]
    assert found == pytest.approx([fmean(column) for column in zip(*expected, strict=True)])
    assert found[1] > 0.4


def test_the_table_has_published_scores_and_advantages_in_every_form(suite):
    with (suite.folder / "scores.csv").open() as file:
        rows = {row["game"]: row for row in csv.DictReader(file)}
    assert [float(rows[game]["SHA-KG"]) for game in ("detective", ODD_NAME)] == [308, 34.5]
    assert float(rows["mean normalised"]["SHA-KG"]) == pytest.approx((308 / 360 + 34.5 / 350) / 2, abs=1e-6)
    latex, page = ((suite.folder / name).read_text() for name in ("scores-agent.tex", "report.html"))
    assert all("repeating its best way" in text for text in (rows["advantages"]["score"], latex, page))
    assert r"my\_\textless{}b\textgreater{}\&game & 10.3" in latex
    assert "my_&lt;b&gt;&amp;game: test episode 0" in page and "<b>&game" not in page
    assert "primed: " in page and "Chief" in (suite.folder / "figures" / "map-detective.svg").read_text()


def test_the_suite_is_sha_kgs_and_its_mean_is_the_published_one(data):
    (condition,) = Config("jericho-suite").conditions
    games = {path.stem: FrotzEnv(str(path)).get_max_score() for path in condition.world.settings["game"]}
    assert list(games) == list(published.SCORES)
    rows = text_scores.table([{"game": game, "known_as": game, "max_score": most} for game, most in games.items()])
    assert round(rows[-1]["SHA-KG"], 3) == 0.194


def test_one_game_has_three_conditions_and_a_memory_that_another_game_loads(data, tmp_path):
    short = {"world.game": "detective", "budget.steps": 150, "budget.test": 1, "world.valid_steps": 10}
    first = cogagent.run("jericho", short, out=tmp_path / "first", workers=1, progress=False)
    assert list(first.summary["conditions"]) == ["agent", "unprimed", "random"]
    carried = short | {"world.game": "zork1", "memory.load": str(first.folder / "memory.safetensors")}
    second = cogagent.run("jericho", carried, only="agent", out=tmp_path / "second", workers=1, progress=False)
    assert max(second.table("trace")[0]["priors"].values()) > 1 == max(first.table("trace")[0]["priors"].values())


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"world.game": ["zork1", "zork1"]}, "listed twice"),
        ({"world.game": ["zork1", "zrok3"]}, "did you mean 'zork3'"),
        ({"world.game": []}, "at least 1"),
        ({"memory.keep": "kept.safetensors"}, "several games cannot keep"),
        ({"study.kind": "episodes"}, "needs study"),
    ],
)
def test_mistakes_in_a_suite(data, overrides, message):
    with pytest.raises(InputError, match=message):
        Config("jericho-suite", overrides).check()


def test_a_curve_has_each_new_best_and_ends_at_the_score():
    scores = [0] * 1000 + [7] + [1] * 999
    rows = list(text_scores.curve([{"phase": "train", "score": score, "steps": 2, "probes": 3} for score in scores]))
    assert next(row["steps"] for row in rows if row["best"] == 7) == 2002
    assert rows[-1] == {"steps": 4000, "probes": 6000, "score": 1, "best": 7}


def test_the_cost_of_reaching_a_level_is_read_from_the_mean_curve():
    early = [{"steps": 10, "probes": 100, "score": 0.8}, {"steps": 50, "probes": 300, "score": 0.8}]
    late = [{"steps": 5, "probes": 20, "score": 0.1}, {"steps": 30, "probes": 60, "score": 0.4}]
    assert text_scores.cost_to_reach([early, late], "steps", "score", 0.45) == 10
    assert text_scores.cost_to_reach([early, late], "steps", "score", 0.6) == 30
    assert text_scores.cost_to_reach([early, late], "probes", "score", 0.6) == 80
    assert text_scores.cost_to_reach([early, late], "steps", "score", 0.61) is None


def test_rooms_lie_where_their_exits_point_and_never_overlap():
    exits = [("a", "north", "b"), ("b", "east", "c"), ("a", "northeast", "d"), ("x", "up", "y")]
    spots = lay_out([dict(zip(("subject", "relation", "object"), each, strict=True)) for each in exits])
    assert (spots["a"], spots["b"], spots["d"]) == ((0, 0), (0, 1), (1, 1))
    assert len(set(spots.values())) == 6
