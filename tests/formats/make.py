"""Writes a small file of each stored format: `python -m tests.formats.make tests/formats/VERSION`.

A release whose formats differ adds a folder. Those of earlier releases are never made again.
"""

import json
import lzma
import shutil
import sys
from contextlib import chdir, suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

import cogagent
from cogagent.errors import InputError
from cogagent.experiments.cell import CHECKPOINT, Cell
from cogagent.memory import AssociativeMemory, DeclarativeMemory
from cogagent.neural.pictures import imagination
from cogagent.neural.pictures import lessons as picture_lessons
from cogagent.neural.policy import POLICY
from cogagent.quests import make_design
from cogagent.quests.recipes import fitting, lstm, writer
from cogagent.quests.recipes.examples import lessons
from cogagent.quests.recipes.mentions import Foods
from cogagent.quests.recipes.reading import Written
from cogagent.quests.study.games import entries_of
from cogagent.quests.study.store import QUESTIONS, Store
from cogagent.worlds.minecraft.live.diary import Diary, Footing
from cogagent.worlds.minecraft.live.tasks import TaskResult
from tests.formats import props

PACKED_FROM = 6000
"""A file of more bytes is kept as NAME.xz."""
THEME = """\
version: 1
name: tea
goal: {objective: Brew the tea and drink it., book: note, product: tea, make: brew, finish: drink}
rooms:
  hut: {containers: [tin], supporters: [shelf]}
things: {note: shelf, mortar: shelf}
otherwise: herb
kinds:
  herb: {places: [tin], usual: [grind], names: [mint, sage]}
actions:
  grind: {tool: mortar, state: ground, on: [herb]}
recipes:
  calm: [mint, sage]
"""
DESIGN = """\
version: 1
title: Mint tea
theme: theme.yaml
ingredients: {mint: tin, sage: shelf}
steps: [grind the mint]
"""
TOOLS = {"kind": "minecraft-tools", "blocks": ["sand", "stone", "oak_log"], "tries": 4}


def memories():
    memory = AssociativeMemory(mas=2)
    memory.observe(["shovel"], ["sand", "crème fraîche"], "tool")
    memory.configure("subgoal", rule="error", pairs=True)
    memory.observe(["bridge"], ["f1d1L", "f1A"], "subgoal")
    memory.save("memory.safetensors")
    declarative = DeclarativeMemory(bll=0.5, ol=False, rt=-5, seed=0)
    for word, time in (("fern", 0), ("harp", 1), ("fern", 6)):
        declarative.add({"word": word, "letters": 4}, time)
    declarative.retrieve({"word": "fern"}, 9)
    declarative.save("declarative.json")


def runs():
    cogagent.run({"world": TOOLS, "policy": {"kind": "bandit", "relation": "tool"}}, out="run")
    cupboard = {"world": "formats-cupboard", "budget": {"train": 3}}
    conditions = {
        "bandit": {"world": TOOLS, "policy": {"kind": "bandit", "relation": "tool"}},
        "primed": {"world": {"kind": "minecraft-maze", "sections": 1}, "policy": "primed", "budget": {"train": 3}},
        "talker": cupboard | {"policy": "formats-talker"},
        **{kind: cupboard | {"policy": {"kind": kind, **settings}} for kind, settings in props.NETWORKS.items()},
    }
    checkpoint, run = Cell.checkpoint, Cell.run

    def stop(cell, state):
        checkpoint(cell, state)
        raise KeyboardInterrupt

    def until_stopped(cell):
        with suppress(KeyboardInterrupt):
            run(cell)

    props.Talker.answers = iter(["sing"] * 5)
    with patch.multiple(Cell, checkpoint=stop, run=until_stopped), suppress(InputError):
        config = {"loop": {"checkpoint_seconds": 0}, "trace": "none", "conditions": conditions}
        cogagent.run(config, out="stopped", workers=1)
    for stamp in Path().glob("*/.run.json"):  # It names this machine's source files.
        stamp.write_text(json.dumps(json.loads(stamp.read_text()) | {"code": {}}))
    diary, result = Diary(Path("tasks.jsonl")), TaskResult("go to 3 4", True, None, "arrived", (3, 64, 4), 1.5)
    diary.note(7, Footing((0, 64, 0), {}))
    diary.note(7, Footing((3, 64, 4), {"oak_log": 2}), result)
    diary.note(7, Footing((3, 64, 4), {"oak_log": 2}))


