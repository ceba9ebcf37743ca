"""SHA-KG, its ablations and its baselines. They need the ``neural`` extra."""

from cogagent.errors import expect

expect("neural", "torch", "tensorboard", "networkx")

from cogagent.policies.shakg.policy import ShaKG  # noqa: E402

__all__ = ["ShaKG"]
