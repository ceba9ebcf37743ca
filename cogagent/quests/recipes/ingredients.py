"""Reduces a line such as "2 large eggs, beaten" to its base ingredient, "egg". The word lists are in words.yaml."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from cogagent.files.yaml_file import read_yaml

WORDS_FILE = Path(__file__).with_name("words.yaml")
MAX_LINE = 300
"""Only so many characters of a line are read."""
MAX_WORDS = 4
"""A longer name keeps its last words."""

_BRAND = re.compile(r"(?:[A-Z][\w'\u2019.!-]* (?:& )?){0,4}[\w'\u2019.!-]+ ?(?:[®™]|\((?:R|TM)\))(?: [Bb]rand)?")
_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]]")
_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_CLAUSE_END = re.compile(r"[,;:|!?(\[]|\s[-–—]+\s|(?<=[a-z]{5})\.\s")
_TOKEN = re.compile(r"\d+|[^\W\d_]+(?:'[^\W\d_]+)?|[&+/]")
_OF_A_FRUIT = re.compile(r"\b(juice|zest|rind|peel)(?: and \w+)? (?:of|from) ([^,;]+)")
_PARTICIPLE = re.compile(r"\w{2,}[^e]ed")
_NO_FOOD = re.compile(r"(for the |if |i |i'|you |note:|#)", re.IGNORECASE)
_RESPELLINGS = {"(s)": "", "5-spice": "five-spice", "7-up": "lemon-lime soda", "salt/pepper": "salt and pepper"}
_RESPELT = re.compile("|".join(map(re.escape, _RESPELLINGS)))
_JOINS = {"and": "and", "&": "and", "+": "and", "or": "or", "/": "or"}
_LONGEST_PHRASE = 3


class _Words:
    """The lists of words.yaml, with spaces in their phrases."""

    def __init__(self, lists: dict[str, Any]) -> None:
        def entries(text: str) -> frozenset[str]:
            return frozenset(entry.replace("_", " ") for entry in text.split())

        self.states, self.parts, self.ends = entries(lists["states"]), entries(lists["parts"]), entries(lists["ends"])
        self.dropped = entries(lists["amounts"]) | self.states
        self.adjectives, self.not_food = entries(lists["adjectives"]), entries(lists["not_food"])
        self.products, self.seasonings = entries(lists["products"]), entries(lists["seasonings"])
        self.sorts = {head: entries(text) for head, text in lists["sorts"].items()}
        self.same: dict[str, str] = {
            other: name.replace("_", " ") for name, text in lists["same"].items() for other in entries(text)
        }
        self.spellings: dict[str, str] = lists["spellings"]
        self.singulars: dict[str, str] = lists["singulars"]
        known = self.dropped | self.ends | self.not_food | entries(lists["names"])
        self.phrases = frozenset(entry for entry in known if " " in entry)
        self.openers = frozenset(phrase.split()[0] for phrase in self.phrases)


@cache
def _words() -> _Words:
    return _Words(read_yaml(WORDS_FILE).data)


def base_ingredients(line: str) -> tuple[str, ...]:
    """The foods that a line calls for, in the singular and in lower case: as a rule one, and none for a heading.

    Of alternatives, the first counts. "Salt and pepper" gives both.
    """
    line = line[:MAX_LINE].strip()
    if line.rstrip("*_ ").endswith(":") or _NO_FOOD.match(line):
        return ()
    if unbranded := ("®" in line or "™" in line or "(R)" in line or "(TM)" in line) and _BRAND.sub(" ", line):
        return _read(unbranded) or _read(re.sub("[®™]", " ", line))
    return _read(line)


def tokens(text: str) -> list[str]:
    """The numbers and words of a text, as names are spelt: singular, in lower case and without accents."""
    return list(map(singular, _TOKEN.findall(_plain(text))))


def usual_name(name: str) -> str:
    """The one name under which a food's other names are counted."""
    return _words().same.get(name, name)


