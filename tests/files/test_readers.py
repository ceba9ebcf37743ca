"""Files that are easily misread."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

import cogagent
from cogagent.errors import InputError
from cogagent.files.table_file import read_table
from cogagent.memory import AssociativeMemory
from cogagent.memory.reading import learn_text
from cogagent.worlds.text.compiling import game_files, read_game
from cogagent.worlds.text.jericho import JerichoWorld
from tests.files.mutation import no_hang

RUN = Path(__file__).parents[1] / "formats/0.1.0/run"


@pytest.fixture
def games(data, tmp_path):
    """Two of TWC's games, as a.json and b.json."""
    (folder := tmp_path / "games").mkdir()
    for name, game in zip("ab", sorted((data / "twc/easy/train").glob("*.json")), strict=False):
        shutil.copyfile(game, folder / f"{name}.json")
    return folder


def test_twc_games_from_windows_read_alike(games):
    clean = read_game(games / "b.json")[1]
    text = json.dumps(json.loads((games / "b.json").read_bytes()), indent=1)
    (games / "b.json").unlink()
    (games / "b.JSON").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    (games / "._a.json").write_bytes(b"\0\5\26\7")
    assert [file.name for file in game_files(games)] == ["a.json", "b.JSON"]
    assert read_game(games / "b.JSON")[1] == clean


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:5000], r"b.json, line \d+: damaged, or not JSON"),
        (lambda text: "", "b.json, line 1: damaged"),
        (lambda text: '{"notes": 1}', "b.json is not a TextWorld game; .*move it out"),
        (lambda text: text.replace('"reward": 1', '"reward": "one"'), "b.json: damaged at quests.0.reward"),
    ],
)
def test_a_damaged_twc_game_is_refused_before_any_is_played(games, spoil, message):
    (games / "b.json").write_text(spoil((games / "b.json").read_text()))
    with pytest.raises(InputError, match=message):
        cogagent.run("twc", {"world.test": games}, out=games / "run")
    assert not (games / "run").exists()


def test_a_folder_of_twc_splits_names_one(games):
    with pytest.raises(InputError, match=r"name a folder in it, such as .*games"):
        game_files(games.parent)


def test_a_story_with_damaged_abbreviations_is_refused(data, tmp_path):
    story = bytearray((data / "jericho/zork1.z5").read_bytes())
    story[25] = 8
    (tmp_path / "game.z5").write_bytes(story)
    with pytest.raises(InputError, match=r"game.z5 cannot be played: its table of abbreviations"):
        JerichoWorld(tmp_path / "game.z5")


def test_packed_pairs_are_pairs_and_never_text(cli):
    Path("pairs.CSV.gz").write_bytes(gzip.compress(b"cue,item,count\nsand,shovel,3\n"))
    cli("memory", "learn", "pairs.CSV.gz", "--out", "memory")
    assert list(AssociativeMemory.load("memory").links()) == [("sand", "shovel", 3)]
    assert "a table is pairs, not text" in cli("check", "minecraft-tools", "memory.read.source=pairs.CSV.gz").err
    Path("empty.txt").touch()
    assert "empty.txt: nothing to learn" in cli("check", "minecraft-tools", "memory.read.source=empty.txt").err


@pytest.mark.parametrize("header", ["Stimulus,,Timing\nword,digit,delay", "word,digit,delay\n(text),(0-9),(s)"])
def test_a_header_of_two_rows_is_no_trial(cli, header):
    Path("t.csv").write_text(f"{header}\nfern,1,0.5\nkite,2,1.5\nharp,3,2\n")
    assert "if the header takes two rows" in cli("check", "actr-paired", "world.trials=t.csv").err


def test_a_long_run_of_digits_is_refused_at_once(tmp_path):
    (tmp_path / "t.csv").write_text(f"a\n{'1' * 130_000}x\n")
    with no_hang(), pytest.raises(InputError, match="not a number"):
        next(read_table(tmp_path / "t.csv", ["a"])).number("a")


def test_a_fit_blames_a_rule_and_not_its_free_parameter(cli):
    error = cli("check", "actr-fan-fit", "policy.rules.yes.if.visual=lost").err
    assert "the override policy.rules.yes.if.visual: rule 'yes': visual has no state" in error


@pytest.mark.parametrize("path", ["~nobody-at-all/memory", "x" * 300])
def test_what_cannot_be_a_path_is_refused(cli, path):
    done = cli("check", "minecraft-maze", f"memory.load={path}")
    assert (done.status, "cannot be a path" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.yaml", "", "config.yaml: damaged"),
        ("summary.json", '{"format": 1, "conditions": []}', "summary.json: damaged at conditions"),
        ("cells/default/0/episodes.jsonl", "\n{}\n", "episodes.jsonl, line 2: damaged .it has no"),
        ("cells/default/0/trace.jsonl", "[]\n", "trace.jsonl, line 1: damaged"),
    ],
)
def test_a_damaged_run_is_refused_by_file(tmp_path, file, content, message):
    (shutil.copytree(RUN, tmp_path / "run") / file).write_text(content)
    with pytest.raises(InputError, match=message):
        cogagent.Result(tmp_path / "run").trace()


def test_a_packed_page_has_the_title_of_a_plain_one(tmp_path):
    (tmp_path / "Red Sand.md.gz").write_bytes(gzip.compress(b"Use a shovel."))
    learn_text(memory := AssociativeMemory(), [tmp_path], titles=True)
    assert set(memory.counts()) == {"red_sand", "red", "sand", "*_sand", "use", "shovel"}
