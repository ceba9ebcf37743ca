"""Runs an experiment from its config to its report."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from cogagent.errors import InputError, expect
from cogagent.experiments.cell import Cell
from cogagent.experiments.collect import collect
from cogagent.experiments.config import Config, Source
from cogagent.experiments.executors import completed, local_workers, run_cell
from cogagent.experiments.folder import claim
from cogagent.experiments.progress import Bars
from cogagent.experiments.result import Result
from cogagent.experiments.watch import screen

MAX_CELLS = 1_000_000


def run(
    config: Source,
    overrides: Mapping[str, Any] | None = None,
    *,
    only: Iterable[str] | str | None = None,
    out: str | PathLike[str] | None = None,
    workers: int | None = None,
    resume: bool = False,
    watch: bool = False,
    cluster: str | None = None,
    progress: bool = True,
) -> Result:
    """Run a ready config, a YAML file or a config's data. The arguments are those of ``cogagent run``.

    ``overrides`` set values by path, as in ``{"world.sections": 10}``.
    """
    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, not {workers}")
    if cluster and watch:
        raise InputError("a run on a cluster cannot be watched")
    if cluster:
        expect("cluster", "distributed")
    experiment = Config(config, overrides or {}, only)
    if cluster and any(condition.alone for condition in experiment.conditions):
        raise InputError("a run that plays live or keeps a memory file belongs to this machine, not to a cluster")
    for warning in experiment.check():
        print(f"warning: {warning}", file=sys.stderr)
    plan = _plan(experiment)
    with claim(experiment, None if out is None else Path(out), resume) as folder, experiment.locating(None):
        cells = [Cell(condition, seed, part, folder.resolve() / place) for condition, seed, part, place in plan]
        waiting = [cell for cell in cells if not cell.finished]
        with Bars(cells, waiting, shown=progress and not watch) as bars:
            for cell in _work(waiting, workers, watch, cluster):
                bars.finish(cell)
        collect(experiment, cells, folder)
        from cogagent.reports.builder import write_report

        result = Result(folder)
        write_report(result)
    return result


def _plan(experiment: Config) -> list[tuple[Any, int, Any, Path]]:
    """Each cell's condition, seed, part and place in the run folder."""
    plan: list[tuple[Any, int, Any, Path]] = []
    for condition in experiment.conditions:
        with experiment.locating(condition.name):
            parts = condition.study.build().parts(condition)
        if len(plan) + len(parts) * len(condition.seeds) > MAX_CELLS:
            raise InputError(f"the run would have more than the limit of {MAX_CELLS:,} cells")
        for seed in condition.seeds:
            for number, part in enumerate(parts):
                name = f"{seed}-{number}" if len(parts) > 1 else str(seed)
                plan.append((condition, seed, part, Path("cells", condition.name, name)))
    return plan


def _work(cells: Sequence[Cell], workers: int | None, watch: bool, cluster: str | None) -> Iterator[Cell]:
    """Run the cells, and yield each when it is done."""
    if cluster and cells:
        from cogagent.experiments.cluster import run_on_cluster

        yield from run_on_cluster(cells, cluster)
    elif watch:
        with screen() as show:
            for cell in cells:
                cell.watch = show
                run_cell(cell)
                yield cell
    else:  # Those that must run alone are the likeliest to fail, so they go first.
        alone, others = ([cell for cell in cells if cell.condition.alone == wanted] for wanted in (True, False))
        yield from _locally(alone, 1)
        yield from _locally(others, workers)


def _locally(cells: Sequence[Cell], workers: int | None) -> Iterator[Cell]:
    from loky import cpu_count

    workers = min(workers or cpu_count(), len(cells))
    if workers <= 1:
        for cell in cells:
            run_cell(cell)
            yield cell
        return
    for condition in {cell.condition.name: cell.condition for cell in cells}.values():
        condition.study.build().prepare(condition)
    with local_workers(workers) as executor:
        yield from (cell for cell, _ in completed(cells, lambda cell: executor.submit(run_cell, cell), 4 * workers))
