"""A person's turn at a game. The emulator opens no files, whatever is typed."""

import re
from pathlib import Path

from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds.text.textworld import TextWorld
from cogagent.worlds.world import Observation

MAX_COMMAND = 200
HINT = "?"
_BANNER = re.compile(r"\A(?:[ \\/|_$>]*\n)+")
_LAST_QUESTION = re.compile(r"Would you like to RESTART.*", re.DOTALL)


class Player:
    """Plays a TextWorld game. Besides its commands, "?" lists those that are possible now."""

    def __init__(self, game: Path) -> None:
        self._world = TextWorld(game, steps=10**9)
        self._seen: Observation
        self.introduction = self._restart()

    def say(self, command: str) -> str:
        """The game's reply."""
        command = command[:MAX_COMMAND].strip()
        if command == HINT:
            return "\n".join(map(spell, self._seen.skills))
        if command.lower() == "restart":
            return self._restart()
        outcome = self._world.step(Skill(command))
        self._seen = outcome.observation
        self.over, self.won = outcome.terminated or bool(outcome.fault), self._world.record()["won"]
        return outcome.fault or _tidy(self._seen.text or "")

    @property
    def score(self) -> tuple[int, int]:
        """The score and the most there is."""
        record = self._world.record()
        return record["score"], record["max_score"]

    def _restart(self) -> str:
        self._seen, self.over, self.won = self._world.reset(0), False, False
        return _tidy(_BANNER.sub("", self._seen.text or ""))


def _tidy(reply: str) -> str:
    reply = re.sub(r"^ +(?=\*)| +$", "", _LAST_QUESTION.sub("", reply), flags=re.MULTILINE)
    return re.sub(r"\n{3,}", "\n\n", reply).strip()
