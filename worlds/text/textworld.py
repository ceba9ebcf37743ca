"""Games made with TextWorld."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache, reduce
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
from cogagent.worlds.text.grammar import Grammar
from cogagent.worlds.text.logic import Logic, Situation
from cogagent.worlds.world import Observation, Outcome

GAME_SEED = 1
OPEN_GAMES = 128
RESTART_ASKED = "want to restart?"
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
        self.start = Turn(turn.state, self.introduction, 0)

    @cached_property
    def grammar(self) -> Grammar:
        """The commands of its rules, and its dictionary."""
        return Grammar(self.source.stem, self.emulator.story, self.logic.templates(), self.max_score)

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
    """An episode at one moment. It is immutable, and can be pickled."""

    game: Game
    turn: Turn
    situation: Situation
    steps: int = 0
    valid_steps: int = 0
    events: tuple[str, ...] = ()
    """What has brought the situation about, whose key means nothing to another process."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self.game.source, self.turn, self.steps, self.valid_steps, self.events)


def _rebuild(path: Path, turn: Turn, steps: int, valid_steps: int, events: tuple[str, ...]) -> Snapshot:
    logic = (game := open_game(path)).logic
    return Snapshot(game, turn, reduce(logic.after, events, logic.start), steps, valid_steps, events)


class TextWorld(TextGame):
    """``game`` is a .z8 or .json file, a folder of them, or a list of either. Episodes take the games in turn.

    An episode ends with the game or after ``steps`` commands. The skills on offer are the admissible commands.
    """

    extras = {"jericho": "text", "textworld": "text"}  # noqa: RUF012
    privileges = frozenset({"describe", "grammar", "probe", "snapshot", "restore"})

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
        self.probes = 0
        return self.restore(Snapshot(game, game.start, game.logic.start))

    def game_file(self, number: int) -> Path:
        """The file of one of the games."""
        return self.files[number]

    def step(self, skill: Skill) -> Outcome:
        before = self.now.turn
        if before.over or before.fault:
            return Outcome(self._observe(), success=False, terminated=before.over, fault=before.fault)
        observation, turn = self.restore(self._after(skill)), self.now.turn
        spent, reward = not turn.over and self.now.steps >= self.max_steps, float(turn.score - before.score)
        return Outcome(observation, reward, turn.valid, 1.0, turn.over, spent, turn.fault, turn.command)

    def _after(self, skill: Skill) -> Snapshot:
        game, before, situation, steps, valid_steps, history = self.now
        turn = game.emulator.step(before.state, spell(skill))
        text, events, score = game.read(turn.text)
        if RESTART_ASKED in before.text and game.introduction.strip() in text:  # It would report no more events.
            turn = game.start._replace(command=turn.command, valid=True)
            return Snapshot(game, turn, game.logic.start, steps + 1, valid_steps + 1)
        situation = reduce(game.logic.after, events, situation)
        won, score = "*** The End ***" in text, before.score if score is None else score
        over = turn.over or won or "*** You lost! ***" in text
        valid = over or score != before.score or situation.key != self.now.situation.key
        turn = Turn(turn.state, text, score, turn.command, valid, won, over, turn.fault)
        return Snapshot(
            game, turn, situation, steps + 1, valid_steps + valid, (*history, *events) if valid else history
        )

    def record(self) -> dict[str, Any]:
        game, turn = self.now.game, self.now.turn
        files = {"game": str(game.story), "source": str(game.source)}
        probes = {"probes": self.probes} if self.probes else {}
        return files | {"game_seed": GAME_SEED, "won": turn.won} | scored(turn.score, game.max_score) | probes

    def render(self) -> str:
        game, turn, _, steps, *_ = self.now
        return screen(turn.command, turn.fault or turn.text, f"score {turn.score}/{game.max_score}, step {steps}")

    def probe(self, skills: Sequence[Skill], first: bool = False) -> list[bool]:
        """Whether each command would be valid, and nothing more. With ``first``, the list ends at the first that is."""
        found: list[bool] = []
        for skill in skills:
            found.append(self._after(skill).turn.valid)
            if first and found[-1]:
                break
        self.probes += len(found)
        return found

    def grammar(self) -> Grammar:
        """The game's templates and dictionary."""
        return self.now.game.grammar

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
        game, turn, situation, _, valid_steps, _ = self.now
        status = {"score": turn.score, "max_score": game.max_score}
        return Observation(game.emulator.grammar.nouns(turn.text), situation.skills, valid_steps, turn.text, status)
