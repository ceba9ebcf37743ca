"""The ratings here are made up, to test the arithmetic."""

import csv
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright
from scipy import stats

from cogagent.errors import InputError
from cogagent.quests import make_quests
from cogagent.quests.study.analysis import analyse
from cogagent.quests.study.games import Entry
from cogagent.quests.study.server import Study, application
from cogagent.quests.study.store import QUESTIONS, assign

MARKUP = "</pre><script>document.title='run'</script><img src=x>"


@pytest.fixture(scope="module")
def quests(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quests")
    return [make_quests(folder, ingredients=2, rooms=rooms, corpus="starter")[0] for rooms in (1, 5)]


@pytest.fixture
def study(quests, tmp_path):
    return Study(tmp_path / "study", [quests[0].story.parent])


@contextmanager
def serving(folder, *words):
    """The server's address. At the end it is killed, with no chance to tidy up."""
    command = [sys.executable, "-m", "cogagent", "quest", "study", "--port", "0", *words]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(line for line in server.stdout if line.startswith("Serving")).split()[2]
        finally:
            server.kill()


def test_a_participant_in_chromium_across_a_restart(quests, tmp_path, cli):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)

        def send(*commands):
            for command in commands:
                page.get_by_label("Command").fill(command)
                with page.expect_navigation():
                    page.keyboard.press("Enter")

        def press(button):
            with page.expect_navigation():
                page.get_by_role("button", name=button).click()

        def rate(*points):
            for name, point in zip(QUESTIONS, points, strict=True):
                page.check(f"input[name={name}][value='{point}']")
            press("Save my answers")

        with serving(tmp_path, quests[0].story.parent) as address:
            assert address.startswith("http://127.0.0.1:")
            page.goto(address)
            press("Start")
            before = sorted(tmp_path.rglob("*"))
            send(MARKUP, "save", "written", "script", "\\w written", "look. save")
            expect(page.get_by_role("log")).to_contain_text(MARKUP)
            assert (page.title(), page.locator("img, script").count()) == ("Text game study", 0)
            assert sorted(tmp_path.rglob("*")) == before
            press("Skip the practice")
            send(*quests[0].walkthrough)
            press("Continue")
            rate(7, 1, 2, 3)
            send(*quests[1].walkthrough[:-1])
        with serving(tmp_path) as address:
            page.goto(address)
            send(quests[1].walkthrough[-1])
            expect(page.get_by_role("log")).to_contain_text("*** The End ***")
            press("Continue")
            rate(4, 5, 6, 7)
            expect(page.get_by_role("heading")).to_have_text("Thank you")
    assert cli("quest", "study", "--analyse").status == 0
    rows = list(csv.DictReader((tmp_path / "study" / "ratings.csv").read_text().splitlines()))
    assert [[row[key] for key in ("rooms", "won", *QUESTIONS)] for row in rows] == [list("117123"), list("514567")]
    assert "No test yet" in (tmp_path / "study" / "analysis.html").read_text("utf-8")


def test_only_whole_ratings_of_a_played_game_are_kept_and_only_once(study):
    client = application(study).test_client()

    def post(action, stage, **more):
        return client.post("/", data={"action": action, "stage": stage, **more}).status_code

    ratings = dict.fromkeys(QUESTIONS, 3)
    for action, stage in (
        ("rate", 1),
        ("start", 0),
        ("rate", 1),
        ("leave", 0),
        ("leave", 0),
        ("rate", 1),
        ("leave", 1),
    ):
        post(action, stage, **ratings)
    assert [post("rate", 1, **ratings | {"value": wrong}) for wrong in (0, 8, "", "3.5")] == [400] * 4
    assert study.store.ratings() == []
    post("rate", 1, **ratings)
    post("rate", 1, **ratings | {"value": 7})
    assert [(row["stage"], row["won"], row["value"]) for row in study.store.ratings()] == [(1, 0, 3)]


def test_other_sites_and_large_requests_are_refused(study):
    client = application(study).test_client()
    assert client.get("/", headers={"Host": "study.example"}).status_code == 403
    assert client.post("/", data={"action": "start"}, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert client.post("/", data={"command": "x" * 100_000}).status_code == 413
    assert application(study, local=False).test_client().get("/", headers={"Host": "study.example"}).status_code == 200


def test_a_study_keeps_its_quests(study, quests, tmp_path):
    (other,) = make_quests(tmp_path / "other", seed=9, corpus="starter")
    with pytest.raises(InputError, match="a study of other quests"):
        Study(study.folder, [other.story, quests[0].story])
    with pytest.raises(InputError, match="at least two quests"):
        Study(tmp_path / "new", [other.story])


def test_assignment_is_balanced_over_conditions():
    designs = ("a", "a", "a", "b", "c")
    games = [Entry(f"{design}{rooms}{n}", design, rooms) for n, design in enumerate(designs) for rooms in (1, 5)]
    given = Counter()
    for _ in range(18):
        first, second = assign(games, given)
        assert (first[1], second[1]) == ("1", "5")
        given.update([first, second])
    assert given == {game.name: 2 if game.design == "a" else 6 for game in games}
    assert len(set(assign(games[::2], {}))) == 2


def test_anova_and_tukey_agree_with_their_formulas():
    rng = np.random.default_rng(0)
    samples = [rng.integers(low, low + 4, size) for low, size in ((1, 9), (2, 12), (4, 7))]
    rows = [{"design": d, "rooms": 1, "value": int(v)} for d, each in zip("abc", samples, strict=True) for v in each]
    found = analyse([*rows, {"design": "alone", "rooms": 5, "value": 7}], "value")
    within = sum(((each - each.mean()) ** 2).sum() for each in samples) / 25
    between = sum(len(each) * (each.mean() - np.concatenate(samples).mean()) ** 2 for each in samples) / 2
    assert found.anova == pytest.approx((between / within, 2, 25, stats.f.sf(between / within, 2, 25)))
    difference = samples[0].mean() - samples[1].mean()
    p = stats.studentized_range.sf(abs(difference) / np.sqrt(within / 2 * (1 / 9 + 1 / 12)), 3, 25)
    assert found.pairs[0] == (("a", 1), ("b", 1), pytest.approx(difference), pytest.approx(p))
    assert found.groups["c", 1] == pytest.approx((7, samples[2].mean(), samples[2].std(ddof=1)))
    assert analyse([row | {"value": 4} for row in rows], "value").anova is None


def test_the_analysis_has_a_plot_and_the_tests_for_each_measure(study, cli):
    assert "nobody has rated" in cli("quest", "study", "--analyse").err
    for noise in (0, 1, 2):
        token = study.store.enrol()
        for point in (0, 1, 5):
            study.store.update(study.store.current(token), won=1, closed=1, **dict.fromkeys(QUESTIONS, point + noise))
    assert cli("quest", "study", "--analyse").status == 0
    page = (study.folder / "analysis.html").read_text("utf-8")
    assert page.count("F(1, 4) = 24.000") == page.count("<img") == page.count("-4.00") == 4
    study.store.update({"participant": 1, "stage": 1}, won=0)
    assert cli("quest", "study", "--analyse", "--won-only").status == 0
    assert (study.folder / "analysis.html").read_text("utf-8").count("F(1, 3) =") == 4
