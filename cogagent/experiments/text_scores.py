"""Learning curves of text games, and the table of scores beside the published ones."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cogagent.experiments import published
from cogagent.experiments.condition import Condition
from cogagent.loop import Policy
from cogagent.reports.blocks import Table
from cogagent.worlds.text.game import CHOOSES_AMONG, LAST_EPISODES

CURVE_POINTS = 200
MEAN = "mean normalised"
OURS = ("score", "score_new_seeds", "best")
PRIVILEGES = {
    "describe": "look and inventory at no step",
    "grammar": "the game's templates and dictionary",
    "probe": "probes of whether a command is valid, outside the step budget",
    "valid": "the valid actions",
}

Row = dict[str, Any]
Curves = Sequence[Sequence[Mapping[str, Any]]]


def curve(lines: Sequence[Mapping[str, Any]], worlds: int = 1) -> Iterator[Row]:
    """``score`` and ``best`` as training went on: at each new best, at even intervals, and at the end."""
    trained = [line for line in lines if line["phase"] == "train" and not line.get("cut")]
    recent: deque[float] = deque(maxlen=LAST_EPISODES)
    probes, best = 0, -inf
    for number, (line, steps) in enumerate(zip(trained, steps_taken(lines, worlds), strict=True), 1):
        probes += line.get("probes", 0)
        recent.append(line["score"])
        left = len(trained) - number
        if line["score"] > best or left % (5 if left < 2 * LAST_EPISODES else 1 + len(trained) // CURVE_POINTS) == 0:
            best = max(best, line["score"])
            yield {"steps": steps, "probes": probes, "score": fmean(recent), "best": best}


def steps_taken(lines: Sequence[Mapping[str, Any]], worlds: int) -> list[int]:
    """The steps of the whole batch, unfinished episodes included, by the end of each whole episode of training.

    The worlds step together, and after the first ``worlds`` episodes each starts when an earlier one has ended.
    """
    trained = [line for line in lines if line["phase"] == "train"]
    rounds, total = [0] * worlds, sum(line["steps"] for line in trained)
    for number, line in enumerate(line for line in trained if not line.get("cut")):
        rounds.append(rounds[line.get("episode", number)] + line["steps"])
    return [min(worlds * end, total) for end in rounds[worlds:]]


def curve_mean(lines: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """The metric of that name. An episode that the budget cut short counts only if none was whole."""
    trained = [line for line in lines if line["phase"] == "train" and line.get("normalised") is not None]
    whole = [line for line in trained if not line.get("cut")] or trained
    return {"curve_mean": fmean(line["normalised"] for line in whole)} if whole else {}


def mean_curve(runs: Curves, column: str, steps: NDArray[Any]) -> NDArray[Any]:
    """The mean of several curves after so many steps. A curve is 0 until its first row, and holds its last."""
    held = [
        np.array([0, *(row[column] for row in run)])[np.searchsorted([row["steps"] for row in run], steps, "right")]
        for run in runs
    ]
    return np.asarray(np.mean(held, axis=0))


def cost_to_reach(runs: Curves, cost: str, column: str, level: float) -> float | None:
    """The "steps", or the mean "probes", by which the mean curve first reaches a level; None if it never does."""
    steps = np.unique([row["steps"] for run in runs for row in run])
    reached = steps[mean_curve(runs, column, steps) >= level - 1e-9][:1]
    if not len(reached):
        return None
    return float((reached if cost == "steps" else mean_curve(runs, cost, reached))[0])


def table(cells: Sequence[Mapping[str, Any]]) -> list[Row]:
    """A row for each game, with means over its seeds, and a last row of means over the games' maximum scores."""
    by_game: dict[tuple[str, str], list[Mapping[str, Any]]] = {}
    for cell in cells:
        by_game.setdefault((cell["game"], cell["known_as"]), []).append(cell)
    rows: list[Row] = []
    for (game, known_as), own in by_game.items():
        ours = {name: _mean([cell.get(name) for cell in own]) for name in (*OURS, "normalised", "steps", "probes")}
        theirs = zip(published.AGENTS, published.SCORES.get(known_as, [None] * len(published.AGENTS)), strict=True)
        rows.append({"game": game, "max_score": own[0]["max_score"], **dict(theirs), **ours})
    scored = [row for row in rows if row["max_score"]]
    means = {
        name: _mean([None if row[name] is None else row[name] / row["max_score"] for row in scored])
        for name in (*published.AGENTS, *OURS)
    }
    return [*rows, {**dict.fromkeys(rows[0]), "game": MEAN, **means}]


def advantages(condition: Condition, privileges: Mapping[str, Sequence[str]]) -> str:
    """What a condition's agent has beyond a player's view."""
    world, policy = condition.world.settings, condition.policy.settings
    found = [PRIVILEGES.get(name, name) for name in sorted({name for own in privileges.values() for name in own})]
    if world.get("valid_actions", "none") != "none":
        found.append(CHOOSES_AMONG)
    if world.get("game_seed") is not None:
        found.append("one game seed in all training")
    found += getattr(condition.policy.factory, "advantages", Policy.advantages)(policy)
    if condition.memory.load:
        found.append("a loaded memory")
    return "; ".join(dict.fromkeys(found)) or "none"


def with_advantages(rows: Sequence[Row], ours: str) -> list[Row]:
    """The table with a last row that names each agent's advantages."""
    return [*rows, {"game": "advantages", **published.ADVANTAGES, "score": ours}]


def beside_published(rows: Sequence[Row], name: str, ours: str) -> Table:
    """The table as a paper has it."""
    columns = ("game", *published.AGENTS, *OURS, "max_score")
    notes = " ".join(f"{agent}: {own}." for agent, own in {**published.ADVANTAGES, name: ours}.items())
    caption = f"Scores of {name} (score, score_new_seeds, best) beside those of {published.SOURCE}. Advantages. {notes}"
    caption += unscored(rows)
    return Table(columns, [[spelt(row, column) for column in columns] for row in rows], caption, totals=True)


def unscored(rows: Sequence[Mapping[str, Any]]) -> str:
    """A sentence for a caption, on the games that have no score, if there are any."""
    games = ", ".join(str(row["game"]) for row in rows if row["game"] != MEAN and row["best"] is None)
    return games and f" Jericho has no bindings for {games}, so no score can be read there."


def spelt(row: Mapping[str, Any], column: str) -> str:
    """One cell of the table, as it is printed."""
    value = row[column]
    if value is None or isinstance(value, str):
        return value or ""
    return f"{value:.3f}" if row["game"] == MEAN or column == "normalised" else f"{round(value, 1):,.10g}"


def _mean(values: Sequence[float | None]) -> float | None:
    """None unless every value is known."""
    known = [value for value in values if value is not None]
    return round(fmean(known), 6) if known and len(known) == len(values) else None
