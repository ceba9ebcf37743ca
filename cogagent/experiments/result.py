"""A finished run, read from its folder."""

import html
import sys
from contextlib import suppress
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cogagent.errors import InputError
from cogagent.experiments.patching import patched
from cogagent.files.json_file import Shape, read_json
from cogagent.files.lines import read_lines
from cogagent.files.written_table import read_written
from cogagent.files.yaml_file import read_yaml

if TYPE_CHECKING:
    from cogagent.memory import AssociativeMemory

FORMAT = 1
"""The version of a run folder's layout."""


class _Versioned(Shape):
    format: int


class _Resolved(Shape):
    name: str
    seed: int = 0
    seeds: int = 1
    conditions: dict[Any, dict[str, Any]]


class _Summary(Shape):
    conditions: dict[str, dict[str, dict[str, float | None]]]


def read_stored(path: Path, shape: type[Shape]) -> dict[str, Any]:
    """A run folder's JSON file, of a format that this release knows."""
    content = _Versioned.check(read_json(path), path)
    if content["format"] > FORMAT:
        raise InputError(f"{path}: run format {content['format']} is unknown to this release; upgrade cogagent")
    return shape.check(content, path)


def read_config(folder: Path) -> dict[str, Any]:
    """A run's resolved config."""
    return _Resolved.check(read_yaml(folder / "config.yaml").data, folder / "config.yaml")


class Result:
    """Its tables are lists of dictionaries, which ``pandas.DataFrame`` accepts. A notebook shows its report."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder).resolve()
        if not (self.folder / "summary.json").exists():
            unfinished = (self.folder / "config.yaml").exists()
            raise InputError(
                f"{folder}: " + ("unfinished; --resume goes on with it" if unfinished else "not a run folder")
            )
        self.summary = read_stored(self.folder / "summary.json", _Summary)
        self.config = read_config(self.folder)

    @property
    def conditions(self) -> dict[str, dict[str, Any]]:
        """Each condition's whole settings, by name."""
        base = {key: value for key, value in self.config.items() if key not in ("name", "about", "conditions")}
        return {str(name): patched(base, patch) for name, patch in self.config["conditions"].items()}

    @property
    def metrics(self) -> list[dict[str, Any]]:
        """A row for each condition and metric, with its mean, low and high."""
        return [
            {"condition": condition, "metric": metric, **estimate}
            for condition, metrics in self.summary["conditions"].items()
            for metric, estimate in metrics.items()
        ]

    @cached_property
    def episodes(self) -> list[dict[str, Any]]:
        """A row for each episode."""
        return self.table("episodes")

    @property
    def memory(self) -> "AssociativeMemory":
        """What the first seed learned, in the condition "agent", or else in the first with a memory."""
        from cogagent.memory import AssociativeMemory

        return AssociativeMemory.load(self.folder)

    def table(self, name: str) -> list[dict[str, Any]]:
        """The rows of NAME.jsonl or NAME.csv, such as "trace" or "fit"; none if the run has no such table."""
        if not (self.folder / f"{name}.jsonl").exists() and (self.folder / f"{name}.csv").exists():
            return read_written(self.folder / f"{name}.csv")
        return list(map(_compact, read_lines(self.folder / f"{name}.jsonl")))

    def trace(
        self,
        condition: str | None = None,
        seed: int | None = None,
        phase: str | None = None,
        episode: int | None = None,
        game: str | None = None,
    ) -> list[dict[str, Any]]:
        """A row for each decision of an episode, as ``cogagent replay`` shows it, and with the same defaults."""
        from cogagent.experiments.replay import trace_of

        return trace_of(self, condition, seed, phase, episode, game)

    def __repr__(self) -> str:
        return f"Result({str(self.folder)!r})"

    def _repr_html_(self) -> str:
        page = html.escape((self.folder / "report.html").read_text(encoding="utf-8"))
        return f'<iframe sandbox srcdoc="{page}" style="width: 100%; height: 48em; border: 0"></iframe>'


def _compact(row: dict[str, Any]) -> dict[str, Any]:
    """Rows share their keys and actions, whose copies would take most of a long table's memory."""
    with suppress(KeyError, TypeError):
        if isinstance(row["actions"], list):
            row["actions"] = list(map(sys.intern, row["actions"]))
    return dict(zip(map(sys.intern, row), row.values(), strict=True))
