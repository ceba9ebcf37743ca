"""The docs' design and theme, mistakes in designs, and playing in the terminal."""

import io
import re
from pathlib import Path

import pytest

from cogagent.errors import InputError
from cogagent.quests import make_design
from cogagent.quests.design_file import read_design

DOCS = Path(__file__).parents[2] / "docs" / "quests"


def example(name):
    text = "".join((DOCS / page).read_text("utf-8") for page in ("quests.md", "themes.md"))
    return re.search(rf"```yaml\n# {name}\n(.*?)```", text, re.DOTALL)[1]


@pytest.fixture(scope="module")
def supper(tmp_path_factory):
    (path := tmp_path_factory.mktemp("design") / "supper.yaml").write_text(example("supper.yaml"))
    return make_design(path.parent, path)


@pytest.fixture
def play(cli, monkeypatch):
    def run(story, commands):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(commands)))
        return cli("quest", "play", story)

    return run


def test_a_design_is_followed(supper):
    assert supper.ingredients == ["steak", "potato", "samphire", "black pepper"]
    for command in ("take steak from old fridge", "take knife from patio table", "cook steak with bbq"):
        assert command in supper.walkthrough
    assert [item.name for item in supper.design.extras] == ["chocolate"]


def test_a_design_as_windows_saves_it_gives_the_same_quest(supper, tmp_path):
    text = (
        example("supper.yaml").replace("- peel the potato", "- Peel  the Potato ").replace("old fridge", "Old Fridge")
    )
    (path := tmp_path / "design.yaml").write_text(text, "utf-8-sig", newline="\r\n")
    assert read_design(path) == supper.design


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("peel the potato", "peel the steak", "could not be won: steak is of the kind 'meat', which cannot be peeled"),
        ("peel the potato", "peel the turnip", "could not be won: 'turnip' is not an ingredient"),
        ("peel the potato", "juggle the potato", "has no action 'juggle'"),
        ("grill the steak", "grill the potato", "potato is boiled already"),
        ("steak: old fridge", "steak: cellar", "could not be won: the 5-room map has no place 'cellar'"),
        ("knife: patio table", "cleaver: patio table", "no tool 'cleaver'"),
        ("kind: leaf vegetable", "kind: weed", "no kind 'weed'"),
        ("rooms: 5", "rooms: 4", "choose 1 or 5"),
        ("extras: [chocolate]", "extras: [steak]", "also an ingredient"),
    ],
)
def test_a_design_that_cannot_be_won_is_refused_with_its_line(tmp_path, old, new, message):
    text = example("supper.yaml")
    line = text[: text.index(old)].count("\n") + 1
    (path := tmp_path / "design.yaml").write_text(text.replace(old, new))
    with pytest.raises(InputError, match=f"design.yaml, line {line}: .*{message}"):
        make_design(tmp_path / "out", path)
    assert not (tmp_path / "out").exists()


def test_a_new_theme_needs_no_code(cli, play, tmp_path):
    (tmp_path / "potions.yaml").write_text(example("potions.yaml"))
    assert cli("quest", "make", "--theme", "potions.yaml", "--ingredients", 3, "--rooms", 2).status == 0
    (page,) = (tmp_path / "quests").glob("*.html")
    walkthrough = page.read_text().rpartition("<pre>")[2].partition("</pre>")[0].split("\n")
    assert walkthrough[-2:] == ["brew potion", "drink potion"]
    assert "*** The End ***" in play("quests", walkthrough).out


def test_playing_in_the_terminal(play, supper, tmp_path):
    typed = ["?", "save", "saved", "script", "\\w file", "é" * 300, "slice", "restart", *supper.walkthrough]
    status, out, _ = play(supper.story, typed)
    assert status == 0
    assert "\nopen pantry\n" in out
    assert "Run-time problem" not in out
    assert out.endswith("Score: {0} of {0}\n".format(supper.metadata["max_score"]))
    assert not list(tmp_path.iterdir())
