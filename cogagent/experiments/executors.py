"""Runs cells: in this process, in local worker processes, or on a cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any

from cogagent.errors import CogagentError, SettingError, interruptible, raised_at
from cogagent.experiments.cell import Cell
from cogagent.experiments.garbage import swept
from cogagent.loop.worker import follow_parent

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")


def run_cell(cell: Cell) -> None:
    """Run a cell. An error is marked with what it would lose on its way from a worker."""
    try:
        with interruptible(), swept():
            cell.run()
    except SettingError as error:
        error.condition = cell.condition.name
        raise
    except Exception as error:
        error.add_note(raised_at(error))
        raise


@contextmanager
def local_workers(count: int) -> Iterator[Executor]:
    """Worker processes that end with this one."""
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(count, initializer=follow_parent, initargs=(os.getpid(),), env=_ONE_THREAD)
    try:
        yield executor
    except BrokenExecutor as error:
        raise CogagentError("a worker process died; the finished cells are kept, and --resume goes on") from error
    finally:
        executor.shutdown(kill_workers=True)


def completed(cells: Sequence[Cell], submit: Callable[[Cell], Future[Any]], ahead: int) -> Iterator[tuple[Cell, Any]]:
    """Each cell and its result, as they finish, with ``ahead`` of them submitted at a time."""
    waiting = iter(cells)
    running: dict[Future[Any], Cell] = {}
    while True:
        running |= {submit(cell): cell for cell in islice(waiting, ahead - len(running))}
        if not running:
            return
        for future in sorted(wait(running, return_when=FIRST_COMPLETED).done, key=lambda done: bool(done.exception())):
            yield running.pop(future), future.result()
