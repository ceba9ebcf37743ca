"""Games made with TextWorld."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field, ValidationInfo, WrapValidator, validate_call

from cogagent import data
from cogagent.errors import InputError, require
from cogagent.files.paths import InputPath
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds.text.compiling import game_files, json_of, load_game
from cogagent.worlds.text.emulator import Turn, open_story
from cogagent.worlds.text.game import TextGame, scored, screen
from cogagent.worlds.text.logic import Logic, Situation
from cogagent.worlds.world import Observation, Outcome

GAME_SEED = 1
OPEN_GAMES = 128
_PROMPT = re.compile(r"(?<!\s)\s*>[^>]*$")
_SCORE = re.compile(r"<score>\s*(-?\d+)\s*</score>")
_TAGGED = re.compile(r"<(score|moves)>.*?</\1>", re.DOTALL)
_FINAL_SCORE = re.compile(r"You scored (-?\d+) out of")


def _games(written: Any, as_path: Any, info: ValidationInfo) -> Any:
    """A path that leads nowhere else is looked for in the data folder, as "twc/easy/train" is."""
    try:
        path = as_path(written)
    except ValueError:
        if not (inside := data.folder() / str(written)).exists():
            raise
        path = as_path(inside)
    game_files(path)
    return path


GamesPath = Annotated[InputPath, WrapValidator(_games)]


class Game:
    """One game, which keeps no episode in progress."""

    def __init__(self, path: Path) -> None:
        self.source = path
        self.story, described = load_game(path)
        self.emulator = open_story(self.story)
        try:
            self.logic = Logic(described)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{json_of(path)}: its rules do not fit together ({error!r})") from error
        self.max_score: int = described.max_score
        self._events = require("textworld.envs.wrappers.tw_inform7", "text")._detect_i7_events_debug_tags
        self.read = lru_cache(maxsize=4096)(self._read)
        turn = self.emulator.start(GAME_SEED)
        self.introduction = self.read(turn.text)[0]
        for command in ("tw-extra-infos score", "tw-trace-actions"):
            turn = self.emulator.step(turn.state, command)
        self.start = Turn(turn.state, "", 0)

    def _read(self, reply: str) -> tuple[str, list[str], int | None]:
        """What a player sees of a reply, the events in it, and the score."""
        scores = _FINAL_SCORE.findall(reply) or _SCORE.findall(reply)
        events, text = self._events(_TAGGED.sub("", reply))
        if not self.emulator.supported:
            text = _PROMPT.sub("\n", text)
        return text, events, int(scores[-1]) if scores else None


def open_game(path: Path) -> Game:
    """The process's one copy of a game, so that seeds and conditions share what has been worked out about it."""
    stamps = tuple(each.stat().st_mtime_ns for each in (path, json_of(path)) if each.exists())
    return _open(path, stamps)


@lru_cache(maxsize=OPEN_GAMES)
def _open(path: Path, stamps: tuple[int, ...]) -> Game:
    return Game(path)


class Snapshot(NamedTuple):
    """An episode at one moment. It is immutable."""

    game: Game
    turn: Turn
    situation: Situation
    steps: int


class TextWorld(TextGame):
    """``game`` is a .z8 or .json file, a folder of them, or a list of either. Episodes take the games in turn.

    An episode ends with the game or after ``steps`` commands. The skills on offer are the admissible commands.
    """

    extras = {"jericho": "text", "textworld": "text"}  # noqa: RUF012
    privileges = frozenset({"describe", "snapshot", "restore"})

    @validate_call
    def __init__(
        self,
        game: GamesPath | Annotated[list[GamesPath], Field(min_length=1)],
        steps: Annotated[int, Field(ge=1)] = 100,
    ) -> None:
        self.files = [file for path in (game if isinstance(game, list) else [game]) for file in game_files(path)]
        self.episodes, self.max_steps = len(self.files), steps
        self.reset(0)

    def reset(self, seed: int) -> Observation:
        game = open_game(self.game_file(seed % (self.episodes or 1)))
        return self.restore(Snapshot(game, game.start._replace(text=game.introduction), game.logic.start, 0))

    def game_file(self, number: int) -> Path:
        """The file of one of the games."""
        return self.files[number]

    def step(self, skill: Skill) -> Outcome:
        game, before, situation, steps = self.now
        if before.over or before.fault:
            return Outcome(self._observe(), success=False, terminated=before.over, fault=before.fault)
        turn = game.emulator.step(before.state, spell(skill))
        text, events, score = game.read(turn.text)
        for event in events:
            situation = game.logic.after(situation, event)
        won, score = "*** The End ***" in text, before.score if score is None else score
        over = turn.over or won or "*** You lost! ***" in text
        valid = over or score != before.score or situation.key != self.now.situation.key
        turn = Turn(turn.state, text, score, turn.command, valid, won, over, turn.fault)
        observation = self.restore(Snapshot(game, turn, situation, steps + 1))
        spent = not over and steps + 1 >= self.max_steps
        return Outcome(observation, float(score - before.score), valid, 1.0, over, spent, turn.fault, turn.command)

    def record(self) -> dict[str, Any]:
        game, turn = self.now.game, self.now.turn
        files = {"game": str(game.story), "source": str(game.source)}
        return files | {"game_seed": GAME_SEED, "won": turn.won} | scored(turn.score, game.max_score)

    def render(self) -> str:
        game, turn, _, steps = self.now
        return screen(turn.command, turn.fault or turn.text, f"score {turn.score}/{game.max_score}, step {steps}")

    def describe(self) -> tuple[str, str]:
        """The replies to "look" and "inventory", with no time passing."""
        game, state = self.now.game, self.now.turn.state
        look, inventory = (game.read(game.emulator.step(state, each).text)[0] for each in ("look", "inventory"))
        return look, inventory

    def snapshot(self) -> Snapshot:
        """The episode now, for ``restore``."""
        return self.now

    def restore(self, snapshot: Snapshot) -> Observation:
        """Go back, or forward, to a snapshot."""
        if not isinstance(snapshot, Snapshot):
            raise InputError("the snapshot is not of a TextWorld game")
        self.now = snapshot
        return self._observe()

    def _observe(self) -> Observation:
        game, turn, situation, steps = self.now
        status = {"score": turn.score, "max_score": game.max_score}
        return Observation(game.emulator.grammar.nouns(turn.text), situation.skills, steps, turn.text, status)
