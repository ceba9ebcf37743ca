"""Minecraft played live, through a Node bridge to mineflayer."""

from cogagent.worlds.minecraft.live.stage import Stage

__all__ = ["Stage"]
