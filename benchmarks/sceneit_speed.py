"""The CPU time of a step of SceneIT with each kind of picture, and of retrieval and drawing alone.

Every agent trains on the same five hard games in turn, after a round that fills its caches. It needs `cogagent data twc
mulberry` and `cogagent pictures train`.
"""

import argparse
import time

import numpy as np
from timing import need, print_table, race, sized

from cogagent import data
from cogagent.loop import Loop
from cogagent.memory import AssociativeMemory
from cogagent.neural.pictures import sources
from cogagent.neural.pictures.retrieval import Retriever
from cogagent.policies.sceneit import SceneIT
from cogagent.worlds.text.commonsense import Tidying

FROZEN = {"text": None, "retrieved": {"source": "retrieved"}, "imagined": {"source": "imagined"}}
TUNED = {f"{source}-tuned": {"source": source, "tuned": True} for source in ("retrieved", "imagined")}


class Timed(Tidying):
    """Counts the time that the game takes."""

    seconds = 0.0

    def step(self, skill):
        return self._timed(super().step, skill)

    def describe(self):
        return self._timed(super().describe)

    def _timed(self, call, *args):
        started = time.process_time()
        result = call(*args)
        self.seconds += time.process_time() - started
        return result


def steps(conditions, rounds):
    """Each round is a new agent with one seed, so it repeats the first and finds its pictures cached."""
    world, best = Timed("hard"), {}
    for _ in range(rounds + 1):
        for name, pictures in conditions.items():
            agent = SceneIT(AssociativeMemory(), np.random.default_rng(0), pictures)
            if agent.eye:
                agent.eye.open()
            world.seconds, started = 0.0, time.process_time()
            count = sum(line["steps"] for line in Loop([world], agent, episodes=sized(5, 1), seed=0))
            whole = time.process_time() - started
            own = (1e3 * whole / count, 1e3 * (whole - world.seconds) / count)
            best[name] = min(best.get(name, own), own)
    rows = [[name, whole, whole / best["text"][0], own, own / best["text"][1]] for name, (whole, own) in best.items()]
    print_table("A step of training", ("pictures", "ms", "× text", "ms without the game", "× text"), rows)


def pictures():
    retriever = Retriever(data.find("mulberry"))
    phrases = retriever.album.captions[:: sized(7, 70)]
    imagination = sources.imagined(sources.Pictures(source="imagined"), "auto").imagination
    contestants = {
        "open Mulberry from the cache": lambda: Retriever(data.find("mulberry")),
        f"open it and match {len(phrases)} phrases": lambda: Retriever(data.find("mulberry")).find(phrases),
        "draw 64 pictures": lambda: imagination.draw(phrases[:64]),
    }
    print_table("Pictures", ("task", "ms"), [[name, 1e3 * each] for name, each in race(contestants, 2).items()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuned", action="store_true", help="time the tuned conditions too")
    parser.add_argument("--rounds", type=int, default=sized(3, 1))
    args = parser.parse_args()
    need("twc", "mulberry", "generator")
    steps(FROZEN | (TUNED if args.tuned else {}), args.rounds)
    pictures()
