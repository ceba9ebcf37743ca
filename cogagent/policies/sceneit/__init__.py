"""SceneIT, and SHA-KG with its pictures. They need the ``neural`` extra."""

from cogagent.errors import expect

expect("neural", "torch", "tensorboard", "PIL", "resvg_py")

from cogagent.policies.sceneit.policy import SceneIT  # noqa: E402

__all__ = ["SceneIT"]
