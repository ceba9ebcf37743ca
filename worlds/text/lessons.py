"""Teaches a memory which commands tend to be valid, by wandering through a game."""

from itertools import compress
from pathlib import Path

import numpy as np

from cogagent.memory import AssociativeMemory
from cogagent.skills.text import spell
from cogagent.worlds.text.emulator import open_story
from cogagent.worlds.text.processor import VALID
from cogagent.worlds.text.valid import ValidActions

STATES = 30
TRIES = 10
STRIDE = 12
WALKS = ("north", "south", "east", "west", "ne", "nw", "se", "sw", "up", "down", "enter", "exit", "take all")


def learn_valid_actions(story: Path, memory: AssociativeMemory, states: int = STATES, seed: int = 0) -> None:
    """Find the exact valid actions of so many different states.

    From each, take one of them and walk on at random. A walk that leads to nothing new starts again from another.
    """
    emulator, rng = open_story(story), np.random.default_rng(seed)
    finder, state = ValidActions(emulator, memory), emulator.start(1).state
    seen: dict[int, bytes] = {}
    for _ in range(TRIES * states):
        if (world := emulator.survey(state)[1]) in seen:
            state = list(seen.values())[rng.integers(len(seen))]
        seen.setdefault(world, state)
        options = list(map(spell, finder.find(state, "exact")))
        if len(seen) == states:
            return
        for _ in range(1 + rng.integers(STRIDE)):
            turn = emulator.step(state, rng.choice(options or ["wait", "no"]))
            state = state if turn.over else turn.state
            options = list(compress(WALKS, emulator.probe(state, WALKS)[:, 0] & VALID))