def networks():
    for kind in props.NETWORKS:
        props.play(policy := props.network_policy(kind))
        policy.save(Path(f"policy-{kind}.safetensors"))
    imagination.Imagination(32, props.Meanings()).save("generator.safetensors")
    cpu, corpus = torch.device("cpu"), props.corpus()
    with patch.object(fitting, "CHECKPOINT_SECONDS", -1):
        lstm.train_lstm(corpus, 1, cpu, fitting.Job(Path("ingredients.safetensors"), props.STAMP, print))
    props.save_gpt2("gpt2")
    taught = list(lessons([Written("Supper", props.FOODS[:2], ["Fry the onion."])], Foods.of(corpus)))
    writer.train_writer(taught, "gpt2", 1, cpu, fitting.Job(Path("instructions.safetensors"), props.STAMP, print))
    for path in Path().glob("policy-*"):
        untrain(POLICY, path)
    for kind in props.NETWORKS:
        untrain(CHECKPOINT, f"stopped/cells/{kind}/0/checkpoint.safetensors", ("policy/weights/", "policy/exp_avg"))
    untrain(imagination._STORED, "generator.safetensors")
    untrain(lstm.LSTM, "ingredients.safetensors")
    untrain(fitting.CHECKPOINT, "ingredients.checkpoint")
    untrain(writer.WRITER, "instructions.safetensors")


def unfinished_generator():
    """Stopped after the one batch of each of its three stages."""
    stop = patch.object(imagination.Imagination, "save", side_effect=KeyboardInterrupt)
    with patch.object(picture_lessons, "CHECKPOINT_SECONDS", 0), stop, suppress(KeyboardInterrupt):
        imagination.Imagination.learn(props.album(), 3, 0, props.Meanings(), "cpu", Path("unfinished"))
    untrain(picture_lessons.CHECKPOINT, "unfinished.checkpoint")


def untrain(stored, name, starts=""):
    """Put a short cycle in place of the weights, so that a network of a fixed width packs into a few kilobytes."""
    entries = stored.load(Path(name))
    for key, array in entries.items():
        if isinstance(array, np.ndarray) and array.dtype.kind == "f" and key.startswith(starts) and key != "probe":
            cycle = np.arange(1, 14) / 128 if array.min(initial=0) >= 0 else np.arange(-6, 7) / 128
            entries[key] = np.resize(cycle, array.shape).astype(array.dtype)
    stored.save(Path(name), entries)


def quests():
    Path("theme.yaml").write_text(THEME)
    Path("design.yaml").write_text(DESIGN)
    made = [make_design("quests", "design.yaml", seed=seed) for seed in (0, 1)]
    shutil.copy(made[0].story.with_suffix(".json"), "quest.json")
    store = Store(Path())
    store.create(list(entries_of([quest.story for quest in made])))
    with patch("secrets.token_urlsafe", lambda size: "first"):
        token = store.enrol()
    store.update(store.current(token), closed=1)
    store.add_turn(play := store.current(token), "look", "A hut.")
    store.update(play, won=1, score=3, max_score=3, closed=1, **dict.fromkeys(QUESTIONS, 5))


def tidy():
    made_again = ["gpt2", "quests", "run/figures", "run/tables", "run/report.html", "*/.lock"]
    made_again += [f"stopped/cells/*/0/{name}" for name in ("tensorboard", "progress", "policy.*", "memory.*")]
    for path in [path for pattern in made_again for path in Path().glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    for path in [path for path in Path().rglob("*") if path.is_file() and path.stat().st_size > PACKED_FROM]:
        path.with_name(f"{path.name}.xz").write_bytes(lzma.compress(path.read_bytes()))
        path.unlink()


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    with chdir(sys.argv[1]):
        for step in (memories, runs, networks, unfinished_generator, quests, tidy):
            step()
