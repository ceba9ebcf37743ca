"""Turns names and prose into symbols."""

import re
import unicodedata
from collections.abc import Iterator

MAX_WORDS = 64
"""A longer sentence is cut into pieces, since its pairs of words grow as the square of its length."""

STOP_WORDS = frozenset(
    """a about also an and any are as at be been but by can could did do does for from had has have he her his how i if
    in into is it its may me my no nor not of on or our s she so t than that the their them then there these they this
    those to was we were what when where which while who will with would you your""".split()  # noqa: SIM905
)

_WORD = re.compile(r"[^\W\d_]\w*")
_WRAPPED_AT = 50
_SENTENCE_END = re.compile(r"[.!?。](?![^\s\[\"')”’])")  # noqa: RUF001
_LINK_ADDRESS = re.compile(r"\]\([^)\s\]]*\)")


def name_cues(name: str) -> tuple[str, ...]:
    """A thing's cues: its name, the words in it, and its last word as its kind (``*_stairs``)."""
    words = name.split("_")
    return tuple(dict.fromkeys([name, *words, f"*_{words[-1]}"]))


def fold(text: str) -> str:
    """Text in lower case, with one spelling for each accented letter."""
    return unicodedata.normalize("NFKC", text).lower()


def paragraphs(text: str, markdown: bool = False) -> Iterator[str]:
    """The folded lines, each joined to the next if it is long and has no closing mark, as wrapped prose is.

    In Markdown, headings, tables, code blocks and the addresses of links are left out.
    """
    held: list[str] = []
    in_code = False
    for line in map(str.strip, [*text.split("\n"), ""]):
        if markdown:
            in_code ^= line.startswith("```")
            line = "" if in_code or line.startswith(("|", "#", "```")) else _LINK_ADDRESS.sub(" ", line)
        if held and not (len(held[-1]) >= _WRAPPED_AT and held[-1][-1] not in ".!?:" and line[:1].isalnum()):
            yield fold(" ".join(held))
            held.clear()
        if line:
            held.append(line)


def sentences(paragraph: str, keep: frozenset[str] = frozenset()) -> Iterator[list[str]]:
    """Each sentence's words, ``MAX_WORDS`` at a time, without the stop words that are not in ``keep``."""
    for sentence in _SENTENCE_END.split(paragraph):
        words = [word for word in _WORD.findall(sentence) if word not in STOP_WORDS or word in keep]
        for start in range(0, len(words), MAX_WORDS):
            yield words[start : start + MAX_WORDS]
