"""Every page's examples work. reader.py says what is done with each kind, and `given` what a page presumes."""

import csv
import io
import lzma
import shutil
import sys
from collections import defaultdict
from pathlib import Path

import gymnasium
import pytest
from gymnasium.envs.registration import EnvSpec

from cogagent import data, registry
from cogagent.errors import InputError
from tests.docs.pages import PAGES, ROOT, tokens
from tests.docs.reader import Reader

QUICK = ("tutorial", "extending", "modelling/tutorial", "neural/explanations", "quests/quests", "quests/themes")
"""These pages' commands are run. The others' take minutes, download, or need a server."""
WITHOUT_DATA = ("tutorial", "extending", "memory", "experiments", "modelling/", "quests/", "live", "malmo")
LEXICAL = "docs/modelling/tutorial.md"
GIVEN = {}


def given(*names):
    """The function makes what these pages' examples take for granted, such as the user's files or an earlier run."""
    return lambda function: GIVEN.update(dict.fromkeys(names, function)) or function


@pytest.fixture
def reader(cli, tmp_path, monkeypatch):
    """One in a scratch folder, with one worker. What it registers, imports or remembers is its own."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setattr(registry, "_registered", defaultdict(dict))
    monkeypatch.setattr(sys, "stdin", io.StringIO("quit\n"))
    monkeypatch.syspath_prepend(tmp_path)
    return Reader(cli)


@pytest.mark.parametrize("page", [page for page in PAGES if page != LEXICAL])
def test_a_pages_examples_work(page, reader, monkeypatch, request):
    name = page.removeprefix("docs/").removesuffix(".md")
    if not name.startswith(WITHOUT_DATA):
        request.getfixturevalue("data")
    reader.quick = name in QUICK
    if name in GIVEN:
        GIVEN[name](reader, monkeypatch)
    reader.read(page)


def test_the_modelling_tutorial_ends_in_a_close_fit(reader):
    reader.quick = True
    reader.read(LEXICAL)
    with Path("fitted/fit.csv").open(encoding="utf-8") as file:
        assert max(abs(float(row["model"]) - float(row["human"])) for row in csv.DictReader(file)) < 0.03
    assert Path("fitted/figures/time.svg").exists()


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", "import cogagent.nothing\n"),
        ("yaml", "world: {kind: minecraft-maze, lanes: 3}\npolicy: random\n"),
        ("sh", "cogagent run minecraft-maze world.lanes=3\n"),
        ("sh", "cogagent run minecraft-maze --only nobody\n"),
        ("sh", "cogagent quest make --colour red\n"),
        ("sh", "cogagent data nothing\n"),
        ("sh", "python benchmarks/nothing.py\n"),
        ("text", "cogagent replay DIR [--colour C]\n"),
        ("output", "never printed\n"),
        ("", "a block of no known kind\n"),
    ],
)
def test_the_reader_notices_a_wrong_example(language, text, reader):
    with pytest.raises((AssertionError, AttributeError, ImportError, InputError)):
        reader.block(language, text)


@given("cluster")
def no_slurm(reader, monkeypatch):
    """The one Python block that is only compiled, since it submits jobs to Slurm."""
    reader.not_run = "SLURMCluster"


@given("examples/README")
def in_the_examples_folders(reader, monkeypatch):
    for folder in filter(Path.is_dir, Path("examples").iterdir()):
        shutil.copytree(folder, ".", dirs_exist_ok=True)
    reader.block("python", Path("curious.py").read_text("utf-8"))
    registry.register("policy", "curious", reader.names["Curious"])


@given("modelling/fitting", "modelling/rules")
def the_tutorials_model(reader, monkeypatch):
    for token in tokens(LEXICAL):
        if token.type == "fence" and token.info == "yaml":
            reader.block("yaml", token.content)
    reader.base, reader.unused = "lexical.yaml", set()
    Path("words.csv").write_text("word\nfern\nharp\n")
    rows = [f"1,1,control,{frequency},600,0.6,1\n" for frequency in ("high", "low", "none")]
    Path("people.csv").write_text("participant,subject,group,frequency,RT_ms,rt,correct\n" + "".join(rows))


@given("modelling/tasks")
def a_model_of_paired_associates(reader, monkeypatch):
    reader.base = {"study": "participants", "policy": "random"}
    Path("pairs.csv").write_text("word,digit\nfern,1\nharp,2\n")


@given("neural/explanations")
def a_short_training(reader, monkeypatch):
    reader.smaller = ["--only", "primed", "budget.steps=64", "loop.worlds=4"]


@given("neural/pictures")
def a_small_album(reader, monkeypatch):
    """Mulberry's generator takes minutes to train, so three shapes stand for it, and training stops at once."""
    from cogagent.neural.pictures import album
    from cogagent.neural.pictures.imagination import Imagination
    from tests.neural.pictures.drawings import things

    folder, learn = things(Path("album"), ["stove", "teapot", "table"]), Imagination.learn
    monkeypatch.setattr("cogagent.data.find", lambda name: folder)
    monkeypatch.setattr(album, "in_cache", lambda *parts: Path("cache", *parts).resolve())
    monkeypatch.setattr(Imagination, "learn", lambda pictures: learn(pictures, steps=1))


@given("neural/sceneit")
def an_album_of_ones_own(reader, monkeypatch):
    reader.base = {"world": "twc"}
    Path("my/photos").mkdir(parents=True)


@given("neural/shakg")
def a_trained_policy(reader, monkeypatch):
    Path("trained").mkdir()


@given("quests/study")
def a_study_with_ratings(reader, monkeypatch):
    Path("study").mkdir()
    Path("study/study.sqlite").write_bytes(lzma.decompress((ROOT / "tests/formats/0.1.0/study.sqlite.xz").read_bytes()))


@given("text/commonsense")
def a_finished_run_of_twc(reader, monkeypatch):
    game = min((data.find("twc") / "easy/train").glob("*.json"))
    reader.succeed("run", "twc", f"world.train={game}", f"world.test={game}", "seeds=1", "--only", "random")


@given("text/valid-actions")
def the_agent_of_the_page_on_agents(reader, monkeypatch):
    reader.block("python", next(token.content for token in tokens("docs/text/agents.md") if token.info == "python"))
    Path("valid.safetensors").touch()


@given("text/worlds")
def a_finished_run_of_jericho(reader, monkeypatch):
    """A name in Gymnasium's registry stands for TALES, which is not installed."""
    monkeypatch.setitem(gymnasium.registry, "tales/YOUR_GAME-v0", EnvSpec("tales/YOUR_GAME-v0", "tales:Game"))
    reader.base = {"policy": "random"}
    reader.succeed("run", "jericho", "world.game=zork1", "budget.steps=50", "budget.test=1", "--only", "agent")
