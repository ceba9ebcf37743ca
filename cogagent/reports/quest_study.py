"""The analysis of a quest study, as a page with the paper's plots and tests, and its ratings as a table."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from cogagent.errors import InputError
from cogagent.files.written_table import write_table
from cogagent.quests.study.analysis import Analysis, Condition, analyse
from cogagent.quests.study.store import QUESTIONS, SCALE, Store
from cogagent.reports.blocks import Plot, Section, Table
from cogagent.reports.builder import write_page
from cogagent.reports.plots import COLOURS, panels

LEVEL = 0.05


def write_analysis(study: str | PathLike[str], won_only: bool = False) -> Path:
    """Write ratings.csv and analysis.html into a study's folder, and return the page's path.

    With ``won_only``, the page leaves out games that were lost or given up, as the paper does.
    """
    folder = Path(study)
    if not (ratings := Store(folder).ratings()):
        raise InputError(f"nobody has rated a quest in {folder} yet")
    write_table(folder / "ratings.csv", ratings)
    if won_only and not (ratings := [row for row in ratings if row["won"]]):
        raise InputError(f"nobody has won a rated quest in {folder} yet")
    about = (
        f"{len(ratings)} rated games from {len({row['participant'] for row in ratings})} participants, "
        f"of which {sum(row['won'] for row in ratings)} were won. All ratings are in `ratings.csv`. "
        "As in the paper, the tests treat a participant's two ratings as independent."
    )
    write_page(folder / "analysis.html", "Quest study", about, _sections(ratings))
    return folder / "analysis.html"


def _sections(ratings: Sequence[Mapping[str, Any]]) -> Iterator[Section]:
    for measure, (question, _, _) in QUESTIONS.items():
        found = analyse(ratings, measure)
        means = [
            (_name(key), size, f"{mean:.2f}", "" if deviation is None else f"{deviation:.2f}")
            for key, (size, mean, deviation) in found.groups.items()
        ]
        table = Table(["condition", "ratings", "mean", "standard deviation"], means)
        yield Section(measure.capitalize(), [question, _plot(measure, found), table, *_tests(found)])


def _tests(found: Analysis) -> Iterator[str | Table]:
    if found.anova is None:
        yield "No test yet: it takes two conditions with two ratings each, and ratings that vary within a condition."
        return
    f, between, within, p = found.anova
    alone = [_name(key) for key, group in found.groups.items() if group.size == 1]
    yield f"One-way ANOVA: F({between}, {within}) = {f:.3f}, p = {p:.3g}." + (
        f" Left out of the tests, with one rating: {'; '.join(alone)}." if alone else ""
    )
    pairs = sorted(found.pairs, key=lambda pair: pair.p)
    yield Table(
        ["first", "second", "difference", "adjusted p"],
        [(_name(pair.first), _name(pair.second), f"{pair.difference:+.2f}", f"{pair.p:.4f}") for pair in pairs],
        f"Tukey's honestly significant difference. Marked: p < {LEVEL}.",
        {(row, 3) for row, pair in enumerate(pairs) if pair.p < LEVEL},
    )


def _plot(measure: str, found: Analysis) -> Plot:
    figure, (axes,) = panels()
    designs, maps = (sorted({key[part] for key in found.groups}) for part in (0, 1))
    width = 0.8 / len(maps)
    for number, rooms in enumerate(maps):
        groups = {designs.index(design): group for (design, size), group in found.groups.items() if size == rooms}
        axes.bar(
            [at + (number - (len(maps) - 1) / 2) * width for at in groups],
            [group.mean for group in groups.values()],
            width,
            yerr=[group.deviation or float("nan") for group in groups.values()],
            capsize=3,
            color=COLOURS[number % len(COLOURS)],
            label=f"{rooms}-room map",
        )
    axes.set_xticks(range(len(designs)), list(map(str, designs)))
    axes.set(ylim=(0, SCALE[-1] + 1), yticks=SCALE, ylabel=measure)
    figure.legend(loc="outside upper center", ncols=len(maps))
    return Plot(measure, figure, f"Mean {measure} of each design. Error bars are one standard deviation.")


def _name(condition: Condition) -> str:
    return "{}, {}-room map".format(*condition)
