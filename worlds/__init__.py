"""Where agents act. ``World`` is the interface; the sub-packages hold the worlds."""

from cogagent.worlds.world import Metric, Observation, Outcome, World

__all__ = ["Metric", "Observation", "Outcome", "World"]
