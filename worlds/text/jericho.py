"""Interactive fiction in Z-machine story files, as Jericho plays and scores it."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, validate_call

from cogagent.errors import Caveat, InputError, suggest
from cogagent.files.paths import InputPath
from cogagent.files.validation import one_or_more
from cogagent.memory import AssociativeMemory
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds.text.emulator import Thing, Turn, bindings_of, open_story
from cogagent.worlds.text.game import SEEDS, TextGame, jericho_seed, scored, screen
from cogagent.worlds.text.grammar import Grammar
from cogagent.worlds.text.processor import VALID
from cogagent.worlds.text.recall import ALL_MODES, RecalledActions
from cogagent.worlds.text.story import StoryPath, read_story
from cogagent.worlds.world import Observation, Outcome

UNBOUND = (
    "it plays, but its score and maximum read 0, only the standard endings are seen, "
    "and valid actions come from common templates and the words on the screen"
)
AS_TEXTWORLD = "; TextWorld's games are scored in the world `textworld`"
WAIT = (Skill("wait"),)
"""What is on offer where no command changes anything."""


class Snapshot(NamedTuple):
    """An episode at one moment. It is immutable, and serves any world of the same story file."""

    turn: Turn
    game_seed: int
    valid_steps: int
    wasted: int
    story: int


class JerichoWorld(TextGame):
    """The story file ``game``: a path, or the name of one that `cogagent data jericho` downloads.

    An episode ends with the game, after ``valid_steps`` commands that changed the world or the score, or after
    ``patience`` in a row that did not. Training plays ``game_seed``; with None, and in a test, each episode has its
    own. ``valid_actions`` puts the valid commands in each observation. The fast mode learns as it goes, and
    starts from ``valid_memory`` if that names a file from `cogagent valid-actions`.
    """

    extras = {"jericho": "text"}  # noqa: RUF012
    privileges = frozenset({"probe", "valid", "grammar", "describe", "snapshot", "restore", "fingerprint", "tree"})
    shared: RecalledActions
    turn: Turn
    valid_steps: int
    probes: int

    @validate_call
    def __init__(
        self,
        game: StoryPath,
        valid_steps: Annotated[int, Field(ge=1)] = 100,
        patience: Annotated[int, Field(ge=1)] = 1000,
        game_seed: Annotated[int, Field(ge=-SEEDS, lt=SEEDS)] | None = 1,
        valid_actions: Literal["none", "recalled", "fast", "exact"] = "none",
        valid_memory: InputPath | None = None,
        phase: str = "train",
    ) -> None:
        self.path: Path = game
        self.emulator = open_story(game)
        if not self.emulator.supported:
            hint = AS_TEXTWORLD if game.with_suffix(".json").exists() else ""
            self.caveats = (f"Jericho has no bindings for {game}: {UNBOUND}{hint}",)
            warnings.warn(self.caveats[0], Caveat, stacklevel=1)
        self.shared = RecalledActions(self.emulator, AssociativeMemory.load(valid_memory) if valid_memory else None)
        self.max_valid_steps, self.patience, self.offers = valid_steps, patience, valid_actions
        self.fixed_seed, self.phase = game_seed, phase
        self._nouns = self.emulator.grammar.nouns
        self._begin(1 if game_seed is None else game_seed)

    @classmethod
    def fragile(cls, settings: Mapping[str, Any]) -> str | None:
        """Frotz's C code trusts a story's text and tables, and only those that Jericho knows are known to be sound."""
        return next((str(game) for game in one_or_more(settings["game"]) if not bindings_of(read_story(game))), None)

    def reset(self, seed: int) -> Observation:
        if self.fixed_seed is not None and self.phase != "test":
            seed = self.fixed_seed
        elif self.fixed_seed is not None and (seed - self.fixed_seed) % SEEDS == 0:
            seed += SEEDS // 2
        self._begin(seed)
        return self._observe()

    def step(self, skill: Skill) -> Outcome:
        before = self.turn
        if before.over or before.fault:
            return Outcome(self._observe(), success=False, terminated=before.over, fault=before.fault)
        turn = self.turn = self.emulator.step(before.state, spell(skill))
        if turn.valid:
            self.valid_steps, self.wasted = self.valid_steps + 1, 0
        else:
            self.wasted += 1
        spent = not turn.over and (self.valid_steps >= self.max_valid_steps or self.wasted >= self.patience)
        reward = float(turn.score - before.score)
        return Outcome(self._observe(), reward, turn.valid, 1.0, turn.over, spent, turn.fault, turn.command)

    def record(self) -> dict[str, Any]:
        game = {"game": self.emulator.name, "game_seed": self.game_seed}
        counts = {"valid_steps": self.valid_steps, "probes": self.probes, "won": self.turn.won}
        return game | scored(self.turn.score, self.emulator.grammar.max_score) | counts

    def resume(self, record: Mapping[str, Any]) -> None:
        self.probes = record.get("probes", self.probes)

    def render(self) -> str:
        turn, most = self.turn, self.emulator.grammar.max_score
        return screen(turn.command, turn.fault or turn.text, f"score {turn.score}/{most}, step {self.valid_steps}")

    def probe(self, skills: Sequence[Skill], first: bool = False) -> list[bool]:
        """Whether each command would be valid, and nothing more. With ``first``, the list ends at the first that is."""
        found = self.emulator.probe(self.turn.state, list(map(spell, skills)), int(first))
        self.probes += len(found)
        return [flags & VALID != 0 for flags in found[:, 0].tolist()]

    def valid(self, mode: str = "exact") -> tuple[Skill, ...]:
        """One command for each change that can be made to the world now."""
        if mode not in ALL_MODES:
            raise InputError(f"there is no mode '{mode}' of valid actions; {suggest(mode, ALL_MODES)}")
        before = self.shared.probes
        skills = () if self.turn.over else self.shared.find(self.turn.state, mode, self.findings)
        self.probes += self.shared.probes - before
        return skills

    def grammar(self) -> Grammar:
        """The game's templates and dictionary."""
        return self.emulator.grammar

    def describe(self) -> tuple[str, str]:
        """The replies to "look" and "inventory", with no time passing."""
        self.probes += 2
        return self.shared.describe(self.turn.state)

    def snapshot(self) -> Snapshot:
        """The episode now, for ``restore``."""
        return Snapshot(self.turn, self.game_seed, self.valid_steps, self.wasted, self.emulator.checksum)

    def restore(self, snapshot: Snapshot) -> Observation:
        """Go back, or forward, to a snapshot: its score, its count of steps and its random numbers too."""
        if not isinstance(snapshot, Snapshot) or snapshot.story != self.emulator.checksum:
            raise InputError(f"the snapshot is of another story file than {self.path}")
        self.turn, self.game_seed, self.valid_steps, self.wasted, _ = snapshot
        return self._observe()

    def fingerprint(self) -> int:
        """A hash of the objects' places and attributes, read from the game's memory."""
        return self.emulator.survey(self.turn.state)[1]

    def tree(self) -> tuple[list[Thing], int]:
        """The game's objects, read from its memory, and the player's number (0 if it is not known)."""
        return self.emulator.tree(self.turn.state), self.emulator.player

    def _begin(self, seed: int) -> None:
        self.game_seed = jericho_seed(seed)
        self.turn = self.emulator.start(self.game_seed)
        self.valid_steps = self.wasted = self.probes = 0

    def _observe(self) -> Observation:
        text, skills = self.turn.text, () if self.offers == "none" else self.valid(self.offers) or WAIT
        status = {"score": self.turn.score, "max_score": self.emulator.grammar.max_score}
        return Observation(self._nouns(text), skills, self.valid_steps, text, status)
