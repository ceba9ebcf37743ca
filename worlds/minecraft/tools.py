"""The priming paper's tool choice: a bandit for each block, whose arms are tools."""

import math
from collections.abc import Mapping
from random import Random
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, validate_call

from cogagent.errors import InputError, suggest
from cogagent.memory.words import name_cues
from cogagent.skills import Body, Skill
from cogagent.skills.blocks import MATERIALS, TICK, dig_seconds, tool_item
from cogagent.skills.minecraft import Player
from cogagent.worlds import Metric, Observation, Outcome, World
from cogagent.worlds.minecraft.voxels import VoxelBody

TOOLS = {kind: tool_item(kind) for kind in ("hoe", "axe", "shears", "pickaxe", "shovel")}
"""The item for each of the paper's five tools."""

_ITEMS = dict.fromkeys(TOOLS.values(), 1)


def _known_block(name: str) -> str:
    if name not in MATERIALS:
        raise InputError(f"there is no block '{name}' that can be broken; {suggest(name, MATERIALS)}")
    return name


def _by_label(blocks: Any) -> Any:
    return {block: block for block in blocks} if isinstance(blocks, list | tuple) else blocks


Block = Annotated[str, AfterValidator(_known_block)]
Blocks = Annotated[dict[str, Block], Field(min_length=1), BeforeValidator(_by_label)]


def best_tools(block: str) -> list[str]:
    """Those of the five tools that break a block soonest."""
    least = min(dig_seconds(block, item) for item in TOOLS.values())
    return [tool for tool, item in TOOLS.items() if dig_seconds(block, item) == least]


def digs(name: str) -> tuple[Skill, ...]:
    """The five ways to dig a block."""
    return tuple(Skill("dig", (name, tool)) for tool in TOOLS)


class ToolWorld(World):
    """An episode is ``tries`` digs of one block, each with one of five iron tools.

    ``blocks`` lists the game's names, or maps the agent's names to them; by default it is every block with one
    fastest tool. The reward is 1 for a fastest tool and 0 otherwise, or with ``reward: time``, −ln of the ticks
    that the dig took, plus normal noise of deviation ``noise``.
    """

    metrics = {  # noqa: RUF012
        "regret": Metric("tries with a tool that is not the fastest, over all blocks", low=0, total=True),
        "dig_seconds": Metric("seconds of digging, over all blocks", low=0, total=True),
    }

    @validate_call
    def __init__(
        self,
        blocks: Blocks | None = None,
        tries: Annotated[int, Field(ge=1, le=1_000_000)] = 50,
        shuffle: bool = False,
        reward: Literal["best", "time"] = "best",
        noise: Annotated[float, Field(ge=0, le=100)] = 0.2,
    ) -> None:
        self.blocks: Mapping[str, str] = blocks or {name: name for name in MATERIALS if len(best_tools(name)) == 1}
        self.tries, self.shuffle, self.reward, self.noise = tries, shuffle, reward, noise
        self.episodes = len(self.blocks)
        self.skills: tuple[Skill, ...] = digs(next(iter(self.blocks)))
        self.cues = list(dict.fromkeys(cue for name in self.blocks for cue in name_cues(name)))
        self._order: tuple[int, list[str]] = (-1, [])

    def stage(self, block: str) -> Body:
        """A body that carries the five tools, with this block one step along +z. Live worlds override this."""
        return VoxelBody({(0, -1, 0): "stone", (0, 0, 1): block}, (0, 0, 0), _ITEMS)

    def reset(self, seed: int) -> Observation:
        deal, place = divmod(seed, len(self.blocks))
        if self._order[0] != deal:
            names = list(self.blocks)
            self._order = (deal, Random(deal).sample(names, len(names)) if self.shuffle else names)
        self.name = self._order[1][place]
        self.best = best_tools(self.blocks[self.name])
        self.rng = Random(seed)
        self.dug: list[tuple[str, float]] = []
        self.seconds = 0.0
        self.skills = digs(self.name)
        self._offered = (name_cues(self.name), self.skills)
        return Observation(*self._offered)

    def step(self, skill: Skill) -> Outcome:
        tool = str(skill.args[1]) if skill in self._offered[1] else str(skill)
        block = self.blocks[self.name]
        player = Player(self.stage(block))
        started = player.body.time
        success = tool in TOOLS and player.perform(Skill("dig", (block, TOOLS[tool])))
        seconds = player.body.time - started
        self.dug.append((tool, seconds))
        self.seconds += seconds
        if self.reward == "best":
            reward = float(success and tool in self.best)
        else:
            ticks = max(1.0, (seconds if success else dig_seconds(block)) / TICK)
            reward = self.rng.gauss(-math.log(ticks), self.noise)
        done = len(self.dug) >= self.tries
        return Outcome(Observation(*self._offered, self.seconds), reward, success, seconds, done, action=tool)

    def record(self) -> dict[str, Any]:
        regret = sum(tool not in self.best for tool, _ in self.dug)
        return {"block": self.name, "best": self.best, "regret": regret, "dig_seconds": round(self.seconds, 2)}

    def render(self) -> str:
        lines = [f"{self.name}: try {len(self.dug) + 1} of {self.tries}"]
        for tool in TOOLS:
            times = [seconds for used, seconds in self.dug if used == tool]
            lines.append(f"{tool:8} {len(times):3} tries" + (f", the last {times[-1]:.2f} s" if times else ""))
        return "\n".join(lines)
