"""The activation arithmetic of declarative memory.

``history`` has FIELDS numbers for each chunk. ``references`` has two for each reference: its time, and the place of
the same chunk's reference before it, so that a chunk's references are a linked list from the newest to the oldest.
"""

import math
from typing import Any

import numpy as np
from numba import njit

from cogagent.memory.compiled import kernel

CREATED, COUNT, FIXED, NEWEST, FIELDS = range(5)
DECAY, KEEP, CONSTANT, NOISE, PERMANENT_NOISE, SEED = range(6)
"""The places in ``settings``. DECAY is NaN without base-level learning, and KEEP is how many references are exact."""
YOUNGEST = 0.05
"""As in Lisp ACT-R, no reference is younger than this many seconds: at age 0 it would be infinitely strong."""

Array = Any
"""A numpy array or an ``array.array``, which is cheaper to append to."""


_inlined = njit(inline="always", error_model="numpy")


@_inlined
def _fade(age: float, decay: float) -> float:
    return float(1 / math.sqrt(age) if decay == 0.5 else age**-decay)


@_inlined
def _strength(row: int, history: Array, references: Array, decay: float, keep: float, now: float) -> float:
    """The sum of age^-d over the newest references, with Petrov's (2006) integral for the rest."""
    count = history[row + COUNT]
    kept = int(min(count, keep))
    total, age, fade, place = 0.0, 0.0, 0.0, int(history[row + NEWEST])
    for _ in range(kept):
        age = max(now - references[place], YOUNGEST)
        fade = _fade(age, decay)
        total += fade
        place = int(references[place + 1])
    if count > kept:
        life = max(now - history[row + CREATED], YOUNGEST)
        mean = _fade(life, decay)
        if life - age > 1e-6:
            mean = (life * mean - age * fade) / ((1 - decay) * (life - age))
        total += (count - kept) * mean
    return total


@_inlined
def _mix(state: np.uint64) -> np.uint64:
    """One step of SplitMix64."""
    state += np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@_inlined
def _odds(seed: float, draw: int, chunk: int) -> float:
    """Its log is logistic noise. It depends on the arguments alone, so a trace can show it without drawing it."""
    bits = _mix(_mix(_mix(np.uint64(seed)) + np.uint64(draw)) + np.uint64(chunk))
    uniform = (float(np.int64(bits >> np.uint64(12))) + 0.5) / 2.0**52
    return uniform / (1 - uniform)


@_inlined
def _parts(
    chunk: int, history: Array, references: Array, settings: Array, now: float, draw: int
) -> tuple[float, float, float, float]:
    """(c, s, o, p), from which the base level is c + ln s, and the noise is ans * ln o + pas * ln p."""
    constant, strength = history[chunk * FIELDS + FIXED], 1.0
    if math.isnan(constant):
        constant = settings[CONSTANT]
        if not math.isnan(settings[DECAY]):
            strength = _strength(chunk * FIELDS, history, references, settings[DECAY], settings[KEEP], now)
    odds = _odds(settings[SEED], draw + 1, chunk) if settings[NOISE] else 1.0
    return constant, strength, odds, _odds(settings[SEED], 0, chunk) if settings[PERMANENT_NOISE] else 1.0


@_inlined
def _log_at_most(number: float) -> float:
    """Within 0.06 above the natural log, read from the float's bits at a fraction of the log's cost."""
    return float((np.float64(number).view(np.int64) / 2.0**52 - 1023 + 0.0861) * math.log(2))


@kernel
def strongest(
    chunks: Array, context: Array | None, history: Array, references: Array, settings: Array, now: float, draw: int
) -> tuple[int, float]:
    """The most active chunk (the oldest in a tie, -1 if none) and its activation. ``context`` adds to each."""
    winner, highest, ans, pas = -1, -np.inf, settings[NOISE], settings[PERMANENT_NOISE]
    for place in range(len(chunks)):
        constant, strength, odds, lasting = _parts(chunks[place], history, references, settings, now, draw)
        if context is not None:
            constant += context[place]
        if constant + _log_at_most(strength) + ans * _log_at_most(odds) + pas * _log_at_most(lasting) > highest:
            activation = constant + math.log(strength) + (ans * math.log(odds) + pas * math.log(lasting))
            if activation > highest:
                winner, highest = chunks[place], activation
    return winner, highest


@kernel
def base_and_noise(chunks: Array, history: Array, references: Array, settings: Array, now: float, draw: int) -> Array:
    """Two rows: each chunk's base level, and its noise."""
    terms = np.empty((2, len(chunks)))
    for place in range(len(chunks)):
        constant, strength, odds, lasting = _parts(chunks[place], history, references, settings, now, draw)
        terms[0, place] = constant + math.log(strength)
        terms[1, place] = settings[NOISE] * math.log(odds) + settings[PERMANENT_NOISE] * math.log(lasting)
    return terms


@kernel
def softmax(activations: Array, temperature: float) -> tuple[Array, float]:
    """Blending's probabilities, and the blend's own activation, ln of the sum of exp(A)."""
    highest = activations.max()
    weights = np.exp((activations - highest) / temperature)
    return weights / weights.sum(), highest + math.log(np.exp(activations - highest).sum())


@kernel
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


def check_links(history: Array, references: Array, chunks: int, keeps_times: bool) -> None:
    """The kernels do not check bounds, so a stored memory's lists must be whole before they see it."""
    counts = history[COUNT::FIELDS]
    if len(history) != chunks * FIELDS or not all(count >= 1 for count in counts):
        raise ValueError("its history does not match its chunks")
    if not keeps_times:
        return
    if 2 * sum(counts) != len(references):
        raise ValueError("its references do not match its history")
    for count, place in zip(counts, history[NEWEST::FIELDS], strict=True):
        for _ in range(int(count)):
            if not 0 <= place < len(references) - 1:
                raise ValueError("its references are out of range")
            place = references[int(place) + 1]
