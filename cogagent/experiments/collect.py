"""Joins finished cells into the files at the top of a run folder."""

import json
import math
import platform
import shutil
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import cogagent
from cogagent.experiments.cell import MEMORY_FILE, Cell
from cogagent.experiments.config import Config
from cogagent.experiments.result import FORMAT
from cogagent.experiments.study import Conclusion
from cogagent.files.atomic import replacing, write_atomically
from cogagent.files.written_table import write_table

_LIBRARIES = ("numpy", "numba", "scipy", "scikit-learn", "river", "gymnasium")


def collect(config: Config, cells: Sequence[Cell], folder: Path) -> None:
    """Write the tables, the studies' files, the memory and last of all summary.json."""
    by_condition: dict[str, list[Cell]] = {}
    for cell in cells:
        cell.load()
        by_condition.setdefault(cell.condition.name, []).append(cell)
    _join_tables(cells, folder)
    conclusions: dict[str, Conclusion] = {}
    meanings: dict[str, str] = {}
    for condition in config.conditions:
        study = condition.study.build()
        with config.locating(condition.name):
            conclusions[condition.name] = study.conclude(condition, by_condition[condition.name])
        meanings |= {name: metric.about for name, metric in study.metrics(condition).items()}
    _join_files(conclusions, folder)
    memories = (cell.folder / MEMORY_FILE for cell in [*by_condition.get("agent", ()), *cells])
    if memory := next((path for path in memories if path.exists()), None):
        write_atomically(folder / MEMORY_FILE, memory.read_bytes())
    summary = {
        "format": FORMAT,
        "name": config.name,
        "conditions": {name: _metrics(conclusion) for name, conclusion in conclusions.items()},
        "metrics": meanings,
        "seeds": {condition.name: len(condition.seeds) for condition in config.conditions},
        "privileges": {name: own[0].record.privileges for name, own in by_condition.items()},
        "faults": sum(cell.record.faults for cell in cells),
        "failures": [conclusion.failure for conclusion in conclusions.values() if conclusion.failure],
        "steps": sum(cell.record.steps for cell in cells),
        "cpu_seconds": round(sum(cell.record.cpu_seconds for cell in cells), 3),
        "versions": {"cogagent": cogagent.__version__, "python": platform.python_version()}
        | {name: version(name) for name in _LIBRARIES},
    }
    write_atomically(folder / "summary.json", f"{json.dumps(summary, indent=2)}\n".encode())


def _metrics(conclusion: Conclusion) -> dict[str, Any]:
    """JSON has no NaN or infinity: those become null."""
    return {
        name: {key: float(value) if math.isfinite(value) else None for key, value in estimate._asdict().items()}
        for name, estimate in conclusion.metrics.items()
    }


def _join_tables(cells: Sequence[Cell], folder: Path) -> None:
    pieces: dict[str, list[Path]] = {"episodes.jsonl": []}
    for cell in cells:
        for path in cell.folder.glob("*.jsonl"):
            pieces.setdefault(path.name, []).append(path)
    for name, paths in pieces.items():
        with replacing(folder / name) as joined:
            for path in paths:
                with path.open("rb") as piece:
                    shutil.copyfileobj(piece, joined)


def _join_files(conclusions: Mapping[str, Conclusion], folder: Path) -> None:
    several = len(conclusions) > 1
    texts: dict[str, dict[str, str]] = {}
    tables: dict[str, list[Iterable[Mapping[str, Any]]]] = {}
    for condition, conclusion in conclusions.items():
        for name, content in conclusion.files.items():
            if isinstance(content, str):
                texts.setdefault(name, {})[condition] = content
            else:
                tables.setdefault(name, []).append(map(_labelled, content, repeat(condition)) if several else content)
    for name, parts in texts.items():
        headed = (f"# {condition}\n{text}" if len(parts) > 1 else text for condition, text in parts.items())
        write_atomically(folder / name, "\n".join(headed).encode())
    for name, pieces in tables.items():
        write_table(folder / name, chain.from_iterable(pieces))


def _labelled(row: Mapping[str, Any], condition: str) -> dict[str, Any]:
    """The row under the config's condition. A task's own column of that name becomes ``study_condition``."""
    return {"condition": condition} | {"study_condition" if key == "condition" else key: row[key] for key in row}
