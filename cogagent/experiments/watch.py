"""Shows a run in the terminal: each choice with the world and the priors behind it, and the results."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console, Group
from rich.live import Live
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from cogagent.experiments.explanation import NOTES, Explanation, Graph, spelt
from cogagent.files.controls import without_controls

STEP_SECONDS = 0.08
PRIORS_SHOWN = 8
TRIPLES_SHOWN = 6
_BAR = 24
_PIPED_WIDTH = 200


def plain_text(value: object, style: str = "") -> Text:
    """Text that the terminal cannot take for markup or a control code."""
    return Text(without_controls(str(value)), style)


def print_table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """A table that is too wide for the terminal is turned on its side, if that makes it narrower."""
    console = Console()
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    lines = [columns, *rows]
    sideways: list[Sequence[Any]] = list(zip(*lines, strict=True))
    names, *body = lines if _width(lines) <= console.width else min(lines, sideways, key=_width)
    table = Table(box=box.SIMPLE_HEAD)
    for name in names:
        table.add_column(plain_text(name), overflow="fold")
    for row in body:
        table.add_row(*map(plain_text, row))
    console.print(table)


def _width(lines: Sequence[Sequence[Any]]) -> int:
    return 1 + sum(3 + max(len(str(cell)) for cell in column) for column in zip(*lines, strict=True))


def picture(row: Mapping[str, Any]) -> Panel:
    """One row of a trace."""
    priors = dict(sorted(row["priors"].items(), key=lambda entry: -entry[1])[:PRIORS_SHOWN])
    table = Table.grid(padding=(0, 2))
    table.add_row("choice", plain_text(row["choice"], "bold green"))
    if priors:
        table.add_row("priors", _bars(priors, min([0, *priors.values()]), max([0, *priors.values()])))
    if why := Explanation.of(row["notes"]):
        _explain(why, table)
    for name, note in row["notes"].items():
        if not why or name not in NOTES:
            table.add_row(plain_text(name), plain_text(_brief(note)))
    table.add_row("cues", plain_text(" ".join(row["cues"]), "dim"))
    title = "{condition}, seed {seed}: {phase} episode {episode}, step {step}".format_map(row)
    return Panel(Group(plain_text(row["frame"]), Text(), table), title=plain_text(title), title_align="left")


@contextmanager
def screen(seconds: float = STEP_SECONDS, every: bool = False) -> Iterator[Callable[[Mapping[str, Any]], None]]:
    """A function that shows a row of a trace.

    It shows ``every`` row, ``seconds`` apart, or else does so for a condition's first episode of each phase, and lets
    the rest run at full speed with a glimpse now and then. Without a terminal, those rows are printed with no wait.
    """
    console = Console()
    live_display = console.is_terminal or console.is_jupyter
    first_seeds: dict[str, int] = {}
    shown = 0.0

    def show(row: Mapping[str, Any]) -> None:
        nonlocal shown
        paced = every or (row["episode"] == 0 and row["seed"] == first_seeds.setdefault(row["condition"], row["seed"]))
        if not live_display:
            if paced:
                console.print(picture(row))
        elif paced or time.monotonic() >= shown + seconds:
            time.sleep(max(0.0, shown + seconds - time.monotonic()))
            live.update(picture(row), refresh=True)
            shown = time.monotonic()

    with Live(console=console, auto_refresh=False) as live:
        yield show


def _bars(values: Mapping[str, float], low: float = 0.0, high: float = 1.0) -> Table:
    bars = Table.grid(padding=(0, 1))
    for name, value in values.items():
        bars.add_row(plain_text(name), f"{value: .3f}", "█" * round(_BAR * (value - low) / (high - low or 1)))
    return bars


def _explain(why: Explanation, table: Table) -> None:
    table.add_row("priors' share", f"{why.prior_share:.0%}")
    for name, weights in (("text", why.text), ("sub-graphs", why.subgraphs)):
        if weights:
            table.add_row(name, _bars(weights))
    for name, graph in why.graphs.items():
        table.add_row(plain_text(name), _graph(graph))


def _graph(graph: Graph) -> Text:
    """The top nodes, and the triples nearest to them."""
    triples = graph.nearest(TRIPLES_SHOWN)
    more = len(set(graph.triples)) - len(triples)
    listed = (
        "; ".join([*("{} -{}-> {}".format(*each) for each in triples), *([f"and {more} more"] if more else ())])
        or "empty"
    )
    return Text("\n").join(filter(None, (plain_text(spelt(graph.top), "yellow"), plain_text(listed, "dim"))))


def _brief(note: Any) -> str:
    if isinstance(note, Mapping):
        return ", ".join(f"{key} {_brief(value)}" for key, value in note.items())
    if isinstance(note, list | tuple):
        return ", ".join(map(_brief, note))
    return f"{note:.3g}" if isinstance(note, float) else str(note)
