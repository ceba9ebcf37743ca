"""Free play in Minecraft, from a config, with a memory that lasts from one day to the next."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from cogagent.errors import SettingError
from cogagent.experiments.cell import MEMORY_FILE, Cell
from cogagent.experiments.condition import Condition
from cogagent.experiments.episodes import Episodes
from cogagent.experiments.study import Conclusion
from cogagent.worlds.minecraft.live.tasks import TaskResult


def default_memory() -> Path:
    """Where the player's memory is kept unless the user says otherwise."""
    return user_data_path("cogagent") / "minecraft-play.safetensors"


class Play(Episodes):
    """The list of tasks, once unless ``budget.train`` says more, with a memory that is saved as it goes.

    A lone run with no ``memory.keep`` or ``memory.load`` keeps it in the user's data folder, for the next one.
    """

    def check(self, condition: Condition) -> Iterable[SettingError] | None:
        if condition.world.settings.get("host") and (len(condition.seeds) > 1 or condition.loop.worlds > 1):
            raise SettingError("one player can be on your server only once: use one seed and one world", ("seeds",))
        condition.world.build(phase="train")  # which starts nothing
        return super().check(condition)

    def run(self, cell: Cell) -> Mapping[str, float]:
        condition, several = cell.condition, len(cell.condition.seeds) > 1
        changes: dict[str, Any] = {"world.quiet": True} if several else {}
        if condition.budget.train is None:
            changes["budget.train"] = 1  # or budget.steps would have the tasks done over and over
        if not condition.memory.keep:
            lone = not several and condition.name == "default" and not condition.memory.load
            changes["memory.keep"] = str(default_memory() if lone else cell.beside(MEMORY_FILE))
        cell.condition = condition.vary(changes)
        if (kept := cell.condition.memory.keep) and kept != cell.beside(MEMORY_FILE):
            state = "remembers its earlier play from" if kept.exists() else "has no memory yet, and will keep one in"
            print(f"The player {state} {kept}", file=sys.stderr)
        metrics = super().run(cell)
        for failure in _failures(cell) if several else ():
            print(f"seed {cell.seed}: {failure}", file=sys.stderr)
        return metrics

    def conclude(self, condition: Condition, cells: Sequence[Cell]) -> Conclusion:
        """On the user's server a task is work to be done, and so the run fails with it. Elsewhere it is a trial."""
        conclusion = super().conclude(condition, cells)
        failures = [failure for cell in cells for failure in _failures(cell)]
        if failures and condition.world.settings.get("host"):
            conclusion.failure = failures[-1] + (f" (and {len(failures) - 1} more failed)" if failures[1:] else "")
        return conclusion


def _failures(cell: Cell) -> list[str]:
    """The tasks that failed, and any other fault. One that a player stopped in chat has not failed."""
    found: list[str] = []
    for line in cell.read("episodes"):
        results = [TaskResult.of(result) for result in line.get("tasks", ())]
        failed = [result for result in results if not result and result.reason != "cancelled"]
        found += map(str, failed)
        if "fault" in line and all(result.message != line["fault"] for result in failed):
            found.append(line["fault"])
    return found
