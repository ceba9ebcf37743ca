"""What a network is shown of a text game: four texts, the score, the things in the scene, and the valid commands."""

import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from cogagent.errors import CogagentError, SettingError
from cogagent.loop import Context, ask_all
from cogagent.memory import phrases
from cogagent.memory.graph import KnowledgeGraph, Scene
from cogagent.memory.phrases import Vocabulary
from cogagent.memory.words import fold
from cogagent.neural.tables import Names
from cogagent.skills import Skill
from cogagent.skills.text import SLOT, spell
from cogagent.worlds import World

ValidActions = Literal["recalled", "fast", "exact", "offered"]
PARTS = ("description", "inventory", "feedback", "action")
SLOTS = 2
NOTHING = -1
_SIGHTS_KEPT = 10_000

Answers = tuple[str, str, tuple[Skill, ...]]
"""The replies to "look" and "inventory", and the valid commands."""
Code = tuple[int, int, int]
"""A command as the numbers of its template and its objects, with ``NOTHING`` for an object that it lacks."""


@dataclass(frozen=True, eq=False)
class Sight:
    """All that follows from the replies to "look" and "inventory" and from the valid commands."""

    look: str
    inventory: str
    valid: tuple[Skill, ...]
    scene: Scene
    """Its room's name ends in a checksum of the first sentence, and its things include those of valid commands."""
    codes: tuple[Code, ...]
    """Of the valid commands."""


class Percept(NamedTuple):
    """One world at one step."""

    texts: tuple[str, str, str, str]
    """As in ``PARTS``."""
    score: float
    sight: Sight


class Lexicon:
    """Numbers the templates and things of commands. A template is listed after its count of objects: "1 take OBJ"."""

    def __init__(self, templates: Names, things: Names) -> None:
        self.templates, self.things = templates, things

    def add(self, skill: Skill) -> Code:
        """A command's code. Its template and objects are numbered if they are new."""
        if len(skill.args) > SLOTS:
            raise CogagentError(f"the network's commands have {SLOTS} objects at most, and the world offers {skill}")
        first, second, *_ = (*(self.things[str(name)] for name in skill.args), NOTHING, NOTHING)
        return self.templates[f"{len(skill.args)} {skill.verb}"], first, second

    def find(self, template: str, objects: Sequence[str]) -> Code | None:
        """A command's code, if its template and objects are known."""
        numbers = [self.templates.get(f"{len(objects)} {template}"), *map(self.things.get, objects)]
        known = [number for number in numbers if number is not None] + [NOTHING] * SLOTS
        return None if None in numbers else (known[0], known[1], known[2])

    def skill(self, code: Sequence[int]) -> Skill:
        """The command of a code."""
        name = self.templates.listed[code[0]]
        return Skill(name[2:], tuple([self.things.listed[thing] for thing in code[1 : 1 + int(name[0])]]))

    def slots(self) -> list[int]:
        """Each template's count of objects."""
        return [int(name[0]) for name in self.templates.listed]


