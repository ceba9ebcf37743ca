"""Reads a written instruction as steps that a game can play, or says why it cannot be played."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cogagent.quests.recipe import Step
from cogagent.quests.recipes.corpus import Corpus
from cogagent.quests.recipes.ingredients import tokens
from cogagent.quests.recipes.mentions import Foods, Mention, sentences
from cogagent.quests.theme import Theme
from cogagent.quests.theme_check import SKIP

UNFINISHED = "does not end"
FOREIGN = "names another food"
OFF_TOPIC = "leaves out its ingredient"
NO_ACTION = "has no action of the game"
NOT_AFFORDED = "breaks the action graph"

_COMBINING = frozenset(
    """add arrange blend coat combine cover dissolve drizzle fill fold garnish heat incorporate knead layer mix place
    pour put rub scatter season serve spread sprinkle stir throw top toss transfer""".split()  # noqa: SIM905
)
"""The game plays these as fetching the ingredient and making the meal with it."""
_AFTER_OBJECT = frozenset("at for from in into on onto over to with".split())  # noqa: SIM905
_CONDITIONS = frozenset("after before if once until till when while".split())  # noqa: SIM905
_BEFORE_NOUN = frozenset("a an the golden not don't".split())  # noqa: SIM905


class Unplayable(Exception):
    """Its message is one of the reasons above."""


@dataclass
class _Clause:
    """A verb, and the foods that directly follow it."""

    verb: str
    objects: list[str] = field(default_factory=list)
    closed: bool = False


class Grounder:
    """Knows a theme's actions by their words, and the foods of the theme and a corpus."""

    def __init__(self, theme: Theme, corpus: Corpus) -> None:
        self.theme = theme
        self._verbs: dict[str, list[str]] = {}
        for name, action in theme.actions.items():
            for words in map(tokens, dict.fromkeys([name, action.command or name, *action.words])):
                if len(words) == 1:
                    self._verbs.setdefault(words[0], []).append(name)
        self._states = {action.state: name for name, action in theme.actions.items()}
        named = {" ".join(tokens(name)) for kind in theme.kinds.values() for name in kind.names}
        self._foods = Foods((Foods.of(corpus).names | named) - self._verbs.keys() - _COMBINING)

    def foods_in(self, text: str, ingredients: Sequence[str]) -> list[str]:
        """The recipe's ingredients that a text names. It may name no other food."""
        return [mention.food for mention in self._mentions(tokens(text), ingredients)]

    def ground(self, text: str, ingredients: Sequence[str], earlier: Sequence[Step] = (), rooms: int = 1) -> list[Step]:
        """The steps that an instruction adds to the earlier ones: none, if it only combines ingredients."""
        steps = list(earlier)
        parts = [self._clauses(tokens(sentence), ingredients) for sentence in sentences([text])]
        if not parts or not all(parts):
            raise Unplayable(NO_ACTION)
        for verb, food, stated in _acts([clause for part in parts for clause in part]):
            choices = [Step(action, food) for action in self._actions(verb, food)]
            playable = [step for step in choices if self.theme.objection(step, steps, rooms) is None]
            if any(step in steps for step in choices):
                continue
            if choices and stated and not playable:
                raise Unplayable(NOT_AFFORDED)
            steps += playable[:1]
        return steps[len(earlier) :]

    def usual_actions(self, food: str) -> list[str]:
        """What the action graph does to the food's kind."""
        return [action for choice in self.theme.kinds[self.theme.kind_of(food)].usual for action in choice]

    def missing_verb(self, food: str, steps: Sequence[Step]) -> str | None:
        """The verb of the step that a food's kind always ends with, if the food lacks it: "cook" for raw meat."""
        last = [[SKIP], *self.theme.kinds[self.theme.kind_of(food)].usual][-1]
        done = {self.theme.group_of(action) for action, each in steps if each == food}
        if SKIP in last or not done.isdisjoint(map(self.theme.group_of, last)):
            return None
        return self.theme.actions[last[0]].command or last[0]

    def _mentions(self, words: Sequence[str], ingredients: Sequence[str]) -> list[Mention]:
        mentions = list(self._foods.mentions(words, ingredients))
        if not all(mention.listed for mention in mentions):
            raise Unplayable(FOREIGN)
        return mentions

    def _clauses(self, words: Sequence[str], ingredients: Sequence[str]) -> list[_Clause]:
        """A sentence's verbs. "The sliced onion" asks for slicing, and "until brown" asks for nothing."""
        named = {at: each for each in self._mentions(words, ingredients) for at in range(each.start, each.end)}
        clauses: list[_Clause] = []
        implied, condition = [], False
        for at, word in enumerate(words):
            known = word in self._verbs or word in _COMBINING
            after_article = at > 0 and words[at - 1] in _BEFORE_NOUN
            opens = at == 0 or words[at - 1] in ("and", "then")
            bare_verb = known and opens and at in named and named[at].end == named[at].start + 1
            if at in named and not bare_verb:
                if named[at].start == at and at and words[at - 1] in self._states:
                    implied.append(_Clause(self._states[words[at - 1]], [named[at].food]))
                if named[at].start == at and clauses and not clauses[-1].closed:
                    clauses[-1].objects.append(named[at].food)
            elif known and not after_article and (word in _COMBINING or not condition):
                clauses.append(_Clause(word))
                condition = False
            elif word in _CONDITIONS or (word in _AFTER_OBJECT and clauses and clauses[-1].objects):
                condition |= word in _CONDITIONS
                for clause in clauses[-1:]:
                    clause.closed = True
        return implied + clauses if clauses else []

    def _actions(self, verb: str, food: str) -> list[str]:
        """What a verb can mean. Of the ways to "cook", those that are usual for the food's kind come first."""
        usual = self.usual_actions(food)
        return sorted(self._verbs.get(verb, ()), key=lambda action: action not in usual)


def _acts(clauses: Sequence[_Clause]) -> Iterator[tuple[str, str, bool]]:
    """Each (verb, food, whether the text states that the one is done to the other).

    A verb without an object takes the one before ("add the onion and fry"), or else the next ("peel and cut the pear").
    """
    before: list[str] = []
    for at, clause in enumerate(clauses):
        after = next((each.objects for each in clauses[at:] if each.objects), [])
        for food in clause.objects or before or after:
            yield clause.verb, food, bool(clause.objects or not before)
        before = clause.objects or before
