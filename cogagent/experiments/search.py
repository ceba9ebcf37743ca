"""Finds the parameters that make a simulation's residuals smallest."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from scipy.stats import qmc

Point = tuple[float, ...]
_STEPS = (0.06, 0.02)
"""Slopes are measured across this share of each range: wide enough to see past a simulation's roughness."""


class _Spent(Exception):
    """The search has used its evaluations."""


def search(
    residuals: Callable[[Point], Sequence[float]], bounds: Sequence[tuple[float, float]], evaluations: int
) -> dict[Point, float]:
    """Each point tried, in order, with its sum of squares.

    A quarter of the evaluations survey the bounds. Gauss-Newton steps then descend from the best point, and from the
    next best while evaluations remain. They use every residual, so they need far fewer runs than a simplex does.
    Positive bounds that span a factor of ten or more are searched on a log scale.
    """
    low, high = np.array(bounds, dtype=float).T
    wide = (low > 0) & (high >= 10 * low)
    ratio = np.where(wide, high / np.where(wide, low, 1), 1)
    tried: dict[Point, NDArray[np.float64]] = {}

    def at(shares: NDArray[np.float64]) -> NDArray[np.float64]:
        values = np.where(wide, low * ratio**shares, low + shares * (high - low))
        point = tuple(np.clip([float(f"{value:.6g}") for value in values], low, high).tolist())
        if point not in tried:
            if len(tried) >= evaluations:
                raise _Spent
            tried[point] = np.array(residuals(point), dtype=float)
        return tried[point].copy()

    def slopes(shares: NDArray[np.float64], step: float) -> NDArray[np.float64]:
        moves = np.diag(np.where(shares + step <= 1, step, -step))
        return np.array([(at(shares + move) - at(shares)) / move.sum() for move in moves]).T

    survey = qmc.Halton(len(bounds), scramble=False).random(max(evaluations // 4, 1) + 1)
    survey[0] = 0.5
    try:
        for start in sorted(survey, key=lambda shares: float((at(shares) ** 2).sum())):
            for step in _STEPS:
                found = least_squares(at, start, lambda x, step=step: slopes(x, step), (0, 1), xtol=3e-3, ftol=3e-3)
                start = found.x
    except _Spent:
        pass
    return {point: float((errors**2).sum()) for point, errors in tried.items()}
