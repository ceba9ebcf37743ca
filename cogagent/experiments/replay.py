"""Finds the trace of any episode of a run."""

import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cogagent.errors import CogagentError, InputError, suggest
from cogagent.experiments.result import Result
from cogagent.files.lines import read_lines

Row = dict[str, Any]


class _Played(Exception):
    """The wanted episode has ended, so the rest of its cell need not run."""


def trace_of(
    result: Result, condition: str | None, seed: int | None, phase: str | None, episode: int | None, game: str | None
) -> list[Row]:
    """An episode's decisions. If the run kept no trace of it, its cell is run again as far as its end."""

    def pick(key: str, wanted: Any, found: Iterable[Any], preferred: Any = None) -> Any:
        known = list(dict.fromkeys(found))
        if not known:
            raise InputError(f"{result.folder}: no episodes to replay" + (f" for the {key} {wanted}" if wanted else ""))
        if wanted is None:
            return preferred if preferred in known else known[0]
        if wanted not in known:
            hint = suggest(wanted, known) if isinstance(wanted, str) else f"there are {min(known)} to {max(known)}"
            raise InputError(f"{result.folder} has no {key} {wanted}; {hint}")
        return wanted

    condition = pick("condition", condition, result.conditions, "agent")
    settings = result.conditions[condition]
    seed = pick("seed", seed, range(settings["seed"], settings["seed"] + settings["seeds"]))
    cells = result.folder / "cells" / condition
    parts = sorted((path for path in cells.glob(f"{seed}-*") if path.is_dir()), key=lambda path: (len(path.name), path))
    lines: list[Row] = [
        line | {"cell": folder, "part": part}
        for part, folder in enumerate(parts or [cells / str(seed)])
        for line in read_lines(folder / "episodes.jsonl", ("condition", "seed", "phase", "episode"))
    ]
    if game is not None:
        pick("game", game, (Path(line["game"]).stem for line in lines if "game" in line))
        lines = [line for line in lines if Path(line.get("game", "")).stem == game]
    for key, wanted, preferred in (("phase", phase, "test"), ("episode", episode, None)):
        value = pick(key, wanted, (line[key] for line in lines), preferred)
        lines = [line for line in lines if line[key] == value]
    return _rows(lines[0]["cell"], lines[0]) or _run_again(result, lines[0])


def _rows(cell: Path, line: Row) -> list[Row]:
    rows = read_lines(cell / "trace.jsonl", ("phase", "episode"))
    return [row for row in rows if _is_of(row, line)]


def _is_of(row: Mapping[str, Any], line: Row) -> bool:
    return (row["phase"], row["episode"]) == (line["phase"], line["episode"])


def _run_again(result: Result, line: Row) -> list[Row]:
    from cogagent.experiments.cell import Cell
    from cogagent.experiments.config import Config
    from cogagent.experiments.episodes import Episodes

    class UpToIt(Cell):
        def write(self, table: str, row: Mapping[str, Any]) -> None:
            super().write(table, row)
            if table == "episodes" and _is_of(row, line):
                raise _Played

    (condition,) = Config(result.folder / "config.yaml", only=[line["condition"]]).conditions
    study = condition.study.build()
    if not condition.repeatable or not isinstance(study, Episodes):
        raise InputError("the run kept no trace of this episode, and cannot be played again; run it with trace=all")
    with tempfile.TemporaryDirectory() as scratch:
        folder, part = Path(scratch, "cell"), study.parts(condition)[line["part"]]
        with suppress(_Played):
            UpToIt(condition.vary({"trace": [line["episode"]]}), line["seed"], part, folder).run()
        rows = _rows(folder, line)
    if [row["action"] for row in rows] != line["actions"]:
        raise CogagentError("the run kept no trace of this episode, and playing it again gave other actions")
    return rows
