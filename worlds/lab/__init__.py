"""Psychology experiments as worlds. An episode is one participant's session."""

from cogagent.worlds.lab.experiment import Experiment, Response, Scene, Screen, Session

__all__ = ["Experiment", "Response", "Scene", "Screen", "Session"]
