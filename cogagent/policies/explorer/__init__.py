"""The explorer: a text-game agent made of the knowledge graph and the episodic and associative memories."""

from cogagent.policies.explorer.policy import Explorer

__all__ = ["Explorer"]
