"""Turns any text into names that a player can type, and into prose that means nothing to a compiler."""

import re
import textwrap
from collections.abc import Container
from itertools import count

from anyascii import anyascii

MAX_LETTERS = 32
MAX_WORDS = 5
"""With two such names, every command fits the game's input buffer."""

_PARSER_WORDS = """a again all an and another any both but each every everything except for from g her him his herself
himself in inside into it its lighted lit me my myself no o off on only onto oops or other others out self some that the
their them then these this those to unlit using with you your yourself one two three four five six seven eight nine ten
eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty north south east west northeast
northwest southeast southwest up down outside n s e w ne nw se sw u d"""
PARSER_WORDS = frozenset(_PARSER_WORDS.split())
"""Words that Inform's parser reads as grammar, not as part of a name."""
_CUT_SHORT = re.compile("|".join(rf"\b{word[:9]}" for word in sorted(PARSER_WORDS) if len(word) >= 9))
"""The parser reads nine letters, so it would take "everything-bagel" for "everything"."""


def words_of(text: str) -> list[str]:
    """The words of a text in lower-case ASCII, without apostrophes."""
    return re.findall(r"[a-z0-9]+", anyascii(text).lower().replace("'", ""))


def typable(text: str) -> str:
    """A name of letters, digits and hyphens. A word that the parser would take for grammar is tied to a neighbour."""
    letters = anyascii(text).lower().replace("'", "").replace("&", " and ")
    letters = _CUT_SHORT.sub(lambda word: f"{word[0][:5]}-{word[0][5:]}", letters)
    words: list[str] = []
    loose = False
    for word in re.findall(r"[a-z0-9]+(?:-[a-z0-9]+)*", letters)[: 4 * MAX_WORDS]:
        grammar = _is_grammar(word) or (word == "of" and not words)
        if words and (loose or word in ("and", "or")):
            words[-1] += f"-{word}"
        else:
            words.append(word)
        loose = grammar
    words = [word[: MAX_LETTERS - 5].rstrip("-") for word in words[:MAX_WORDS]]
    while words and (len(" ".join(words)) > MAX_LETTERS or words[-1] == "of"):
        words.pop()
    if not words or _is_grammar(words[-1]):
        words[-2:] = ["-".join(words[-2:])] if len(words) > 1 else ["-".join([*words, "item"])]
    return " ".join(words)


def distinct(name: str, taken: Container[str]) -> str:
    """A typable name, numbered if another thing has it already."""
    stem = typable(name[: MAX_LETTERS - 6]).rsplit(" ", name.count(" ") >= MAX_WORDS - 1)[0]
    numbered = (f"{stem} no-{number}" for number in count(2))
    return next(each for each in numbered if each not in taken) if name in taken else name


def plurals(name: str) -> list[str]:
    """What a player may type for the last word of an ingredient's name."""
    word = name.split()[-1]
    forms = [f"{word}s", f"{word}es", re.sub("y$", "ies", re.sub("f$", "ves", word))]
    return [] if word.endswith("s") else [each for each in forms if each != word and each not in PARSER_WORDS]


def prose(text: str, limit: int) -> str:
    """One line of plain punctuation. Brackets and quotes are code to Inform, and stars and tags to TextWorld."""
    kept = re.sub(r"[^A-Za-z0-9.,:;!?'-]+", " ", anyascii(text).replace("&", " and "))
    kept = re.sub(r"(?<![A-Za-z])'|'(?![A-Za-z])", "", kept)
    return textwrap.shorten(kept, limit, placeholder="")


def _is_grammar(word: str) -> bool:
    return word in PARSER_WORDS or word.isdecimal()