class Senses:
    """Reads a batch of worlds. ``plays`` is told the game's name, where the world has a grammar.

    With ``valid_actions="offered"``, the templates are those of the skills that the world has offered so far.
    """

    def __init__(self, lexicon: Lexicon, valid_actions: ValidActions, plays: Callable[[str], None]) -> None:
        self.lexicon, self.valid_actions, self.plays = lexicon, valid_actions, plays
        self.graph, self.dictionary = KnowledgeGraph(), 0
        """``dictionary`` counts the game's words, once its grammar has been read."""
        self.sight = lru_cache(_SIGHTS_KEPT)(self._sight)
        self._last: dict[int, tuple[int, float, Answers]] = {}
        self._commands: dict[int, str] = {}

    @property
    def privileges(self) -> Collection[str]:
        """What it asks of a world."""
        return ("describe",) if self.valid_actions == "offered" else ("describe", "grammar", "valid")

    def check(self, world: World) -> list[SettingError]:
        """Refuse a game that loaded weights do not belong to."""
        if self.valid_actions != "offered" and (grammar := getattr(world, "grammar", None)):
            self.plays(grammar().name)
        elif self.valid_actions == "offered" and getattr(world, "offers", None) == "none":
            raise SettingError("this world offers no commands unless world.valid_actions is set", ("valid_actions",))
        return []

    def meet(self, grammar: Any) -> None:
        """Take a game's templates and dictionary."""
        self.plays(grammar.name)
        for template in grammar.templates:
            if (count := template.count(SLOT)) <= SLOTS:
                self.lexicon.templates[f"{count} {template}"]
        self.graph, self.dictionary = KnowledgeGraph(Vocabulary.of(grammar)), len(grammar.words)

    def read(self, contexts: Sequence[Context]) -> list[Percept]:
        """What each world shows now."""
        if not self.dictionary and self.valid_actions != "offered":
            try:
                self.meet(contexts[0].ask("grammar"))
            except SettingError as error:
                raise error.within("policy") from error
        if moved := [context for context in contexts if self._has_moved(context)]:
            asked = () if self.valid_actions == "offered" else (("valid", self.valid_actions),)
            for context, answers in zip(moved, ask_all(moved, ("describe",), *asked), strict=True):
                # A world that gives no answer ends its episode at the next step, whatever is chosen.
                (look, inventory), valid, *_ = (*(answers or (("", ""),)), context.observation.skills)
                self._last[context.index] = context.steps, context.observation.time, (look, inventory, tuple(valid))
        percepts = list(map(self._percept, contexts))
        if not self.lexicon.templates:
            raise CogagentError("the world offers no command, so the network has no template to choose")
        return percepts

    def did(self, context: Context, skill: Skill) -> None:
        """Note a world's command, which the next percept shows."""
        self._commands[context.index] = spell(skill)

    def end(self, context: Context) -> None:
        """Forget a world's episode."""
        self._last.pop(context.index, None)
        self._commands.pop(context.index, None)

    def state(self) -> dict[str, Any]:
        """The last command and answers of each world, as JSON values."""
        return {"commands": list(self._commands.items()), "last": list(self._last.items())}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Go on from a ``state``."""
        self._commands = dict(state["commands"])
        self._last = {world: (steps, time, answers_of(shown)) for world, (steps, time, shown) in state["last"]}
        self.sight.cache_clear()

    def _has_moved(self, context: Context) -> bool:
        """Where a world's clock has started and has since stood still, the last command changed nothing."""
        steps, time, _ = self._last.get(context.index, (-1, 0.0, None))
        return steps != context.steps and not 0 < time == context.observation.time

    def _percept(self, context: Context) -> Percept:
        sight = self.sight(*self._last[context.index][-1])
        observation = context.observation
        status: Mapping[str, Any] = observation.arrays or {}
        texts = sight.look, sight.inventory, observation.text or "", self._commands.get(context.index, "")
        return Percept(texts, status.get("score", 0), sight)

    def _sight(self, look: str, inventory: str, valid: tuple[Skill, ...]) -> Sight:
        scene, (title, opening) = self.graph.read(look, inventory), phrases.heading(look)
        named = dict.fromkeys(str(name) for skill in valid for name in skill.args)
        listed = fold(inventory)
        held = dict.fromkeys((*scene.held, *(name for name in named if f" {name}" in listed and name != "all")))
        things = dict.fromkeys((*scene.things, *(name for name in named if name not in held)))
        room = f"{title} #{zlib.crc32(opening.encode()) % 2**16:04x}"
        scene = scene._replace(room=room, things=tuple(things), held=tuple(held))
        return Sight(look, inventory, valid, scene, tuple(map(self.lexicon.add, valid)))


def answers_of(stored: Sequence[Any]) -> Answers:
    """Answers that have been through JSON."""
    look, inventory, valid = stored
    return look, inventory, tuple(Skill(verb, tuple(args)) for verb, args in valid)
