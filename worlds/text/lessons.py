"""Teaches a memory which commands tend to be valid, by wandering through a game."""

from pathlib import Path

import numpy as np

from cogagent.memory import AssociativeMemory
from cogagent.skills.text import spell
from cogagent.worlds.text.emulator import open_story
from cogagent.worlds.text.valid import ValidActions

STRIDE = 12
WALKS = ("north", "south", "east", "west", "ne", "nw", "se", "sw", "up", "down", "enter", "exit", "take all")


def learn_valid_actions(story: Path, memory: AssociativeMemory, states: int, seed: int = 0) -> None:
    """Find the exact valid actions of so many states. Between two, take one of them and walk on at random."""
    emulator, rng = open_story(story), np.random.default_rng(seed)
    finder, turn = ValidActions(emulator, memory), emulator.start(1)
    for _ in range(states):
        options = list(map(spell, finder.find(turn.state, "exact")))
        for _ in range(STRIDE):
            following = emulator.step(turn.state, (options or ["wait"])[rng.integers(len(options) or 1)])
            if not following.over and not following.fault:
                turn = following
            options = [walk for walk, row in zip(WALKS, emulator.probe(turn.state, WALKS), strict=True) if row[0]]
