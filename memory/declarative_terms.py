"""What a declarative memory answers with, and the parts of an answer that need no history: spreading and consensus."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from cogagent.memory.associative import AssociativeMemory
from cogagent.memory.chunk import Chunk, Value, is_number
from cogagent.memory.declarative_index import ChunkIndex, Matcher
from cogagent.memory.declarative_kernels import Array, spread_by_fan
from cogagent.memory.declarative_settings import DeclarativeParameters

Sources = Mapping[Value, float]
"""Each source of spreading activation, with its weight W_j."""


class Retrieval(NamedTuple):
    """The winner, or None after a failure, with the highest activation and the seconds taken."""

    chunk: Chunk | None
    activation: float
    latency: float


class Terms(NamedTuple):
    """One candidate's activation, and the four terms whose sum it is."""

    chunk: Chunk
    activation: float
    base: float
    spreading: float
    mismatch: float
    noise: float


class Blend(NamedTuple):
    """The blended value, or None after a failure, and each candidate's share in it."""

    value: Value
    activation: float
    latency: float
    probabilities: dict[Chunk, float]


def fan_spreading(index: ChunkIndex, numbers: Array, sources: Sources, parameters: DeclarativeParameters) -> Array:
    """The sum of W_j * (mas - ln fan_j) over the sources that each chunk holds."""
    spreading, mas, floor = np.zeros(len(numbers)), parameters.mas or 0.0, -inf if parameters.nsji else 0.0
    for source, weight in sources.items():
        spread_by_fan(numbers, index.holders(source), float(weight), mas, floor, spreading)
    return spreading


def learned_spreading(memory: AssociativeMemory, relation: str, chunks: Sequence[Chunk], sources: Sources) -> Array:
    """The sum of W_j * S_ji to each value i of a chunk. Sources of one weight prime together, so their pairs count."""
    spreading, symbols = np.zeros(len(chunks)), list(map(list, chunks))
    items = list(dict.fromkeys(symbol for held in symbols for symbol in held))
    by_weight = defaultdict(list)
    for source, weight in sources.items():
        by_weight[weight].append(str(source))
    for weight, cues in by_weight.items():
        primed = memory.prime(cues, items, relation)
        spreading += [weight * sum(primed[symbol] for symbol in held) for held in symbols]
    return spreading


def consensus(matcher: Matcher, slot: str, values: Sequence[Value], shares: Sequence[float]) -> Value:
    """The weighted mean of numbers, or else the value with the least weighted squared dissimilarity to the others."""
    if all(map(is_number, values)):
        return sum(share * value for share, value in zip(shares, values, strict=True))
    votes: dict[Value, float] = defaultdict(float)
    for value, share in zip(values, shares, strict=True):
        votes[value] += share

    def dissent(value: Value) -> float:
        best = matcher.similarity(slot, value, value)
        return sum(share * (best - matcher.similarity(slot, value, other)) ** 2 for other, share in votes.items())

    return min(votes, key=dissent)
