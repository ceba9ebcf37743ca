"""The priming paper's tool choice as a text game."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain, zip_longest
from random import Random
from typing import Annotated, Any

from pydantic import AfterValidator, Field, validate_call

from cogagent.errors import InputError
from cogagent.memory.words import name_cues
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds.minecraft.tools import TOOLS, Block, ToolWorld, best_tools, digs
from cogagent.worlds.text.grammar import Grammar
from cogagent.worlds.text.mine_game import HOLDS, mine_file, spoken
from cogagent.worlds.text.textworld import TextWorld
from cogagent.worlds.world import Metric, Observation, Outcome

MAX_BLOCKS = 60
DIG = "dig OBJ with OBJ"
TEMPLATES = (DIG, "examine OBJ", "drop OBJ", "look", "inventory")


def draw_blocks(count: int, seed: int) -> list[str]:
    """Blocks with one fastest tool, in random order. Each tool that is ever fastest is so equally often."""
    rng, piles = Random(seed), {tool: list[str]() for tool in TOOLS}
    for block in ToolWorld().blocks:
        piles[best_tools(block)[0]].append(block)
    shuffled = [rng.sample(pile, len(pile)) for pile in rng.sample(list(piles.values()), len(piles))]
    dealt = [block for block in chain.from_iterable(zip_longest(*shuffled)) if block]
    return rng.sample(dealt[:count], count)


def _one_answer(block: str) -> str:
    if len(tools := best_tools(block)) > 1:
        raise InputError(f"'{block}' has no single fastest tool: {', '.join(tools)} are equally fast")
    return block


BlockCount = Annotated[int, Field(ge=1, le=MAX_BLOCKS)]
_Listed = Annotated[list[Annotated[Block, AfterValidator(_one_answer)]], Field(min_length=1, max_length=MAX_BLOCKS)]


class TextMine(TextWorld):
    """Each gallery is closed by a block, which breaks, for a point, only under its fastest tool in Minecraft.

    ``blocks`` lists them, or is how many to draw from ``seed``. The skills and cues are those of ``minecraft-tools``.
    """

    metrics = {  # noqa: RUF012
        "regret": Metric("commands that broke no block, in all", low=0, total=True),
        **{name: metric for name, metric in TextWorld.metrics.items() if name != "probes"},
    }
    privileges = TextWorld.privileges | {"grammar", "valid"}

    @validate_call
    def __init__(
        self,
        blocks: BlockCount | _Listed = 10,
        seed: Annotated[int, Field(ge=0)] = 0,
        steps: Annotated[int, Field(ge=1)] = 100,
    ) -> None:
        self.blocks = draw_blocks(blocks, seed) if isinstance(blocks, int) else blocks
        self.cues = list(dict.fromkeys(cue for block in self.blocks for cue in name_cues(block)))
        self._commands = {
            spell(skill): Skill(DIG, (spoken(block), tool))
            for block in self.blocks
            for skill, tool in zip(digs(block), TOOLS, strict=True)
        }
        super().__init__(mine_file(self.blocks), steps)
        self.episodes = None

    def step(self, skill: Skill) -> Outcome:
        """As in Minecraft, a dig with a wrong tool is a valid step that earns nothing."""
        outcome = super().step(self._commands.get(spell(skill), skill))
        outcome.success |= self.now.turn.text.startswith(HOLDS)
        return outcome

    def record(self) -> dict[str, Any]:
        return super().record() | {"regret": self.now.steps - self.now.turn.score}

    def grammar(self) -> Grammar:
        """The game's dictionary, with the templates that mean something in it."""
        grammar = copy(self.now.game.emulator.grammar)
        grammar.name, grammar.templates, grammar.max_score = "mine", TEMPLATES, len(self.blocks)
        return grammar

    def valid(self, mode: str = "exact") -> tuple[Skill, ...]:
        """The five digs, right or wrong, with the block named by its last word."""
        return tuple(Skill(DIG, (block.rpartition("_")[2], tool)) for block in self._ahead() for tool in TOOLS)

    @classmethod
    def summarise(cls, episodes: Sequence[Mapping[str, Any]]) -> dict[str, float]:
        """The regret is that of training, if there was any."""
        trained = [line for line in episodes if line["phase"] == "train"] or episodes
        summary = {name: value for name, value in super().summarise(episodes).items() if name != "probes"}
        return {"regret": float(sum(line["steps"] - line["score"] for line in trained)), **summary}

    def _ahead(self) -> list[str]:
        """The block that the gallery's description names, if the player is still in the mine."""
        return self.blocks[self.now.turn.score :][:1]

    def _observe(self) -> Observation:
        cues, skills = next(((name_cues(block), digs(block)) for block in self._ahead()), ((), ()))
        return replace(super()._observe(), cues=cues, skills=skills)
