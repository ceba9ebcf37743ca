"""Text games: every condition's scores in one table, with their spread over seeds, as a paper has them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

from cogagent.experiments.result import Result
from cogagent.experiments.text_scores import MEAN
from cogagent.reports.blocks import Section, Table

_TABLES = {
    "score": ("scores", "Mean score of the last 100 training episodes"),
    "score_new_seeds": ("scores-new-seeds", "Mean score on new game seeds, with learning off"),
}

Row = Mapping[str, Any]


def sections(result: Result) -> Iterator[Section]:
    """A table for training and one for the test, if the run has several conditions or seeds."""
    cells = result.table("games")
    if len({(cell["condition"], cell["seed"]) for cell in cells}) > 1:
        tables = [_table(result, own, metric) for metric in _TABLES if (own := _having(cells, metric))]
        yield Section("Side by side", [*tables, "These are in tables/ too, as LaTeX and CSV."])


def _having(cells: Sequence[Row], metric: str) -> list[Row]:
    return [cell for cell in cells if cell.get(metric) is not None]


def _table(result: Result, cells: Sequence[Row], metric: str) -> Table:
    conditions = list(dict.fromkeys(cell["condition"] for cell in cells))
    most = {cell["game"]: cell["max_score"] for cell in cells}
    scores: dict[tuple[str, str], list[float]] = defaultdict(list)
    shares: dict[tuple[str, int], list[float]] = defaultdict(list)
    for cell in cells:
        scores[cell["game"], cell["condition"]].append(cell[metric])
        if cell["max_score"]:
            shares[cell["condition"], cell["seed"]].append(cell[metric] / cell["max_score"])
    for (condition, _), own in shares.items():
        if len(own) == sum(map(bool, most.values())):  # A mean over other games would not compare.
            scores[MEAN, condition].append(fmean(own))
    rows, strong = [], set()
    for number, game in enumerate([*most, MEAN]):
        found = [scores[game, condition] for condition in conditions]
        rows.append([game, *(_spelt(own, 3 if game == MEAN else 1) for own in found), most.get(game) or ""])
        means = {column: fmean(own) for column, own in enumerate(found, 1) if own}
        strong |= {(number, at) for at, mean in means.items() if min(means.values()) < mean == max(means.values())}
    name, about = _TABLES[metric]
    spread = ", ± the standard deviation over seeds" if max(map(len, scores.values())) > 1 else ""
    caption = f"{about}{spread}. {' '.join(_notes(result, cells, conditions))}"
    return Table(["game", *conditions, "maximum score"], rows, caption, strong, name, totals=True)


def _spelt(values: Sequence[float], decimals: int) -> str:
    figures = [summary(values) for summary, needs in ((fmean, 1), (stdev, 2)) if len(values) >= needs]
    return " ± ".join(f"{figure:.{decimals}f}" for figure in figures)


def _notes(result: Result, cells: Sequence[Row], conditions: Sequence[str]) -> list[str]:
    """What each condition was given, so that the table can be read alone. Those that got the same share a note."""
    written = [row for row in result.table("scores") if row["game"] == "advantages"]
    advantages = {str(row.get("condition", conditions[0])): row["score"] for row in written}
    alike: dict[str, list[str]] = defaultdict(list)
    for condition in conditions:
        steps = fmean(cell["steps"] for cell in cells if cell["condition"] == condition)
        seeds = result.summary["seeds"][condition]
        size = f"{seeds} seed{'s' * (seeds > 1)}, {steps:,.0f} training steps a game"
        alike[f"{size}; advantages: {advantages[condition]}."].append(condition)
    return [f"{', '.join(names)}: {note}" for note, names in alike.items()]
