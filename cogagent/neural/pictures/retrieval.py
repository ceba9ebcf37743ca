"""Finds the picture whose caption means most nearly what a phrase does, or none."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cogagent.errors import InputError
from cogagent.memory.words import STOP_WORDS, fold
from cogagent.neural.meanings import Meanings
from cogagent.neural.pictures.album import read_album
from cogagent.neural.pictures.decoding import Pixels
from cogagent.neural.pictures.web import Openverse
from cogagent.neural.vectors import KEPT_IN_MEMORY, Vectors

THRESHOLD = 0.65
_WEIGHTS = np.array([0.5, 0.25, 0.25], np.float32)
_PLACE = re.compile(r" (?:on|in|under) .*")
_WORD = re.compile(r"[^\W_]+")


class Match(NamedTuple):
    """A picture. ``credit`` is its file, or the attribution that its licence asks for."""

    pixels: Pixels
    caption: str
    similarity: float
    credit: str


class Retriever:
    """Looks in an album, and then on the ``web`` if that is given.

    A similarity is the cosine of a caption with the phrase (half), with its head noun (a quarter), and with the head
    and the word before it (a quarter). So "dirty yellow dress" finds a dress, not the colour.
    """

    def __init__(
        self,
        source: str | Path,
        size: int = 64,
        threshold: float = THRESHOLD,
        meanings: Meanings | None = None,
        web: Openverse | None = None,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise InputError(f"the threshold is a similarity from 0 to 1, not {threshold}")
        self.source, self.size, self.threshold, self.web = Path(source), size, threshold, web
        self.album, self.meanings = read_album(source, size), meanings or Meanings()
        self._vectors = self.meanings.vectors(self.album.captions)
        self._found: dict[str, Match | None] = {}

    def find(self, phrases: Sequence[str]) -> list[Match | None]:
        """A match for each phrase, or None where no caption reaches the threshold."""
        if isinstance(phrases, str):
            raise InputError(f"expected a list of phrases, not the string '{phrases}'")
        if len(self._found) > KEPT_IN_MEMORY:
            self._found.clear()
        if new := [phrase for phrase in dict.fromkeys(phrases) if phrase not in self._found]:
            plain = [" ".join(fold(phrase).split()) for phrase in new]
            parts = [part for phrase in plain for part in (phrase, _ending(phrase, 1), _ending(phrase, 2))]
            queries = _WEIGHTS @ self.meanings.vectors(parts).reshape(len(new), 3, -1)
            self._found.update(zip(new, map(self._match, plain, queries), strict=True))
        return [self._found[phrase] for phrase in phrases]

    def _match(self, phrase: str, query: Vectors) -> Match | None:
        album = self.album
        if not _WORD.search(phrase):
            return None
        for row, similarity in self._ranked(phrase, query, album.captions, self._vectors)[:1]:
            return Match(album.pixels[row], album.captions[row], similarity, str(self.source / album.files[row]))
        if self.web and (hits := self.web.search(phrase)):
            titles = [fold(hit.title) for hit in hits]
            for row, similarity in self._ranked(phrase, query, titles, self.meanings.vectors(titles)):
                if (pixels := self.web.picture(hits[row], self.size)) is not None:
                    return Match(pixels, titles[row], similarity, hits[row].credit)
        return None

    def _ranked(self, phrase: str, query: Vectors, captions: list[str], vectors: Vectors) -> list[tuple[int, float]]:
        """The captions that are good enough, the best first."""
        similarities = vectors @ query
        if phrase in captions:
            similarities[captions.index(phrase)] = 1
        good = np.flatnonzero(similarities >= self.threshold)
        ranked = good[np.argsort(-similarities[good], kind="stable")].tolist()
        return [(row, float(similarities[row])) for row in ranked if not _misleads(phrase, captions[row])]


def _ending(phrase: str, words: int) -> str:
    """The last words of the thing's name, which in "bottle on table" is "bottle"."""
    return " ".join(_PLACE.sub("", phrase).split()[-words:])


def _misleads(phrase: str, caption: str) -> bool:
    """Whether a caption is a verb where the phrase is a thing, or repeats its words but not its head.

    A sentence encoder puts "peanut butter" close to "peanut oil".
    """
    if caption.startswith("to ") and not phrase.startswith("to "):
        return True
    ours, head, theirs = (
        {word.removesuffix("s").removesuffix("e") for word in _WORD.findall(text) if word not in STOP_WORDS}
        for text in (phrase, _ending(phrase, 1), caption)
    )
    return bool(head and ours & theirs and not head & theirs)
