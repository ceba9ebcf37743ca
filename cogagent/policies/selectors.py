"""Ways to pick one of a bandit's arms."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cogagent.policies.simple import best_of

CLEAR_LEAD = 4.0
"""Standard errors by which one arm must lead another before the untried ones are passed over."""
PATIENCE = 8
"""Even then, an nth arm is tried after PATIENCE^(n − 1) tries, in case two are good."""


@dataclass(slots=True)
class Arm:
    """A skill in one situation. Its value starts as its prior."""

    prior: float
    value: float
    tries: int = 0


def greedy(arms: Sequence[Arm], rng: np.random.Generator, epsilon: float = 0.0) -> int:
    """The arm of highest value, or with the chance ``epsilon`` any arm."""
    if epsilon and rng.random() < epsilon:
        return int(rng.random() * len(arms))
    return best_of([arm.value for arm in arms], rng)


def softmax(arms: Sequence[Arm], rng: np.random.Generator, temperature: float) -> int:
    """An arm with a chance in proportion to exp(value / temperature)."""
    top = max([arm.value for arm in arms])
    weights = [math.exp((arm.value - top) / temperature) for arm in arms]
    left = rng.random() * sum(weights)
    for index, weight in enumerate(weights):
        if (left := left - weight) < 0:
            return index
    return weights.index(1.0)


def thrifty(arms: Sequence[Arm], rng: np.random.Generator, noise: float | None, ceiling: float | None) -> int:
    """Try arms in the order of their priors until one earns the ``ceiling`` or clearly leads another.

    Among tried arms, take the highest upper confidence bound. ``noise`` is the deviation of an arm's rewards, or None
    before any arm has been tried twice.
    """
    tried = [arm for arm in arms if arm.tries]
    best = max(tried, key=lambda arm: arm.value, default=None)
    total = sum([arm.tries for arm in tried])
    if best is None or (len(tried) < len(arms) and not _enough(best, tried, total, noise, ceiling)):
        return best_of([-math.inf if arm.tries else arm.prior for arm in arms], rng)
    reach = (noise or 0.0) * math.sqrt(2 * math.log(total))
    return best_of([arm.value + reach / math.sqrt(arm.tries) if arm.tries else -math.inf for arm in arms], rng)


def _enough(best: Arm, tried: Sequence[Arm], total: int, noise: float | None, ceiling: float | None) -> bool:
    if best.value == ceiling:
        return True
    margin = CLEAR_LEAD * (noise or 0.0)
    leads = any(best.value - arm.value > margin * math.sqrt(1 / arm.tries + 1 / best.tries) for arm in tried)
    return leads and math.log(total, PATIENCE) < len(tried)
