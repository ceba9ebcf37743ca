"""Runs cells on a Dask cluster. Input files go out and the cells' folders come back, so no disk is shared."""

import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import replace
from pathlib import Path
from typing import Any

import cloudpickle

import cogagent
from cogagent.errors import CogagentError, InputError, require
from cogagent.experiments.cell import DONE_FILE, Cell
from cogagent.experiments.executors import completed, run_cell
from cogagent.experiments.folder import files_in
from cogagent.files.atomic import make_folder, write_atomically

CONNECT_SECONDS = 10
CELLS_AHEAD = 2000

Files = dict[str, bytes]


def run_on_cluster(cells: Sequence[Cell], address: str) -> Iterator[Cell]:
    """Yield each cell once its files are in its folder here. Dask gives a dead worker's cells to another."""
    distributed = require("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        if not client.nthreads():
            print(f"waiting for workers to join {address}", file=sys.stderr)
        executor = client.get_executor(pure=False)
        paths = {name: path for cell in cells for name, path in cell.condition.inputs.items()}
        # A task's result, unlike scattered data, is made again if the worker that held it dies.
        sent = {name: client.submit(cloudpickle.loads, cloudpickle.dumps(_read(path))) for name, path in paths.items()}

        def submit(cell: Cell) -> Future[Any]:
            inputs = {name: (path.name, sent[name]) for name, path in cell.condition.inputs.items()}
            future: Future[Any] = executor.submit(_run_there, cloudpickle.dumps(cell), inputs, cogagent.__version__)
            return future

        try:
            for cell, files in completed(cells, submit, CELLS_AHEAD):
                _write(cell.folder, dict(sorted(files.items(), key=lambda file: file[0] == DONE_FILE)))
                yield cell
        except (distributed.KilledWorker, distributed.client.ClosedClientError, CancelledError) as error:
            raise CogagentError(
                f"the cluster failed ({error}); finished cells are kept, and --resume goes on"
            ) from error


def _run_there(pickled: bytes, inputs: Mapping[str, tuple[str, Files]], version: str) -> Files:
    if version != cogagent.__version__:
        raise CogagentError(f"a worker has cogagent {cogagent.__version__}, and this machine has {version}")
    cell: Cell = cloudpickle.loads(pickled)
    with tempfile.TemporaryDirectory() as scratch:
        moved = {}
        for number, (spelling, (name, files)) in enumerate(inputs.items()):
            _write(Path(scratch, str(number)), files)
            moved[spelling] = str(Path(scratch, str(number), name))
        cell = replace(cell, condition=cell.condition.relocate(moved), folder=Path(scratch, "cell"))
        run_cell(cell)
        return {name.removeprefix("cell/"): content for name, content in _read(cell.folder).items()}


def _read(path: Path) -> Files:
    return {name: file.read_bytes() for name, file in files_in(path).items()}


def _write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise CogagentError(f"the cluster sent a file for outside its folder: {name}")
        make_folder((folder / name).parent)
        write_atomically(folder / name, content)
