"""One agent learns in Minecraft or in the text mine, and its memory primes another agent in the other world."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from cogagent.errors import CogagentError, SettingError
from cogagent.experiments.cell import MEMORY_FILE, Cell
from cogagent.experiments.condition import Condition, make_condition
from cogagent.experiments.episodes import Episodes
from cogagent.files.paths import Paths
from cogagent.worlds import Metric
from cogagent.worlds.minecraft.tools import ToolWorld
from cogagent.worlds.text.mine import TextMine, draw_blocks

REGRET = Metric("training steps that were not a dig with the fastest tool", low=0, total=True)
SOURCE = "source"


def _condition(written: dict[str, Any], info: ValidationInfo) -> Condition:
    return make_condition(SOURCE, {"trace": "none"} | written, info.context or Paths())


class Transfer(Episodes):
    """``source`` is a config for the other world. If ``primed``, it is played first, and hands on its memory alone.

    Each seed has a mine of its own. Minecraft has that mine's blocks, or with ``unseen`` every block but those.
    """

    def __init__(
        self, source: Annotated[dict[str, Any], AfterValidator(_condition)], primed: bool = True, unseen: bool = False
    ) -> None:
        self.source: Any = source
        self.primed, self.unseen = primed, unseen

    def check(self, condition: Condition) -> Iterable[SettingError] | None:
        if self.primed and (condition.memory.load or condition.memory.keep):
            message = "a primed agent starts from its source's memory; give the file to study.source.memory"
            raise SettingError(message, ("memory", "load" if condition.memory.load else "keep"))
        source, target = self._pair(condition, condition.seeds[0])
        try:
            super().check(source)
        except SettingError as error:
            raise error.within(SOURCE).within("study") from error
        return super().check(target)

    def metrics(self, condition: Condition) -> Mapping[str, Metric]:
        return {"regret": REGRET}

    def run(self, cell: Cell) -> Mapping[str, float]:
        source, target = self._pair(cell.condition, cell.seed)
        if self.primed:
            teacher = Cell(source, cell.seed, None, cell.folder / SOURCE)
            if not teacher.finished:
                teacher.run()
            if not (memory := teacher.folder / MEMORY_FILE).exists():
                raise CogagentError(f"{cell.condition.name}: its source's policy wrote nothing to the memory")
            target = replace(target, memory=target.memory.model_copy(update={"load": memory}))
        cell.condition = target
        return {"regret": super().run(cell)["regret"]}

    def _pair(self, target: Condition, seed: int) -> tuple[Condition, Condition]:
        """The source and the target, with a seed's blocks. A list of blocks that the config gives is kept."""
        mine, minecraft = (target, self.source) if _plays(target, TextMine) else (self.source, target)
        if not _plays(mine, TextMine) or not _plays(minecraft, ToolWorld):
            raise SettingError("of world and study.source.world, one must be text-mine and one minecraft-tools")
        blocks = mine.world.settings["blocks"]
        if isinstance(blocks, int):
            blocks = draw_blocks(blocks, mine.world.settings["seed"] + seed)
        others = [block for block in ToolWorld().blocks if block not in blocks]
        theirs = minecraft.world.settings["blocks"] or (others if self.unseen else blocks)
        pair = minecraft.vary({"world.blocks": theirs}), mine.vary({"world.blocks": blocks})
        return pair if mine is target else (pair[1], pair[0])


def _plays(condition: Condition, world: type) -> bool:
    return "world" in condition.parts and condition.world.factory is world
