"""A corpus: each recipe's base ingredients, and the graph of how often two of them meet. Both are cached."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cogagent import data
from cogagent.cache import in_cache
from cogagent.errors import CogagentError, InputError
from cogagent.files.arrays import Format
from cogagent.files.atomic import make_folder
from cogagent.quests.recipes import ingredients, reading
from cogagent.quests.recipes.ingredients import base_ingredients

if TYPE_CHECKING:
    from cogagent.memory import AssociativeMemory

STARTER = "starter"
PUBLIC_DOMAIN = "recipes"
RELATION = "ingredient"
_CACHE = Format("recipe corpus", 1)


@dataclass(frozen=True, eq=False)
class Corpus:
    """An ingredient's code is its place in ``names``, which has the commonest first."""

    source: str
    """The name or path that it was loaded by."""
    digest: str
    """Of the file's bytes."""
    names: list[str]
    bounds: NDArray[Any]
    codes: NDArray[Any]
    """Recipe n is ``codes[bounds[n]:bounds[n + 1]]``, in its author's order."""
    edges: NDArray[Any]
    """Rows of (ingredient, neighbour, recipes with both), sorted. Each pair is there in both directions."""

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[list[str]]:
        return ([self.names[code] for code in recipe] for recipe in self.coded())

    def coded(self) -> list[list[int]]:
        """Each recipe's codes."""
        codes = self.codes.tolist()
        return [codes[low:high] for low, high in pairwise(self.bounds.tolist())]

    @cached_property
    def counts(self) -> NDArray[Any]:
        """How many recipes have each ingredient."""
        return np.bincount(self.codes, minlength=len(self.names))

    def neighbours(self, code: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """The ingredients that one has met, and the weights of those edges."""
        rows = self.edges[self._first_edges[code] : self._first_edges[code + 1]]
        return rows[:, 1], rows[:, 2]

    def weight(self, one: str, other: str) -> int:
        """How many recipes have both ingredients."""
        if one not in self._codes or other not in self._codes:
            return 0
        neighbours, weights = self.neighbours(self._codes[one])
        return int(weights[neighbours == self._codes[other]].sum())

    def has(self, foods: Iterable[str]) -> bool:
        """Whether some recipe has exactly these base ingredients."""
        wanted = {self._codes.get(food, -1) for food in foods}
        alike = self.bounds[:-1][np.diff(self.bounds) == len(wanted)]
        return bool(np.isin(self.codes[alike[:, None] + np.arange(len(wanted))], list(wanted)).all(1).any())

    def entries(self) -> dict[str, Any]:
        """The constructor's arguments, to store."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _first_edges(self) -> NDArray[Any]:
        return np.searchsorted(self.edges[:, 0], np.arange(len(self.names) + 1))

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.names)}


def load_corpus(source: str | PathLike[str] | None = None) -> Corpus:
    """The corpus in a file, the public-domain set (``recipes``) or the model-written one that ships (``starter``).

    With None it is the public-domain set if that has been downloaded, and else the starter.
    """
    source = str(source) if source is not None else PUBLIC_DOMAIN if data.is_here(PUBLIC_DOMAIN) else STARTER
    path, parsed = locate(source), cache(base_ingredients)

    def recipes() -> Iterator[list[str]]:
        return ([name for line in each.ingredients for name in parsed(line)] for each in reading.read_recipes(path))

    return _cached(recipes, source, _digest(path))


def corpus_of(recipes: Iterable[Iterable[str]], source: str) -> Corpus:
    """``build_corpus``, by way of the cache."""
    lines = list(map(list, recipes))
    return _cached(lambda: lines, source, _digest_of(lines))


def _cached(recipes: Callable[[], Iterable[Iterable[str]]], source: str, digest: str) -> Corpus:
    cached = cache_folder() / f"corpus-{digest}-{_parser_digest()}.safetensors"
    with suppress(InputError):
        return replace(Corpus(**_CACHE.load(cached)), source=source)
    corpus = build_corpus(recipes(), source, digest)
    with suppress(CogagentError):  # Without a cache, the next reading is only slower.
        make_folder(cached.parent)
        _CACHE.save(cached, corpus.entries())
    return corpus


def build_corpus(recipes: Iterable[Iterable[str]], source: str = "the corpus", digest: str = "") -> Corpus:
    """A corpus from lists of base ingredients. The graph's weights are the associative memory's counts."""
    lines = [line for line in (list(dict.fromkeys(recipe)) for recipe in recipes) if line]
    if not any(line[1:] for line in lines):
        raise InputError(f"{source}: no recipe has two ingredients; list all of a recipe's in its one row or line")
    counts = Counter(name for line in lines for name in line)
    names = sorted(counts, key=lambda name: (-counts[name], name))
    code: Mapping[str, int] = {name: at for at, name in enumerate(names)}
    links = ingredient_memory(lines).links(RELATION)
    edges = np.fromiter(((code[cue], code[item], count) for cue, item, count in links), (np.int32, 3))
    return Corpus(
        source,
        digest or _digest_of(lines),
        names,
        np.cumsum([0, *map(len, lines)]),
        np.array([code[name] for line in lines for name in line], np.int32),
        edges[np.lexsort((edges[:, 1], edges[:, 0]))],
    )


def ingredient_memory(recipes: Iterable[Iterable[str]]) -> "AssociativeMemory":
    """A memory that has seen each recipe as one snapshot, in the relation ``ingredient``."""
    from cogagent.memory import AssociativeMemory

    memory = AssociativeMemory()
    memory.observe_batch(recipes, relation=RELATION)
    return memory


def locate(source: str) -> Path:
    """The file that a corpus's name or path stands for."""
    if source == STARTER:
        return Path(__file__).with_name("starter.csv")
    return data.find(source) if source == PUBLIC_DOMAIN else Path(source).expanduser()


def cache_folder() -> Path:
    """Where read corpora and trained models are kept."""
    return in_cache("recipes")


def _digest(path: Path) -> str:
    try:
        if path.stat().st_size > reading.MAX_BYTES:
            raise InputError(f"{path}: larger than the limit of {reading.MAX_BYTES / 1e6:g} MB")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; a corpus is a file, '{PUBLIC_DOMAIN}' or '{STARTER}'") from error


def _digest_of(lines: list[list[str]]) -> str:
    return hashlib.sha256(ascii(lines).encode()).hexdigest()[:16]


@cache
def _parser_digest() -> str:
    """A change to the reader, the parser or its word lists makes the cache stale."""
    files = (Path(reading.__file__), Path(ingredients.__file__), ingredients.WORDS_FILE)
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]
