"""What an agent can do: the ``Skill`` type, the Minecraft ``Body`` and the skills written against it."""

from cogagent.skills.body import Body
from cogagent.skills.skill import Skill, Verb

__all__ = ["Body", "Skill", "Verb"]
