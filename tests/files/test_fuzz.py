"""Whatever a parser is given, it reads it or raises our own error, and does not hang. FUZZ=N tries N times as much."""

import json
import os
import shutil
from contextlib import closing
from pathlib import Path, PurePosixPath
from random import Random

import pytest
import yaml

import cogagent
from cogagent.experiments.config import Config
from cogagent.experiments.patching import parse_overrides
from cogagent.experiments.ready import ready_configs
from cogagent.files.yaml_file import read_yaml
from cogagent.memory import AssociativeMemory, DeclarativeMemory, expression, phrases, words
from cogagent.neural.pictures.album import caption_of
from cogagent.quests import names
from cogagent.quests.design_file import read_design
from cogagent.quests.recipes import ingredients, markdown, mentions
from cogagent.quests.recipes.reading import read_recipes
from cogagent.quests.theme import load_theme
from cogagent.worlds.minecraft.expert import advise
from cogagent.worlds.minecraft.live.tasks import Task
from cogagent.worlds.minecraft.malmo import MalmoMaze, MalmoStandIn
from cogagent.worlds.text.compiling import read_game
from tests.files.mutation import mutated_data, mutated_text, no_hang, pumped, refusals

TIMES = int(os.environ.get("FUZZ", "1"))
STORED = Path(__file__).parents[1] / "formats/0.1.0"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name).resolve()


def arithmetic(text):
    term = expression.parse(text)
    expression.evaluate(term, dict.fromkeys(expression.variables(term), 2))


def game_prose(text):
    return phrases.phrases(text), list(phrases.relations(text)), phrases.carried(text), phrases.heading(text)


def trials(text):
    Config({"world": {"kind": "task", "trials": saved("trials.csv", text)}})


PARSERS = {
    "arithmetic": (arithmetic, "max($a + 1.5e2, -$b-c) ^ (2 % $a)"),
    "comparison": (expression.parse_comparison, "$a <= $b + 1"),
    "override": (
        lambda text: Config({"memory": {}}, parse_overrides([text])),
        "memory={keep: ~/x, relations: {a: {al: 2}}}",
    ),
    "table": (trials, 'Title\nword,n,rt\na,1,"1,5"\nb,2,2.5\nc,3,0.5\nSum (all),7,4\n'),
    "cell": (lambda text: trials(f'a,b\n1,2\n3,4\n5,6\n"{text}","{text}"\n'), "1 sum (all) x"),
    "game prose": (game_prose, "Hall, in the (big) house\nOn the table is a lamp. You are carrying:\n  a box\n\nNorth"),
    "markdown": (lambda text: [list(words.sentences(p)) for p in words.paragraphs(text, True)], "It is [dug](a). Yes!"),
    "name": (lambda text: (names.plurals(names.typable(text)), names.prose(text, 600)), "all of the St. Louis & crème"),
    "ingredient": (ingredients.base_ingredients, "2 (8 oz) cans Kraft® cream of mushroom or juice of 1 lemon, beaten"),
    "recipe page": (lambda text: markdown.read_page(text, "n"), 'title: "X"\n# Ingredients\n- ![a](b) [egg](u)\n'),
    "recipes": (lambda text: list(read_recipes(saved("r.json", text))), """[{"ingredients": "['egg', 'salt']"}]"""),
    "instruction": (lambda text: list(mentions.sentences([text])), "Mix (well) the eggs. Bake; eat!"),
    "task": (Task.of, "go to (~5, 64, -3)"),
    "caption": (lambda text: caption_of(PurePosixPath(text[:255])), "pots/IMG_12 redPot2_,_to.jpg"),
}


@pytest.mark.parametrize("name", PARSERS)
def test_mutated_text(name):
    (parse, text), rng = PARSERS[name], Random(name)
    parse(text)
    refusals(parse, (mutated_text(text, rng) for _ in range(100 * TIMES)))
    for _ in range(12 * TIMES):
        with no_hang():
            refusals(parse, [pumped(text, rng, 100_000)])


def as_yaml(data):
    return saved("file.yaml", yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False))


def assert_fuzzed(read, data, count):
    """The data as it is must be read, and some mutants refused, or the reader was not reached."""
    read(data)
    rng = Random(count)
    assert refusals(read, (mutated_data(data, rng) for _ in range(count * TIMES))) > 0


@pytest.mark.parametrize("name", ["actr-paired", "actr-fan-fit", "actr-sticks", "actr-instances", "minecraft-maze"])
def test_mutated_configs_and_models(name):
    assert_fuzzed(lambda data: Config(as_yaml(data)).check(), read_yaml(ready_configs()[name]).data, 60)


def test_mutated_themes_and_designs():
    assert_fuzzed(lambda data: load_theme(as_yaml(data)), read_yaml(STORED / "theme.yaml").data, 150)
    shutil.copy(STORED / "theme.yaml", ".")
    assert_fuzzed(lambda data: read_design(as_yaml(data)), read_yaml(STORED / "design.yaml").data, 100)


def test_mutated_textworld_games(data):
    game = json.loads(min((data / "twc/easy/train").glob("*.json")).read_bytes())
    assert_fuzzed(lambda data: read_game(saved("game.json", json.dumps(data))), game, 20)


def test_mutated_memories():
    stored = json.loads((STORED / "declarative.json").read_bytes())
    assert_fuzzed(lambda data: DeclarativeMemory.load(saved("m.json", json.dumps(data))).retrieve(time=99), stored, 200)
    whole = (STORED / "memory.safetensors").read_bytes()
    end = 8 + int.from_bytes(whole[:8], "little")

    def load(header):
        text = json.dumps(header).encode()
        Path("m").write_bytes(len(text).to_bytes(8, "little") + text + whole[end:])
        AssociativeMemory.load("m")

    assert_fuzzed(load, json.loads(whole[8:end]), 100)


@pytest.mark.parametrize("file", ["summary.json", ".run.json", "cells/default/0/done.json"])
def test_mutated_run_folders(file, monkeypatch):
    monkeypatch.setattr("cogagent.reports.builder.write_report", id)
    shutil.copytree(STORED / "run", "run")

    def use(data):
        saved(f"run/{file}", json.dumps(data))
        assert cogagent.Result("run").metrics is not None
        cogagent.run("run/config.yaml", out="run", resume=True, workers=1, progress=False)

    assert_fuzzed(use, json.loads((STORED / "run" / file).read_bytes()), 15)


def test_mutated_observations_from_malmo(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    rng, observe = Random(0), MalmoStandIn.observe

    def play(number):
        def faulty(server):
            seen = json.loads(observe(server) or "{}")
            return json.dumps(mutated_data(seen, rng) if number and seen and rng.random() < 0.2 else seen).encode()

        monkeypatch.setattr(MalmoStandIn, "observe", faulty)
        with MalmoStandIn(lag=1) as server, closing(MalmoMaze(*server.address, sections=1)) as world:
            world.reset(0)
            world.step(advise(world.player.view))

    play(0)
    assert refusals(play, range(1, 15 * TIMES)) > 0
