"""Plays a story file by its walkthrough, on the interpreter that TextWorld uses."""

import re
from collections.abc import Sequence
from pathlib import Path

from cogagent.errors import CogagentError, require
from cogagent.quests.game import Game, Move

_EVENT = re.compile(r"\[([^()\[\]]+) - succeeded\]")


def verify(game: Game, moves: Sequence[Move], story: Path) -> None:
    """Each command must cause just the event that the game's logic expects, and the last must win with every point."""
    frotz = require("jericho", "text").FrotzEnv(str(story), seed=1)
    reply = frotz.step("tw-trace-actions")[0]
    for move in moves:
        reply = frotz.step(command := game.command(move))[0]
        if _EVENT.findall(reply) != [game.say(game.logic.rules[move.rule].event, move)]:
            raise CogagentError(f"the quest could not be won: '{command}' gives {_brief(reply)}")
    if (
        "*** The End ***" not in reply
        or f"You scored {game.max_score} out of a possible {game.max_score}," not in reply
    ):
        raise CogagentError(f"the quest could not be won: its walkthrough ends with {_brief(reply)}")


def _brief(reply: str) -> str:
    return repr(" ".join(reply.split())[:200])
