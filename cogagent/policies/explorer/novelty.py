"""Tells a feat, such as opening a hidden door, from the game's stock replies."""

import re
from functools import lru_cache

from cogagent.memory.episodic import EpisodicMemory, Moment

RARE = 3
"""A reply that commands with more than this many different objects have had is a stock reply."""
_WORD = re.compile(r"[a-z]+")
_WORDS_KEPT = 12


class Novelty:
    """Compares replies with the names of things left out, so that dropping one thing is like dropping another."""

    def __init__(self, episodic: EpisodicMemory) -> None:
        self.episodic = episodic
        self._causes: dict[str, set[tuple[str, ...]]] = {}
        self._first_found: dict[str, str] = {}

    def assess(self, moment: Moment) -> tuple[str, bool]:
        """The feat of a step that stayed in its room, or "" if it was ordinary; and whether it is the first such."""
        if gained := moment.gained:
            room, new = moment.scene.room, gained[0] not in self._first_found
            found = [thing for thing in gained if self._first_found.setdefault(thing, room) == room]
            return f"got {found[0]}" if found and not moment.origin.lost else "", new
        gist = _gist(moment.reply, moment.action[1])
        causes = self._causes.setdefault(gist, set())
        new = not causes
        if moment.reward > 0:
            return f"{gist} for points", new
        if gist not in self.episodic.commonplace:
            causes.add(moment.action[1])
            if len(causes) <= (1 if moment.lost else RARE):
                return gist, new
            self.episodic.dismiss(gist)
        return "", False


@lru_cache(maxsize=1 << 14)
def _gist(reply: str, objects: tuple[str, ...]) -> str:
    """The first words of a reply, without what lies between an article and the name of one of the objects."""
    named = set(_WORD.findall(" ".join(objects)))
    lines = (line for line in reply.lower().split("\n") if line.strip() and not line.startswith("("))
    words: list[str] = []
    for word in _WORD.findall(next(lines, "")):
        if word in named:
            articles = [-back for back in range(1, min(4, len(words)) + 1) if words[-back] in ("the", "a")]
            del words[articles[0] if articles else len(words) :]
        else:
            words.append(word)
    return " ".join(words[:_WORDS_KEPT]) or "silence"
