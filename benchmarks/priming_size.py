"""The associative memory's size with a million symbols and ten million pairs, and the time of ``prime`` as it grows."""

import resource
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from timing import megabytes, print_table, race, sized

from cogagent.memory import AssociativeMemory
from cogagent.memory.warm import warm_up

LINKS_A_CUE = 10
HUBS = 24
CHUNK = 5000
QUERIES = sized(20_000, 1000)
FEW, MANY = 10_000, sized(1_000_000, 20_000)


def peak_megabytes():
    return megabytes(resource.getrusage(resource.RUSAGE_SELF))


def build(symbols):
    """Every symbol links to ten others at random. In a relation of their own, 24 cues link to a tenth of them all."""
    memory, rng = AssociativeMemory(), np.random.default_rng(0)
    for start in range(0, symbols, CHUNK):
        items = [[f"s{number}" for number in row] for row in rng.integers(symbols, size=(CHUNK, LINKS_A_CUE)).tolist()]
        cues = [[f"s{start + line}"] for line in range(CHUNK) for _ in range(LINKS_A_CUE)]
        memory.observe_batch([[item] for row in items for item in row], cues)
    return memory


def add_hubs(memory, symbols):
    hubs = [f"s{number}" for number in range(HUBS)]
    memory.observe_batch([[f"s{number}"] for number in range(0, symbols, 10)], [hubs] * (symbols // 10), "hubs")


def prime(memory, queries, relation):
    for cues, among in queries:
        memory.prime(cues, among, relation)


def questions(symbols, cues, hubs):
    """Different ones each time, so that the large memory gets no help from the processor's cache."""
    rng = np.random.default_rng(1)
    return [
        (
            [f"s{number}" for number in (range(cues) if hubs else rng.integers(symbols, size=cues))],
            [f"s{number}" for number in rng.integers(symbols, size=5)],
        )
        for _ in range(QUERIES)
    ]


if __name__ == "__main__":
    warm_up()
    before, started = peak_megabytes(), time.process_time()
    memories = {MANY: build(MANY)}
    rows = [["learning, CPU seconds", time.process_time() - started]]
    rows += [["peak MB of the process", peak_megabytes()], ["of which Python and numba", before]]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "memory.safetensors")
        times = race(
            {"saving": partial(memories[MANY].save, path), "loading": partial(AssociativeMemory.load, path)}, 0
        )
        rows += [
            ["file, MB", path.stat().st_size / 1e6],
            *([f"{name}, CPU seconds", took] for name, took in times.items()),
        ]
    print_table(f"{MANY:,} symbols and {LINKS_A_CUE * MANY:,} pairs", ["", "measured"], rows)
    memories[FEW] = build(FEW)
    for symbols, memory in memories.items():
        add_hubs(memory, symbols)
    rows = []
    for cues, relation in ((1, "default"), (24, "default"), (1, "hubs"), (24, "hubs")):
        asked = {symbols: questions(symbols, cues, relation == "hubs") for symbols in memories}
        times = race({symbols: partial(prime, memories[symbols], asked[symbols], relation) for symbols in memories}, 3)
        small, large = (1e6 * times[symbols] / QUERIES for symbols in (FEW, MANY))
        rows.append(
            [cues, "a tenth of all symbols" if relation == "hubs" else LINKS_A_CUE, small, large, large / small]
        )
    print_table(
        "prime among five items", ["cues", "links of each", f"µs, {FEW:,} symbols", f"µs, {MANY:,}", "ratio"], rows
    )
