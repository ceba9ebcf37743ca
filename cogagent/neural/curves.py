"""Curves of training, for TensorBoard."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

CURVE_STEPS = 1000
"""A point on a curve is the mean over at least this many steps."""


class Curves:
    """Goes to ``folder``/tensorboard, if there is a folder. ``steps`` counts those that the worlds have taken."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.steps = self._plotted = 0
        self._values: dict[str, list[float]] = defaultdict(list)
        self._writer: Any = None

    def note(self, values: Mapping[str, float]) -> None:
        """Add values to the curves of these names."""
        if self.folder:
            for name, value in values.items():
                self._values[name].append(value)
            if self.steps >= self._plotted + CURVE_STEPS:
                self._plot()

    def resume(self, steps: int) -> None:
        """Go on from a checkpoint. Any points past it are dropped."""
        self.steps = self._plotted = steps

    def close(self) -> None:
        """Write what is left."""
        self._plot()
        if self._writer:
            self._writer.close()
            self._writer = None

    def _plot(self) -> None:
        if self._values and self.folder:
            if self._writer is None:
                from torch.utils.tensorboard import SummaryWriter

                self._writer = SummaryWriter(self.folder / "tensorboard", purge_step=self._plotted + 1, flush_secs=10)
            for name, values in self._values.items():
                self._writer.add_scalar(name, fmean(values), self.steps)
        self._values.clear()
        self._plotted = self.steps