def is_adjective(word: str) -> bool:
    """Whether a word describes a food, and so names none by itself."""
    return word in _words().adjectives or word in _words().dropped


@lru_cache(maxsize=100_000)
def singular(word: str) -> str:
    """The singular of an English noun."""
    if word in _words().singulars:
        return _words().singulars[word]
    if not word.endswith("s") or word.endswith(("ss", "us", "'s")) or word in ("as", "is"):
        return word
    if word.endswith("ies") and len(word) > 4:
        return f"{word[:-3]}y"
    return word[:-2] if word.endswith(("oes", "ches", "shes", "sses", "xes")) else word[:-1] or word


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text).lower())).replace(
        "\u2019", "'"
    )


def _read(line: str) -> tuple[str, ...]:
    text, asides = _RESPELT.sub(lambda found: _RESPELLINGS[found[0]], _plain(line)), 1
    while asides:
        text, asides = _ASIDE.subn(" ", text)
    for clause in _CLAUSE_END.split(_OF_A_FRUIT.sub(r"\2 \1", text)):
        if names := _names(tuple(map(singular, _TOKEN.findall(clause)))):
            return tuple(name for name in names if name.rpartition(" ")[2] not in _words().not_food)
    return ()


def _names(clause: Sequence[str]) -> list[str]:
    """Each food before the first alternative."""
    words, groups = _words(), _groups(clause)
    if len(groups) == 2 and groups[1][0] == "and" and groups[1][1][1:] and groups[1][1][-1] in words.products:
        groups = [("", [*groups[0][1], "and", *groups[1][1]])] if groups[0][1][-1] not in words.seasonings else groups
    names = []
    for at, (join, own) in enumerate(groups):
        if join == "or":
            break
        name, last = " ".join(own[-MAX_WORDS:]).removeprefix("and "), groups[-1][1]
        leans = at + 1 < len(groups) and (name in words.adjectives or name in words.sorts.get(last[-1], ()))
        if leans:
            name = " ".join([name, *(last[1:] if name in words.adjectives and last[1:] else last[-1:])])
        names.append(usual_name(name))
    return list(dict.fromkeys(names))


def _groups(clause: Sequence[str]) -> list[tuple[str, list[str]]]:
    """The runs of naming words, each with the "and" or "or" before it."""
    words = _words()
    groups: list[tuple[str, list[str]]] = [("", [])]
    measured = False
    for word in _phrases(clause):
        own = groups[-1][1]
        if word in _JOINS:
            groups += [(_JOINS[word], [])] if own else []
        elif (groups[0][1] and word in words.ends) or (own and word[0].isdigit() and not measured):
            break
        elif word == "of":
            measured = bool(own) and own[-1] != "cream"
            own += ["of"] if own and not measured else []
        elif not (word in words.dropped or word in words.ends or word[0].isdigit() or _is_adverb(word)):
            if measured:  # In "a kettle of water", what came before "of" was a measure.
                own.clear()
            own.append(words.spellings.get(word, word))
            measured = False
    return [(join, _without_parts(own)) for join, own in groups if own]


def _without_parts(name: list[str]) -> list[str]:
    """Without the "clove" of "garlic clove", or the last word of "lemon untreated"."""
    name = [word for word in name if word not in _words().parts] or name[-1:]
    return name[:-1] if name[1:] and _PARTICIPLE.fullmatch(name[-1]) else name


def _is_adverb(word: str) -> bool:
    return word.endswith("ly") and word not in ("jelly", "belly", "chilly", "lily")


def _phrases(clause: Sequence[str]) -> Iterator[str]:
    """The words, with each known phrase as one."""
    words, at = _words(), 0
    while at < len(clause):
        length = 1
        if clause[at] in words.openers:
            lengths = range(min(_LONGEST_PHRASE, len(clause) - at), 1, -1)
            length = next((n for n in lengths if " ".join(clause[at : at + n]) in words.phrases), 1)
        yield " ".join(clause[at : at + length])
        at += length
