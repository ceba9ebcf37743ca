"""Reads the prose of a text game: the room's name, the things it mentions, where they are, and what is carried."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple, Self

from cogagent.memory.words import STOP_WORDS, fold

DIRECTIONS = ("north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest", "up", "down")
_DETERMINERS = frozenset({"a", "an", "the", "some", "your", "his", "her", "its", "their", "several", "two", "three"})
_PLACINGS = {"on": "on", "upon": "on", "atop": "on", "in": "in", "inside": "in", "under": "under", "beneath": "under"}
_NO_NAMES = STOP_WORDS.union(
    DIRECTIONS,
    _DETERMINERS,
    _PLACINGS,
    """above across against all along another anything around away back behind being below beside between beyond both
    each else every everything except here him itself just like myself near nearby nothing now off once one
    only other out outside over self something through too toward towards until very within without yourself
    appear appears contain contains hang hangs hold holds lead leads leading lie lies lying look looks rest rests
    resting see seem seems sit sits sitting stand stands standing reveals""".split(),  # noqa: SIM905
)
_TOKEN = re.compile(r"[^\W_]+(?:[-'][^\W_]+)*|[^\s\w]|\n")
_SENTENCE = re.compile(r"[^.!?\n]+")
_ASIDE = re.compile(r"\([^()]*\)")
_CARRYING = re.compile(r"\b(?:carrying|holding|wearing|you have|inventory)\b(.*?)(?:\n\s*\n(?![ \t])|\Z)", re.DOTALL)
_CONTAINS = re.compile(r"\b(?:contains?|reveals?)\b")
_ABSENT = re.compile(r"(?:can't|cannot|don't|do not) (?:see|know the word)|need to refer|not important|isn't here")
_LISTING = re.compile(r"^(You can see) .* here\.")
_MAX_TITLE = 60
_TEXTS_KEPT = 1 << 14


class Vocabulary(NamedTuple):
    """The words by which a parser knows things, cut to its ``length``."""

    nouns: frozenset[str]
    adjectives: frozenset[str] = frozenset()
    length: int | None = None

    @classmethod
    def of(cls, grammar: Any) -> Self:
        """The vocabulary of a text world's ``grammar()``."""
        return cls(grammar.noun_words, grammar.adjective_words, grammar.word_length)


def phrases(text: str, vocabulary: Vocabulary | None = None) -> list[str]:
    """The noun phrases, in order, such as "small mailbox".

    With a vocabulary, a phrase is a run of its words that ends in a noun. Without, it is what follows an article.
    """
    return list(dict.fromkeys(phrase for line in text.split("\n") for phrase in _line_phrases(line, vocabulary)))


def relations(text: str, vocabulary: Vocabulary | None = None) -> Iterator[tuple[str, str, str]]:
    """Each (thing, "on", "in" or "under", thing) that the text states."""
    for sentence in _SENTENCE.findall(re.sub(r":\n((?:[ \t]+.*\n?)+)", _one_line, fold(text))):
        tokens = _TOKEN.findall(sentence)
        found = list(_phrases(tokens, vocabulary))
        names = [name for _, name in found]
        if len(found) < 2:
            continue
        placings = [_placing(tokens, start) for start, _ in found]
        if placing := placings[0] or ("in" if _CONTAINS.search(sentence) else None):
            yield from ((name, placing, names[0]) for name in names[1:])
        else:
            yield from ((names[at - 1], placing, names[at]) for at, placing in enumerate(placings) if placing)


def carried(inventory: str, vocabulary: Vocabulary | None = None) -> list[str]:
    """The things that an inventory lists: one for each line, or for each item of a sentence."""
    if not (listing := _CARRYING.search(_ASIDE.sub("", fold(inventory)))):
        return []
    first, *rest = listing[1].split("\n")
    items = [line for line in rest if line[:1].isspace()] or re.split(r",| and ", first.partition(".")[0])
    named = (phrases(item if vocabulary else f"a {item.strip(' :')}", vocabulary) for item in items)
    return list(dict.fromkeys(found[0] for found in named if found))


def heading(look: str) -> tuple[str, str]:
    """A room's name and the first sentence below it. A description with no title is named by its first words."""
    lines = [line for line in map(str.strip, look.split("\n")) if line] or ["nowhere"]
    title = _ASIDE.sub("", lines[0]).strip("<>-=*[] ")
    if len(title) > _MAX_TITLE or title.endswith((".", "!")):
        return title.partition(".")[0][:_MAX_TITLE].strip(), ""
    return title.partition(", ")[0] if re.search(", (?:in|on) ", title) else title, _first_sentence(lines[1:2])


@lru_cache(maxsize=_TEXTS_KEPT)
def ways_out(look: str) -> tuple[str, ...]:
    """The directions that a description names."""
    words = set(re.findall(r"[a-z]+", fold(look).replace("ward", "").replace("ern", "")))
    return tuple(direction for direction in DIRECTIONS if direction in words)


def denies(reply: str) -> bool:
    """Whether a reply says that the thing asked about is not there."""
    return bool(_ABSENT.search(fold(reply[:80])))


@lru_cache(maxsize=_TEXTS_KEPT)
def _line_phrases(line: str, vocabulary: Vocabulary | None) -> tuple[str, ...]:
    return tuple(phrase for _, phrase in _phrases(_TOKEN.findall(fold(line)), vocabulary))


def _first_sentence(lines: list[str]) -> str:
    """A list of what lies in a room changes as the game goes on, so only its opening words are kept."""
    return _LISTING.sub(r"\1", lines[0]).partition(".")[0] if lines else ""


def _one_line(listing: re.Match[str]) -> str:
    return " " + ", ".join(map(str.strip, listing[1].strip().split("\n"))) + "\n"


def _placing(tokens: list[str], start: int) -> str | None:
    """The preposition of place before the article of the phrase that begins at ``start``."""
    for at in range(start - 1, 0, -1):
        if tokens[at] in _DETERMINERS:
            return _PLACINGS.get(tokens[at - 1])
        if tokens[at] in _NO_NAMES:
            break
    return None


def _phrases(tokens: list[str], vocabulary: Vocabulary | None) -> Iterator[tuple[int, str]]:
    """Each phrase, with the place of its first word."""
    start = None
    for at, token in enumerate([*tokens, "."]):
        names = token not in _NO_NAMES and token[0].isalnum()
        if vocabulary:
            word = token[: vocabulary.length]
            names = names and len(word) > 1 and (word in vocabulary.nouns or word in vocabulary.adjectives)
        elif start is None:
            names = names and at > 0 and tokens[at - 1] in _DETERMINERS
        if names and start is None:
            start = at
        elif not names and start is not None:
            words = tokens[start:at]
            while vocabulary and words and words[-1][: vocabulary.length] not in vocabulary.nouns:
                words.pop()
            if words:
                yield start, " ".join(words)
            start = None
