"""Runs simulated participants through a lab task, and measures their trials."""

from collections import defaultdict
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, compress, groupby
from math import inf
from operator import itemgetter
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from cogagent.errors import SettingError, suggest
from cogagent.experiments.cell import Cell
from cogagent.experiments.comparison import HEADINGS, Compared, compare, fit_rows, scores, tidy, within
from cogagent.experiments.condition import Condition
from cogagent.experiments.episodes import check_policy, open_worlds
from cogagent.experiments.human import HumanData, People, read_people
from cogagent.experiments.measures import Measure, Tally
from cogagent.experiments.selection import alike
from cogagent.experiments.study import Conclusion, Estimate, Study, estimate
from cogagent.experiments.tracing import Tracer
from cogagent.loop import Loop, Observer
from cogagent.memory.chunk import Value
from cogagent.memory.declarative import DeclarativeMemory
from cogagent.worlds import Metric
from cogagent.worlds.lab import Experiment

PER_CELL = 250
Count = Annotated[int, Field(ge=1, le=1_000_000)]
Tallies = dict[str, Tally]


def first_seed(seed: int) -> int:
    """The world seed of a run's first participant. The others follow it."""
    return int(np.random.default_rng(seed).integers(2**40))


def simulate(condition: Condition, seed: int, count: int, observer: Observer | None = None) -> Iterator[dict[str, Any]]:
    """A line for each participant who fits into ``budget.steps``.

    Part of a session would bias the measures, so none is cut short, and the first always runs.
    """
    left = condition.budget.steps or inf
    with closing(_sessions(condition, seed, count, observer)) as lines:
        for number, line in enumerate(lines):
            left -= line["steps"]
            if left >= 0 or number == 0:
                yield line
            if left <= 0:
                return


def _sessions(
    condition: Condition, seed: int, count: int, observer: Observer | None
) -> Generator[dict[str, Any], None, None]:
    """A policy that does not start each session afresh by itself is built again."""
    together = count if getattr(condition.policy.factory, "starts_afresh", False) else 1
    with open_worlds(condition, "train") as worlds:
        for first in range(0, count, together):
            policy = condition.policy.build(memory=condition.memory.build(), rng=np.random.default_rng(seed + first))
            followed = observer if first == 0 else None
            yield from Loop(worlds[:1], policy, episodes=together, seed=seed + first, observer=followed)


