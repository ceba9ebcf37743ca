"""The one rule by which values are learned."""


def updated(value: float, reward: float, rate: float) -> float:
    """V + rate · (reward − V): ACT-R's utility learning, and with a rate of 1/n a bandit's sample average."""
    return value + rate * (reward - value)
