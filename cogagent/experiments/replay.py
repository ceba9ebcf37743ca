"""Finds the trace of any episode of a run."""

import tempfile
from pathlib import Path
from typing import Any

from cogagent.errors import CogagentError, InputError, suggest
from cogagent.experiments.result import Result
from cogagent.files.lines import read_lines

Row = dict[str, Any]
_KEYS = ("condition", "seed", "phase", "episode")


def trace_of(
    result: Result, condition: str | None, seed: int | None, phase: str | None, episode: int | None
) -> list[Row]:
    """An episode's decisions. If the run kept no trace of it, its cell is run again to make one."""
    line = _find(result, dict(zip(_KEYS, (condition, seed, phase, episode), strict=True)))
    return _rows(result.folder / "trace.jsonl", line) or _run_again(result, line)


def _find(result: Result, wanted: Row) -> Row:
    """The first episode that fits. Where there is a choice, the condition "agent" and the test come first."""
    lines = result.episodes
    if not lines:
        raise InputError(f"{result.folder}: this run played no episodes")
    for key, preferred in zip(_KEYS, ("agent", None, "test", None), strict=True):
        known = list(dict.fromkeys(line[key] for line in lines))
        value = wanted[key] if wanted[key] is not None else preferred if preferred in known else known[0]
        if value not in known:
            hint = suggest(value, known) if isinstance(value, str) else f"there are {min(known)} to {max(known)}"
            raise InputError(f"{result.folder} has no {key} {value}; {hint}")
        lines = [line for line in lines if line[key] == value]
    return lines[0]


def _rows(path: Path, line: Row) -> list[Row]:
    return [row for row in read_lines(path) if all(row[key] == line[key] for key in _KEYS)]


def _run_again(result: Result, line: Row) -> list[Row]:
    from cogagent.experiments.cell import Cell
    from cogagent.experiments.config import Config

    (condition,) = Config(result.folder / "config.yaml", only=[line["condition"]]).conditions
    if not condition.repeatable or condition.study.kind != "episodes":
        raise InputError("the run kept no trace of this episode, and cannot be played again; run it with trace=all")
    with tempfile.TemporaryDirectory() as folder:
        Cell(condition.vary({"trace": [line["episode"]]}), line["seed"], None, Path(folder, "cell")).run()
        rows = _rows(Path(folder, "cell", "trace.jsonl"), line)
    if [row["action"] for row in rows] != line["actions"]:
        raise CogagentError("the run kept no trace of this episode, and playing it again gave other actions")
    return rows
