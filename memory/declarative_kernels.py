"""The activation arithmetic of declarative memory.

``history`` has FIELDS numbers for each chunk. ``references`` has two for each reference: its time, and the place of
the same chunk's reference before it, so that a chunk's references are a linked list from the newest to the oldest.
"""

import math
from typing import Any

import numpy as np
from numba import njit

CREATED, COUNT, FIXED, NEWEST, FIELDS = range(5)
DECAY, KEEP, CONSTANT, NOISE, PERMANENT_NOISE, SEED = range(6)
"""The places in ``settings``. DECAY is NaN without base-level learning, and KEEP is how many references are exact."""
YOUNGEST = 0.05
"""As in Lisp ACT-R, no reference is younger than this many seconds: at age 0 it would be infinitely strong."""

Array = Any
"""A numpy array or an ``array.array``, which is cheaper to append to."""


@njit(cache=True)
def _base_level(chunk: int, history: Array, references: Array, settings: Array, now: float) -> float:
    """ln of the sum of age^-d over the newest references, with Petrov's (2006) integral for the rest."""
    row = chunk * FIELDS
    decay, count = settings[DECAY], history[row + COUNT]
    if not math.isnan(history[row + FIXED]):
        return float(history[row + FIXED])
    if math.isnan(decay):
        return float(settings[CONSTANT])
    kept = int(min(count, settings[KEEP]))
    total, age, place = 0.0, 0.0, int(history[row + NEWEST])
    for _ in range(kept):
        age = max(now - references[place], YOUNGEST)
        total += 1 / math.sqrt(age) if decay == 0.5 else age**-decay
        place = int(references[place + 1])
    if count > kept:
        life = max(now - history[row + CREATED], YOUNGEST)
        if life - age > 1e-9:
            total += (count - kept) * (life ** (1 - decay) - age ** (1 - decay)) / ((1 - decay) * (life - age))
        else:
            total += (count - kept) * life**-decay
    return float(settings[CONSTANT] + math.log(total))


@njit(cache=True)
def _mix(state: np.uint64) -> np.uint64:
    """One step of SplitMix64."""
    state += np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@njit(cache=True)
def _logistic(seed: float, draw: int, chunk: int) -> float:
    bits = _mix(_mix(_mix(np.uint64(seed)) + np.uint64(draw)) + np.uint64(chunk))
    uniform = (float(bits >> np.uint64(12)) + 0.5) / 2.0**52
    return math.log(uniform / (1 - uniform))


@njit(cache=True)
def _noise(chunk: int, settings: Array, draw: int) -> float:
    """A function of the seed, the request's number and the chunk, so a trace can show it again without drawing."""
    noise = 0.0
    if settings[NOISE]:
        noise += settings[NOISE] * _logistic(settings[SEED], draw + 1, chunk)
    if settings[PERMANENT_NOISE]:
        noise += settings[PERMANENT_NOISE] * _logistic(settings[SEED], 0, chunk)
    return noise


@njit(cache=True)
def strongest(
    chunks: Array, context: Array | None, history: Array, references: Array, settings: Array, now: float, draw: int
) -> tuple[int, float]:
    """The most active chunk (the oldest in a tie, -1 if none) and its activation. ``context`` adds to each."""
    winner, highest = -1, -np.inf
    for place in range(len(chunks)):
        chunk = chunks[place]
        activation = _base_level(chunk, history, references, settings, now) + _noise(chunk, settings, draw)
        if context is not None:
            activation += context[place]
        if activation > highest:
            winner, highest = chunk, activation
    return winner, highest


@njit(cache=True)
def base_and_noise(chunks: Array, history: Array, references: Array, settings: Array, now: float, draw: int) -> Array:
    """Two rows: each chunk's base level, and its noise."""
    terms = np.empty((2, len(chunks)))
    for place in range(len(chunks)):
        terms[0, place] = _base_level(chunks[place], history, references, settings, now)
        terms[1, place] = _noise(chunks[place], settings, draw)
    return terms


@njit(cache=True)
def softmax(activations: Array, temperature: float) -> tuple[Array, float]:
    """Blending's probabilities, and the blend's own activation, ln of the sum of exp(A)."""
    highest = activations.max()
    weights = np.exp((activations - highest) / temperature)
    return weights / weights.sum(), highest + math.log(np.exp(activations - highest).sum())


@njit(cache=True)
def spread_by_fan(chunks: Array, holders: Array, weight: float, mas: float, floor: float, spreading: Array) -> None:
    """Add one source's W * S_ji. ``holders`` has a chunk once for each slot that holds the source; both ascend."""
    first = 0
    for place in range(len(chunks)):
        last = len(holders)
        while first < last:
            middle = (first + last) // 2
            if holders[middle] < chunks[place]:
                first = middle + 1
            else:
                last = middle
        while last < len(holders) and holders[last] == chunks[place]:
            last += 1
        if last > first:
            spreading[place] += weight * max(mas - math.log((1 + len(holders)) / (last - first)), floor)
