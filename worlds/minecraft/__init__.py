"""Minecraft: an embedded voxel game, the priming paper's two tasks, and the bodies that play them live."""
