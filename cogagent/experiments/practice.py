"""The study behind the live mazes: practise, unless a memory is given, and then play."""

from collections.abc import Mapping

from pydantic import PositiveInt

from cogagent.experiments.cell import Cell
from cogagent.experiments.episodes import Episodes


class Practice(Episodes):
    """Trains for ``episodes``, or not at all if there is a ``memory.load``. ``budget.train`` overrides both."""

    def __init__(self, episodes: PositiveInt = 30) -> None:
        self.episodes = episodes

    def run(self, cell: Cell) -> Mapping[str, float]:
        condition = cell.condition
        if condition.budget.train is None:
            cell.condition = condition.vary({"budget.train": 0 if condition.memory.load else self.episodes})
        return super().run(cell)
