"""What a batch of 32 games costs the policy's own process, with the games in it or in worker processes."""

import sys
import time
from contextlib import nullcontext
from functools import partial

import numpy as np
import psutil
from timing import need, print_table, sized

from cogagent.loop import Decision, Loop, Policy, ask_all, open_batch
from cogagent.skills import Skill
from cogagent.worlds.text.jericho import JerichoWorld

WORLDS, STEPS = 32, sized(6400, 128)


class Wanderer(Policy):
    """Asks what SHA-KG asks at each step, and takes any valid action."""

    def __init__(self):
        self.rng = np.random.default_rng(0)

    def privileges(self, learning):
        return ("describe", "valid")

    def act(self, contexts):
        offers = [valid or (Skill("wait"),) for _, valid in ask_all(contexts, ("describe",), ("valid", "recalled"))]
        return [Decision(offer[self.rng.integers(len(offer))]) for offer in offers]


def row(name, batch):
    with batch as worlds:
        family = [psutil.Process(), *{psutil.Process(w.process.pid) for w in worlds if hasattr(w, "process")}]
        before, started = [sum(each.cpu_times()[:2]) for each in family], time.monotonic()
        list(Loop(worlds, Wanderer(), steps=STEPS))
        spent = [sum(each.cpu_times()[:2]) - then for each, then in zip(family, before, strict=True)]
        megabytes = sum(each.memory_info().rss for each in family[1:]) >> 20
        each_step = [1000 * seconds / STEPS for seconds in (spent[0], sum(spent), time.monotonic() - started)]
        return [name, *each_step, megabytes]


def main(game="zork1"):
    make = partial(JerichoWorld, game)
    rows = [row("in this process", open_batch(make, WORLDS)), row("3 workers", open_batch(make, WORLDS, 3))]
    rows.append(row("in this process, sharing nothing", nullcontext([make() for _ in range(WORLDS)])))
    columns = ["games", "own CPU", "all CPU", "clock", "workers' MB"]
    print_table(f"Milliseconds a step: {STEPS:,} random valid steps of {game}", columns, rows)


if __name__ == "__main__":
    need("jericho")
    main(*sys.argv[1:])
