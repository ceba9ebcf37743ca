"""Progress bars: one for each condition."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeElapsedColumn

from cogagent.experiments.cell import Cell

_CELLS_POLLED = 64


class Bars(Progress):
    """Counts finished cells, and adds the shares that running cells leave in their folders."""

    def __init__(self, cells: Sequence[Cell], waiting: Sequence[Cell], shown: bool) -> None:
        self._waiting = {id(cell): cell for cell in waiting}
        self._totals = Counter(cell.condition.name for cell in cells)
        self._done = self._totals - Counter(cell.condition.name for cell in waiting)
        self._bars: dict[str, TaskID] = {}
        console = Console(stderr=True)
        columns = (
            TextColumn("{task.description}"),
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.fields[cells]}"),
        )
        shown = shown and (console.is_terminal or console.is_jupyter)
        super().__init__(*columns, TimeElapsedColumn(), console=console, transient=True, disable=not shown)
        self._bars = {name: self.add_task(name, total=total, cells="") for name, total in self._totals.items()}

    def finish(self, cell: Cell) -> None:
        """A cell is done."""
        del self._waiting[id(cell)]
        self._done[cell.condition.name] += 1

    def get_renderables(self) -> Iterable[RenderableType]:
        shares: dict[str, float] = dict.fromkeys(self._bars, 0.0)
        for cell in list(self._waiting.values())[:_CELLS_POLLED]:
            with suppress(OSError, ValueError, KeyError):
                shares[cell.condition.name] += float((cell.folder / "progress").read_text(encoding="utf-8"))
        for name, bar in self._bars.items():
            done = self._done[name]
            self.update(bar, completed=done + shares[name], cells=f"{done}/{self._totals[name]} cells")
        return super().get_renderables()
