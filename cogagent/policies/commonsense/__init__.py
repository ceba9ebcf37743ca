"""An agent for games that offer their commands, and whose things it may never have met."""

from cogagent.policies.commonsense.policy import Commonsense

__all__ = ["Commonsense"]
