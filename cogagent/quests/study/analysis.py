"""The paper's statistics: a one-way ANOVA across the conditions for each measure, and Tukey's test for each pair."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from statistics import fmean, stdev
from typing import Any, NamedTuple

from scipy import stats

Condition = tuple[str, int]
"""A design, and the rooms of its map."""


class Group(NamedTuple):
    """A condition's ratings. One rating has no standard deviation."""

    size: int
    mean: float
    deviation: float | None


class Anova(NamedTuple):
    """F, with its degrees of freedom between and within the conditions."""

    f: float
    between: int
    within: int
    p: float


class Pair(NamedTuple):
    """The first condition's mean less the second's, and Tukey's adjusted p."""

    first: Condition
    second: Condition
    difference: float
    p: float


class Analysis(NamedTuple):
    """The tests need two conditions with two ratings each, and ratings that vary within some condition."""

    groups: dict[Condition, Group]
    anova: Anova | None
    pairs: list[Pair]


def analyse(ratings: Iterable[Mapping[str, Any]], measure: str) -> Analysis:
    """Of rows with a ``design``, ``rooms`` and the measure. A condition with one rating is left out of the tests."""
    values: dict[Condition, list[float]] = {}
    for row in sorted(ratings, key=lambda row: (row["design"], row["rooms"])):
        values.setdefault((row["design"], row["rooms"]), []).append(row[measure])
    groups = {key: Group(len(each), fmean(each), stdev(each) if each[1:] else None) for key, each in values.items()}
    tested = [key for key, group in groups.items() if group.size > 1]
    if len(tested) < 2 or not any(groups[key].deviation for key in tested):
        return Analysis(groups, None, [])
    samples = [values[key] for key in tested]
    f, p = stats.f_oneway(*samples)
    tukey = stats.tukey_hsd(*samples)
    pairs = [
        Pair(tested[i], tested[j], float(tukey.statistic[i, j]), float(tukey.pvalue[i, j]))
        for i, j in combinations(range(len(tested)), 2)
    ]
    return Analysis(groups, Anova(float(f), len(tested) - 1, sum(map(len, samples)) - len(tested), float(p)), pairs)
