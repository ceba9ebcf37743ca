"""A text-game run: scores beside the published ones, learning curves, the learned maps and transcripts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cogagent.experiments import published, text_scores
from cogagent.experiments.explanation import NOTES
from cogagent.experiments.result import Result
from cogagent.reports import side_by_side
from cogagent.reports.blocks import Listing, Plot, Section, Table
from cogagent.reports.game_map import draw_map
from cogagent.reports.plots import by_seed, panels

MAX_GAMES = 24
"""Curves, maps and transcripts are shown for this many games."""
REPLY_SHOWN = 160
COMPARED = (("agent", "unprimed"), ("primed", "plain"), ("shuffled", "plain"))
"""The conditions whose gain is shown, each with the one that it is set beside."""

Row = Mapping[str, Any]


def sections(result: Result) -> Iterator[Section]:
    """All from the study's small tables, so that a long run's episodes are never read."""
    yield from side_by_side.sections(result)
    yield Section("Beside the published scores", list(_scores(result)))
    if curves := result.table("curve"):
        yield Section("Learning", list(_learning(result, curves)))
    if maps := list(_maps(result)):
        yield Section("Learned maps", maps)
    if transcripts := list(_transcripts(result)):
        about = (
            "Each command, why it was given, and its prior; then the commands with the highest priors in that scene. "
            "A prior of 1 is that of a command which nothing primes."
        )
        yield Section("Transcripts", [about, *transcripts])


def _scores(result: Result) -> Iterator[Table | str]:
    columns = ("game", *published.AGENTS, *text_scores.OURS, "max_score", "steps", "probes")
    written = result.table("scores")
    for name in result.conditions:
        *rows, last = [row for row in written if row.get("condition", name) == name] or [{}]
        if not rows:
            continue
        strong = {(at, columns.index(agent)) for at, row in enumerate(rows) for agent in _leaders(row)}
        caption = f"{name}: score, score_new_seeds and best are ours; the others are from {published.SOURCE}."
        caption += text_scores.unscored(rows)
        cells = [[text_scores.spelt(row, column) for column in columns] for row in rows]
        yield Table(columns, cells, f"{caption} Advantages of {name}: {last['score']}.", strong)
    theirs = " ".join(f"{agent}: {own}." for agent, own in published.ADVANTAGES.items())
    yield f"Advantages of the published agents. {theirs}"
    yield "The tables are also in scores.csv, and as LaTeX in scores-CONDITION.tex."


def _leaders(row: Row) -> list[str]:
    scores = {name: row[name] for name in (*published.AGENTS, "score") if row[name] is not None}
    return [name for name, score in scores.items() if len(scores) > 1 and score == max(scores.values())]


def _learning(result: Result, curves: Sequence[Row]) -> Iterator[Plot | Table]:
    games = {row["game"]: row for row in result.table("games")}
    by_game = _grouped(curves, "game")
    caption = "Solid: the mean score of the last 100 episodes. Dotted: the best episode so far."
    shares = [
        {**row, "seed": (row["seed"], row["game"]), "score": row["score"] / most, "best": row["best"] / most}
        for row in curves
        if (most := games[row["game"]]["max_score"])
    ]
    runs = by_seed(shares)
    yield from (_gain(runs, *pair) for pair in COMPARED if set(pair) <= set(runs))
    if len({row["game"] for row in shares}) > 1:
        figure, axes = panels(2)
        for plot, cost in zip(axes, ("steps", "probes"), strict=True):
            _curves(plot, shares, cost)
            plot.set(ylabel="mean normalised score")
        axes[0].legend()
        yield Plot("learning-mean", figure, caption)
    shown = list(by_game)[:MAX_GAMES]
    figure, axes = panels(len(shown), height=3.0 if len(shown) < 4 else 1.9, across=4)
    for plot, game in zip(axes, shown, strict=True):
        _curves(plot, by_game[game], "steps")
        if theirs := published.SCORES.get(games[game]["known_as"]):
            plot.axhline(theirs[-1], color="grey", linewidth=0.8, label=published.AGENTS[-1])
        plot.set(title=game)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=6)
    yield Plot("learning", figure, f"{caption} Grey: SHA-KG's published score.")


def _gain(curves: Mapping[str, Sequence[Sequence[Row]]], one: str, other: str) -> Table:
    rows, agent, unprimed = [], curves[one], curves[other]
    for curve in ("score", "best"):
        level = fmean(run[-1][curve] for run in unprimed)
        for cost in ("steps", "probes"):
            ours, theirs = (text_scores.cost_to_reach(runs, cost, curve, level) for runs in (agent, unprimed))
            costs = ["never" if each is None else f"{each:,.0f}" for each in (ours, theirs)]
            rows.append([curve, f"{level:.3f}", cost, *costs, f"{ours / theirs:.2f}" if ours and theirs else ""])
    caption = f"What it takes for each mean normalised curve to first reach the level at which {other} ends."
    return Table(("curve", "level", "cost", one, other, "ratio"), rows, caption)


def _curves(plot: Axes, rows: Iterable[Row], cost: str) -> None:
    for name, runs in by_seed(rows).items():
        grid = np.linspace(0, max(run[-1]["steps"] for run in runs), text_scores.CURVE_POINTS)
        spent, score, best = (text_scores.mean_curve(runs, each, grid) for each in (cost, "score", "best"))
        spent = grid if cost == "steps" else spent
        (line,) = plot.plot(spent, score, "-", label=name)
        plot.plot(spent, best, ":", color=line.get_color())
    plot.set(xlabel=cost)
    plot.ticklabel_format(axis="x", scilimits=(0, 4))


def _maps(result: Result) -> Iterator[Plot | Listing]:
    for game, rows in list(_grouped(_first_run(result.table("graph")), "game").items())[:MAX_GAMES]:
        if exits := [row for row in rows if row["exit"]]:
            caption = f"{game}: the rooms and exits that were found. The way to the highest score is orange."
            yield Plot(f"map-{game}", draw_map(exits), caption)
        triples = (f"{row['subject']} | {row['relation']} | {row['object']}" for row in rows)
        yield Listing(f"{game}: the knowledge graph", "\n".join(triples))


def _transcripts(result: Result) -> Iterator[Listing]:
    episodes = _grouped(_first_run(result.table("trace")), "game", "phase", "episode")
    for (game, phase, episode), rows in list(episodes.items())[: 2 * MAX_GAMES]:
        yield Listing(f"{game}: {phase} episode {episode}", "\n".join(_turns(rows)))


def _turns(rows: Sequence[Row]) -> Iterator[str]:
    for row, after in zip(rows, [*rows[1:], None], strict=True):
        priors = [f"{command} {prior:.1f}" for command, prior in row["priors"].items()]
        reasons = [str(note) for name, note in row["notes"].items() if name not in NOTES]
        notes = [*reasons, *priors[:1], *([f"{row['reward']:+g}"] if row["reward"] else ())]
        yield f"> {row['action']}    [{'; '.join(notes)}]" if notes else f"> {row['action']}"
        if priors[1:]:
            yield f"    primed: {', '.join(priors[1:])}"
        if after:
            reply = " ".join(after["frame"].removeprefix(f"> {row['action']}").split())
            yield f"    {reply[:REPLY_SHOWN]}{'...' * (len(reply) > REPLY_SHOWN)}"


def _first_run(rows: Sequence[Row]) -> list[Row]:
    """The rows of one condition and seed: those of "agent", if there is one."""
    first = next((row for row in rows if row["condition"] == "agent"), rows[0] if rows else {})
    return [row for row in rows if (row["condition"], row["seed"]) == (first["condition"], first["seed"])]


def _grouped(rows: Iterable[Row], *keys: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in keys) if keys[1:] else row[keys[0]], []).append(row)
    return groups
