"""Finds the foods that a sentence of a recipe speaks of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cogagent.quests.recipes.corpus import Corpus
from cogagent.quests.recipes.ingredients import MAX_WORDS, is_adjective, tokens, usual_name

_AT_HAND = frozenset(
    """water ice dough batter mixture mix sauce soup salad filling topping crust liquid juice fat meat vegetable herb
    spice fruit seasoning dressing roll cake pie stew curry grease steam wrap bun clove leaf seed powder paste
    fillet""".split()  # noqa: SIM905
)
"""These come from the tap, or stand for what the cook has made so far, or are parts of foods, or verbs."""

_ASIDE = re.compile(r"\s*\([^()]*\)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|;\s+")


class Mention(NamedTuple):
    """The words from ``start`` to before ``end`` name a food. It is ``listed`` if it is one of the recipe's."""

    start: int
    end: int
    food: str
    listed: bool


class Foods:
    """The names of foods that a reader knows."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = frozenset(name for name in names if not is_adjective(name)) - _AT_HAND

    @classmethod
    def of(cls, corpus: Corpus) -> "Foods":
        """The foods of a corpus. A name in under one recipe of 1,000, or in one alone, may be the parser's slip."""
        least = max(2, len(corpus) / 1000)
        return cls(name for name, count in zip(corpus.names, corpus.counts, strict=True) if count >= least)

    def mentions(self, words: Sequence[str], ingredients: Sequence[str]) -> Iterator[Mention]:
        """The longest names among the ``tokens`` of a sentence. "Oil" means the recipe's olive oil, if it has one."""
        listed, at = self._short_names(ingredients), 0
        while at < len(words):
            for end in range(min(at + MAX_WORDS + 1, len(words)), at, -1):
                name = " ".join(words[at:end])
                food = listed.get(name) or listed.get(name := usual_name(name))
                if food or name in self.names:
                    yield Mention(at, end, food or name, bool(food))
                    break
            at = end

    def _short_names(self, ingredients: Sequence[str]) -> dict[str, str]:
        """Each ingredient's name, its endings, and those of its beginnings that name a food ("chicken" breast)."""
        short = {}
        for food in reversed(ingredients):
            words = tokens(food)
            for cut in range(1, len(words)):
                beginning, ending = " ".join(words[:cut]), " ".join(words[cut:])
                short[ending] = food
                if beginning in self.names:
                    short[beginning] = food
        return short | {" ".join(tokens(food)): food for food in ingredients}


def sentences(instructions: Iterable[str]) -> Iterator[str]:
    """The sentences of some instructions, without what they have in brackets."""
    for instruction in instructions:
        for sentence in _SENTENCE_END.split(_ASIDE.sub("", " ".join(instruction.split()))):
            if plain := sentence.strip(" .!:"):
                yield f"{plain[0].upper()}{plain[1:]}."
