"""The recall and precision of the valid actions that SHA-KG trains on, against the exact mode's.

python benchmarks/recalled_actions.py [GAME ...]

The states are drawn evenly from those that a primed agent asks about in a short run.
"""

import sys
from functools import partial

import numpy as np
from timing import need, print_table, sized

from cogagent.loop import Loop, open_batch
from cogagent.memory import AssociativeMemory
from cogagent.policies.shakg import ShaKG
from cogagent.skills.text import spell
from cogagent.worlds.text.jericho import JerichoWorld
from cogagent.worlds.text.processor import VALID
from cogagent.worlds.text.valid import ValidActions

GAMES = ("detective", "zork1", "pentari", "library")[: sized(None, 1)]
STEPS, STATES = sized((10_000, 40), (320, 4))


def measure(game):
    asked = []

    class Watched(JerichoWorld):
        def valid(self, mode="exact"):
            asked.append((self.turn.state, super().valid(mode)))
            return asked[-1][1]

    with open_batch(partial(Watched, game, patience=50), 32) as worlds:
        lines = list(Loop(worlds, ShaKG(AssociativeMemory(), np.random.default_rng(0)), steps=STEPS))
        emulator = worlds[0].emulator
    exact, totals = ValidActions(emulator), np.zeros(4)
    for place in np.linspace(0, len(asked) - 1, STATES).astype(int):
        state, ours = asked[place]
        rows, wanted = (emulator.probe(state, list(map(spell, each))) for each in (ours, exact.find(state, "exact")))
        valid = rows[rows[:, 0] & VALID != 0]
        totals += len(set(valid[:, 1]) & set(wanted[:, 1])), len(wanted), len(valid), len(rows)
    found, changes, right, listed = totals
    return game, 100 * found / changes, 100 * right / listed, sum(line["probes"] for line in lines) / STEPS


if __name__ == "__main__":
    need("jericho")
    columns = ("game", "recall, %", "precision, %", "probes a step")
    print_table(f"{STATES} states of {STEPS:,} steps", columns, [measure(game) for game in sys.argv[1:] or GAMES])
