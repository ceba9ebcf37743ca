"""The Markov generator of Ammanabrolu et al., "Toward Automated Quest Generation in Text-Adventure Games"."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cogagent.errors import InputError
from cogagent.quests.recipes.corpus import Corpus

MAX_TRIES = 1000
Allowed = Callable[[str], bool]


class Variety:
    """Equation 2: two ingredients cannot go together if the words of one are among the words of the other."""

    def __init__(self, names: Sequence[str]) -> None:
        self._bags = [frozenset(name.split()) for name in names]
        self._having: dict[str, list[int]] = defaultdict(list)
        for code, bag in enumerate(self._bags):
            for word in bag:
                self._having[word].append(code)
        self._clashes: dict[int, list[int]] = {}

    def clashes(self, code: int) -> list[int]:
        """The ingredients for which alpha is 0 beside this one, itself among them."""
        if code not in self._clashes:
            bag = self._bags[code]
            near = {other for word in bag for other in self._having[word]}
            self._clashes[code] = [other for other in near if bag <= self._bags[other] or self._bags[other] <= bag]
        return self._clashes[code]


class Markov:
    """Walks the corpus's ingredient graph."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._variety = Variety(corpus.names)
        self._degrees = np.bincount(corpus.edges[:, 0], corpus.edges[:, 2], len(corpus.names))

    def weights(self, chosen: Sequence[int]) -> NDArray[Any]:
        """Each ingredient's chance of coming next, up to a factor.

        The first follows equation 1: Σ_i w(v_i, x). The others follow equation 5, read as
        alpha · beta · Σ_i w(x_i, x) / Σ_j w(x_i, v_j), where beta is the square of how many chosen x_i have met x.
        """
        if not chosen:
            return self._degrees.copy()
        conditional, shared = np.zeros((2, len(self._degrees)))
        for code in chosen:
            neighbours, weights = self.corpus.neighbours(code)
            conditional[neighbours] += weights / self._degrees[code]
            shared[neighbours] += 1
        for code in chosen:
            shared[self._variety.clashes(code)] = 0
        return np.asarray(shared**2 * conditional)

    def draw(self, count: int, rng: np.random.Generator, allowed: Allowed | None = None) -> tuple[str, ...]:
        """So many ingredients that together are no recipe of the corpus. ``allowed`` may rule some out."""
        check_count(self.corpus, count)
        for _ in range(MAX_TRIES):
            foods = self._walk(count, rng, allowed)
            if len(foods) == count and not self.corpus.has(foods):
                return foods
        raise too_small(self.corpus, count)

    def _walk(self, count: int, rng: np.random.Generator, allowed: Allowed | None) -> tuple[str, ...]:
        """It ends early where no neighbour is left."""
        chosen: list[int] = []
        weights = self.weights(chosen)
        while len(chosen) < count and weights.any():
            code = pick(weights, rng)
            if allowed is None or allowed(self.corpus.names[code]):
                chosen.append(code)
                weights = self.weights(chosen)
            else:
                weights[code] = 0
        return tuple(self.corpus.names[code] for code in chosen)


def pick(weights: NDArray[Any], rng: np.random.Generator) -> int:
    """An index, drawn in proportion to its weight."""
    sums = weights.cumsum(dtype=np.float64)
    return int(sums.searchsorted(rng.random() * sums[-1], "right"))


def check_count(corpus: Corpus, count: int) -> None:
    """Refuse a number of ingredients that no generator can give."""
    if count < 1:
        raise InputError(f"a recipe needs at least 1 ingredient, not {count}")
    if count > len(corpus.names):
        raise too_small(corpus, count)


def too_small(corpus: Corpus, count: int) -> InputError:
    """The refusal of a corpus that yields no new recipe."""
    return InputError(
        f"the corpus {corpus.source} is too small: its {len(corpus):,} recipes and {len(corpus.names):,} ingredients "
        f"give no new set of {count} that go together; ask for fewer ingredients, or use a larger corpus"
    )
