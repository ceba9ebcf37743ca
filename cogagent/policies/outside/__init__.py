"""Other people's agents, which have one method: ``act(obs, reward, done, infos) -> str``."""

from cogagent.policies.outside.policy import AgentPolicy, register_agent

__all__ = ["AgentPolicy", "register_agent"]
