"""SceneIT, and SHA-KG with its pictures. They need the ``neural`` extra."""

from cogagent.errors import require

for _module in ("torch", "PIL", "resvg_py"):
    require(_module, "neural")

from cogagent.policies.sceneit.policy import SceneIT  # noqa: E402

__all__ = ["SceneIT"]
