"""Other people's agents, which have one method: ``act(obs, reward, done, infos) -> str``."""

from cogagent.policies.outside.policy import AgentPolicy, policy_for, register_agent

__all__ = ["AgentPolicy", "policy_for", "register_agent"]
