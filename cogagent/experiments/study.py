"""The interface of a kind of experiment."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import Any, NamedTuple

from cogagent.errors import SettingError
from cogagent.experiments.cell import Cell
from cogagent.experiments.condition import Condition
from cogagent.worlds import Metric


class Estimate(NamedTuple):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


def errors_to_cover(count: float) -> float:
    """Student's t: how many standard errors a 95% interval reaches from the mean of this many values."""
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 0.975))


def estimate(values: Sequence[float], low: float = -math.inf, high: float = math.inf) -> Estimate:
    """Student's t interval over independent values, such as seeds, within bounds. One value has no width."""
    mean = fmean(values)
    if len(values) < 2 or not math.isfinite(mean):
        return Estimate(mean, mean, mean)
    half = errors_to_cover(len(values)) * stdev(map(float, values)) / math.sqrt(len(values))
    return Estimate(mean, max(low, mean - half), min(high, mean + half))


@dataclass
class Conclusion:
    """A condition's metrics, and files for the top of the run folder: rows for a CSV file, read once, or text.

    The files of all conditions are joined, and rows get a ``condition`` column if there are several. A
    ``failure`` says why work that the user asked for was not done: ``cogagent run`` ends with it, after the report.
    """

    metrics: dict[str, Estimate]
    files: dict[str, Iterable[Mapping[str, Any]] | str] = field(default_factory=dict)
    failure: str | None = None


class Study(ABC):
    """Turns a condition into cells, runs each, and concludes. Its settings are its constructor's parameters."""

    def check(self, condition: Condition) -> Iterable[SettingError] | None:
        """Before any work: raise for a mistake, and return the findings that are only warnings."""
        return None

    def prepare(self, condition: Condition) -> None:  # noqa: B027
        """Called once before workers start, to compile the kernels that they would each compile otherwise."""

    def parts(self, condition: Condition) -> Sequence[Any]:
        """The parts of one seed's work. Each becomes a cell's ``part``."""
        return (None,)

    def metrics(self, condition: Condition) -> Mapping[str, Metric]:
        """What the metrics mean."""
        return {}

    @abstractmethod
    def run(self, cell: Cell) -> Mapping[str, float]:
        """Do one cell's work, in any process, and return its metrics."""

    def conclude(self, condition: Condition, cells: Sequence[Cell]) -> Conclusion:
        """Join a condition's finished cells. By default, parts are averaged and intervals are across seeds."""
        values: dict[str, dict[int, list[float]]] = {}
        for cell in cells:
            for name, value in cell.record.metrics.items():
                values.setdefault(name, {}).setdefault(cell.seed, []).append(value)
        known = self.metrics(condition)
        metrics = {}
        for name, by_seed in values.items():
            metric = known.get(name, Metric(""))
            metrics[name] = estimate([fmean(parts) for parts in by_seed.values()], metric.low, metric.high)
        return Conclusion(metrics)
