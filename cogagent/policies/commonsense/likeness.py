"""How well two things go together, from the pairs that have paid and from the likeness of their names."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from cogagent.memory import AssociativeMemory
from cogagent.memory.words import fold

RELATION = "partner"
WEIGHTS = {
    "names": 12.8,
    "primed": 5.6,
    "like a known pair": 4.5,
    "like a success": 8.7,
    "like a failure": -4.3,
    "first words": 4.0,
    "known partner": -0.8,
    "partner in a success": -0.9,
    "plain partner": 1.9,
    "typical partner": -3.4,
    "pictures": -1.7,
    "looks like a known pair": -4.5,
    "looks like a success": 1.0,
}
"""What each kind of evidence adds to a pair's activation. benchmarks/commonsense_weights.py fits them."""
FAILED = -10.0
"""What it adds that the two have been together in this episode and did not pay."""
SHARPNESS = 2
"""A cosine is raised to this power, so that only close names stand in for each other."""

Matrix = NDArray[Any]
Pair = tuple[str, str]
Pairs = Mapping[Pair, bool]


class Encoder(Protocol):
    """Gives names vectors, whose dot products say how alike they are."""

    def vectors(self, names: Sequence[str], /) -> Matrix: ...


def name_cues(name: str) -> list[str]:
    """The whole of a name, and its words."""
    return [f"= {name}", *_words(name)]


class Likeness:
    """A view of the memory's links from a thing's name to the partners, or second objects, with which it has paid."""

    def __init__(self, memory: AssociativeMemory, meanings: Encoder, looks: Encoder | None = None) -> None:
        self.meanings, self.looks = meanings, looks
        links = sorted(memory.links(RELATION))
        self.known = [(cue.removeprefix("= "), partner) for cue, partner, _ in links if cue.startswith("= ")]
        self.partners = sorted({partner for _, partner in self.known})
        self.words = sorted({cue for cue, _, _ in links if not cue.startswith("= ")})
        self.strengths = memory.prime_batch([[word] for word in self.words], self.partners, RELATION)

    def activations(self, things: Sequence[str], partners: Sequence[str], pairs: Pairs) -> Matrix:
        """A things × partners array. ``pairs`` says which tries of this episode have paid."""
        failed = np.array([[pairs.get((thing, partner)) is False for partner in partners] for thing in things])
        evidence = self.evidence(things, partners, pairs)
        return np.asarray(sum(WEIGHTS[name] * array for name, array in evidence.items()) + FAILED * failed)

    def evidence(self, things: Sequence[str], partners: Sequence[str], pairs: Pairs) -> dict[str, Matrix]:
        """Each kind of evidence, as a things × partners array."""
        paid, failed = ([pair for pair, result in pairs.items() if result == wanted] for wanted in (True, False))
        spread, each = self._like(self.partners, partners), np.ones((len(things), 1))
        heard = np.array([self._like(_words(thing), self.words).max(axis=0) for thing in things])
        openings = [(_words(thing)[0], partner) for thing, partner in (*self.known, *paid)]
        evidence = {
            "names": self._cosines(things, partners),
            "primed": _through(_through(heard, self.strengths), spread),
            "like a known pair": self._like_pairs(things, partners, self.known),
            "like a success": self._like_pairs(things, partners, paid),
            "like a failure": self._like_pairs(things, partners, failed),
            "first words": self._like_pairs([_words(thing)[0] for thing in things], partners, openings),
            "known partner": each * spread.max(axis=0, initial=0),
            "partner in a success": each * self._like([pair[1] for pair in paid], partners).max(axis=0, initial=0),
            "plain partner": each * self._cosines(["thing"], partners),
            "typical partner": each * self._cosines(partners, partners).mean(axis=0),
        }
        if self.looks:
            evidence["pictures"] = self._cosines(things, partners, self.looks)
            evidence["looks like a known pair"] = self._like_pairs(things, partners, self.known, self.looks)
            evidence["looks like a success"] = self._like_pairs(things, partners, paid, self.looks)
        return evidence

    def _like_pairs(
        self, things: Sequence[str], partners: Sequence[str], pairs: Sequence[Pair], by: Encoder | None = None
    ) -> Matrix:
        """How like each pair is to the nearest of some others."""
        firsts, seconds = [first for first, _ in pairs], [second for _, second in pairs]
        return _through(self._like(things, firsts, by), self._like(seconds, partners))

    def _like(self, these: Sequence[str], those: Sequence[str], by: Encoder | None = None) -> Matrix:
        return np.asarray(self._cosines(these, those, by).clip(0) ** SHARPNESS)

    def _cosines(self, these: Sequence[str], those: Sequence[str], by: Encoder | None = None) -> Matrix:
        vectors = (by or self.meanings).vectors
        return np.asarray(vectors(these) @ vectors(those).T)


def _through(near: Matrix, far: Matrix) -> Matrix:
    """The strongest way from each row of one array, through any middle term, to each column of the other."""
    return np.asarray((near[:, :, None] * far).max(axis=1, initial=0))


def _words(name: str) -> list[str]:
    return fold(name).split() or [name]