class Participants(Study):
    """Runs ``participants`` for each seed. ``measures`` are compared with their ``human`` values, or with ``data``."""

    each: str | None = None
    """The column of the human data whose levels are treated apart."""

    def __init__(
        self, participants: Count = 100, measures: dict[str, Measure] | None = None, data: HumanData | None = None
    ) -> None:
        self.participants, self.measures, self.data = participants, measures or {}, data

    def people(self) -> People | None:
        return read_people(self.data, self.measures, self.each) if self.data else None

    def check(self, condition: Condition) -> Iterable[SettingError]:
        world = condition.world.build(phase="train")
        if not isinstance(world, Experiment):
            raise SettingError("this study needs a lab task, such as kind: task", ("world", "kind"))
        for phase in ("train", "test"):
            if getattr(condition.budget, phase) is not None:
                raise SettingError("this study counts participants: set study.participants", ("budget", phase))
        if self.data and not self.measures:
            raise SettingError("human data need measures to be compared on", ("study", "data"))
        for name, measure in self.measures.items():
            with within(name):
                _check_columns(measure, world.columns)
        self.people()
        return policy_findings(condition, world)

    def prepare(self, condition: Condition) -> None:
        DeclarativeMemory.warm_up()

    def parts(self, condition: Condition) -> Sequence[Any]:
        return range(0, self.participants, self._per_cell(condition))

    def _per_cell(self, condition: Condition) -> int:
        """Participants who share a budget of steps run in one cell."""
        return self.participants if condition.budget.steps else PER_CELL

    def metrics(self, condition: Condition) -> Mapping[str, Metric]:
        known = {
            "rmse": Metric("root mean squared error against people", 0),
            "r": Metric("correlation with people", -1, 1),
        }
        return known | {f"{name}_{score}": metric for name in self.measures for score, metric in known.items()}

    def run(self, cell: Cell) -> Mapping[str, float]:
        count = min(self._per_cell(cell.condition), self.participants - cell.part)
        self.observe(cell, cell.condition, cell.part, count, {})
        return {}

    def observe(
        self, cell: Cell, condition: Condition, first: int, count: int, group: Mapping[str, Value], trials: bool = True
    ) -> None:
        """Run participants for the record: write their lines, and their tallies under the labels of ``group``."""
        tallies: Tallies = defaultdict(Tally)
        traced = cell.watch or (trials and cell.part == self.parts(cell.condition)[0])
        lines = simulate(condition, first_seed(cell.seed) + first, count, Tracer(cell) if traced else None)
        for number, line in enumerate(self.at_level(line, cell.part) for line in lines):
            self.tally(line, tallies)
            cell.record.steps += line["steps"]
            cell.record.faults += "fault" in line
            if trials:
                cell.write("episodes", {**line, "episode": first + number, "group": group})
            cell.progress(number / count)
        sums = {name: list(tally.sums.items()) for name, tally in tallies.items()}
        cell.write("tallies", {"group": group, "sums": sums})

    def at_level(self, line: dict[str, Any], level: Value) -> dict[str, Any]:
        """If ``each`` is a column of the task too, only the trials at a level compare with people's at that level."""
        trials = line["trials"]
        levels = next((own for name, own in trials.items() if self.each and name.lower() == self.each.lower()), None)
        if levels is None:
            return line
        kept = [alike(value) == alike(level) for value in levels]
        return {**line, "trials": {name: list(compress(own, kept)) for name, own in trials.items()}}

    def tally(self, line: Mapping[str, Any], tallies: Tallies) -> None:
        for name, measure in self.measures.items():
            with within(name):
                tallies[name].add(measure.of(line["trials"]))

    def compared(self, cells: Sequence[Cell], people: People | None) -> list[tuple[dict[str, Value], list[Compared]]]:
        """For each group, its labels and its participants' pooled measures."""
        pooled: dict[tuple[Any, ...], Tallies] = {}
        for row in (row for cell in cells for row in cell.read("tallies")):
            tallies = pooled.setdefault(tuple(row["group"].items()), defaultdict(Tally))
            for name, entries in row["sums"].items():
                for levels, sums in entries:
                    tallies[name].merge(tuple(levels), sums)
        groups = [(dict(labels), tallies) for labels, tallies in pooled.items()]
        return [(group, compare(self.measures, own, people, group.get(self.each))) for group, own in groups]

    def conclude(self, condition: Condition, cells: Sequence[Cell]) -> Conclusion:
        """Scores are those of all seeds' participants together, and their intervals come from the seeds apart."""
        people = self.people()
        groups = self.compared(cells, people)
        seeds = [[cell for cell in cells if cell.seed == seed] for seed in condition.seeds]
        by_seed = [_scores(self.compared(own, people)) for own in seeds] if len(seeds) > 1 else []
        metrics = {}
        for name, value in _scores(groups).items():
            spread = estimate([own.get(name, value) for own in by_seed] or [value])
            bounds, half = self.metrics(condition).get(name, Metric("")), spread.high - spread.mean
            metrics[name] = Estimate(value, max(value - half, bounds.low), min(value + half, bounds.high))
        files = self.records(condition, cells)
        if self.measures:
            files["fit.csv"] = [row for group, own in groups for row in fit_rows(own, self.measures, group)]
            files["measures.csv"] = [row for group, own in groups for row in tidy(own, self.measures, group)]
        return Conclusion(metrics, files)

    def records(self, condition: Condition, cells: Sequence[Cell]) -> dict[str, Any]:
        """trials.csv, and trace.txt for the participant who was traced."""
        trials = self._trials(condition, cells)
        first = next(trials, None)
        events = []
        for episode, rows in groupby(cells[0].read("trace"), key=itemgetter("episode")):
            if own := [row["notes"]["events"] for row in rows if row["notes"].get("events")]:
                events += [f"Participant {episode + 1}", *own]
        files = {"trials.csv": first and chain([first], trials), "trace.txt": "".join(f"{event}\n" for event in events)}
        return {name: content for name, content in files.items() if content}

    def _trials(self, condition: Condition, cells: Sequence[Cell]) -> Iterator[dict[str, Any]]:
        for line in (line for cell in cells for line in cell.read("episodes")):
            number = condition.seeds.index(line["seed"]) * self.participants + line["episode"] + 1
            taken = {"participant", *map(str.lower, line["trials"])}
            prefix = "human_" if self.each else "varied_"
            group = {prefix * (name.lower() in taken) + name: level for name, level in line["group"].items()}
            names, labels = (*group, "participant", *line["trials"]), (*group.values(), number)
            yield from [dict(zip(names, labels + row)) for row in zip(*line["trials"].values())]  # noqa: B905


def _check_columns(measure: Measure, known: Collection[str] | None) -> None:
    uses = {"share" if measure.share else "mean": measure.columns, "by": measure.by, "where": list(measure.where)}
    for key, columns in uses.items():
        for column in columns:
            if known is not None and column not in known:
                raise SettingError(f"the task's trials have no column '{column}'; {suggest(column, known)}", (key,))
            if column in measure.axes and column.lower() in HEADINGS:
                raise SettingError(f"measures.csv has a column '{column}' of its own; rename the task's", (key,))


def policy_findings(condition: Condition, world: Experiment) -> list[SettingError]:
    """What the policy finds wrong with itself in this world, placed under ``policy``."""
    return check_policy(condition.policy.build(memory=condition.memory.build(), rng=np.random.default_rng(0)), world)


def _scores(groups: Sequence[tuple[Any, list[Compared]]]) -> dict[str, float]:
    return scores([row for _, rows in groups for row in rows])
