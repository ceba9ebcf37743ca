"""The phrases of a scene: its room, its objects, and which is on, in or under which."""

from functools import lru_cache

from cogagent.memory import phrases
from cogagent.memory.phrases import Vocabulary
from cogagent.memory.words import fold
from cogagent.policies.shakg.senses import Sight

MAX_PHRASES = 12


@lru_cache(maxsize=1 << 14)
def phrases_of(sight: Sight, most: int) -> tuple[str, ...]:
    """The phrases of what a policy sees."""
    names = dict.fromkeys(str(name) for skill in sight.valid for name in skill.args)
    return scene_phrases(sight.look, sight.inventory, tuple(names), most)


def scene_phrases(look: str, inventory: str, names: tuple[str, ...] = (), most: int = MAX_PHRASES) -> tuple[str, ...]:
    """Each of ``names``, then up to ``most`` in all: the room, relations such as "bottle on table", and other things.

    ``names`` are the objects of the commands on offer. Their words help the extractor to find whole names.
    """
    room, opening = phrases.heading(look)
    body = look.strip().partition("\n")[2] if opening else look
    vocabulary = Vocabulary(frozenset(word for name in names for word in fold(name).split()))

    def whole(phrase: str) -> str:
        fitting = (name for name in names if f" {phrase} " in f" {fold(name)} ")
        return min(fitting, key=len, default=phrase)

    stated = phrases.relations(body, vocabulary if names else None)
    relations = [
        f"{whole(thing)} {placing} {whole(place)}" for thing, placing, place in stated if whole(thing) != whole(place)
    ]
    things = [*phrases.carried(inventory), *phrases.phrases(body)]
    others = [thing for thing in things if thing.split()[-1] not in vocabulary.nouns]
    return tuple(dict.fromkeys([*names, fold(room), *relations, *others]))[: max(most, len(names))]
