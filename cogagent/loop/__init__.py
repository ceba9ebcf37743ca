"""The one loop: working memory gives cues, a policy picks a skill, and the outcome updates the agent."""

from cogagent.loop.asking import ask_all
from cogagent.loop.isolated import IsolatedWorld, open_batch
from cogagent.loop.loop import Loop, Observer
from cogagent.loop.policy import Context, Decision, Policy, Transition

__all__ = ["Context", "Decision", "IsolatedWorld", "Loop", "Observer", "Policy", "Transition", "ask_all", "open_batch"]
