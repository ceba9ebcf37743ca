"""A model of MineRL's Minecraft, for MineRL's own Python to connect to."""

import json
import struct

from cogagent.worlds.minecraft.malmo.stand_in import MalmoStandIn

SLOTS = 365
_KEYS = {"TotalTime": "total_time", "currentItemIndex": "current_item_index"}
_CONSTANTS = {
    **dict.fromkeys(("score", "xp", "is_raining", "biome_id", "biome_rainfall", "biome_temperature", "sea_level"), 0),
    **dict.fromkeys(("can_see_sky", "sun_brightness", "sky_light_level"), 1),
    "light_level": 15,
    "food": 20,
    "saturation": 5,
    "air": 300,
}
"""What MineRL's own observation handlers read, and the embedded game does not model."""


class MineRLStandIn(MalmoStandIn):
    """MineRL's dialect of MalmoEnv: a step is one tick and returns its observation, whose keys are in snake case."""

    def answer(self, message: str) -> list[bytes]:
        if message.startswith("<StepClient"):
            self.play(message)
            return [*self.outcome(), self.observe()]
        if message.startswith("<StepServer"):
            return []
        if message.startswith("<MissionInit"):
            return super().answer(message)[:1]
        if message.startswith("<Peek"):
            frame, done = super().answer(message)
            return [frame, self.observe(), done]
        if message.startswith("<Quit"):
            self.mod = None
            return [struct.pack("!I", True)]
        raise ValueError(message)

    def observe(self) -> bytes:
        if self.mod is None:
            return b"{}"
        seen = {_KEYS.get(key, key.lower()): value for key, value in self.mod.observe().items()}
        if "inventory" in seen:
            stacks = {stack["index"]: stack for stack in seen["inventory"]}
            empty = {"type": "air", "quantity": 0, "inventory": "inventory", "metadata": 0}
            seen["inventory"] = [{**empty, "index": slot, **stacks.get(slot, {})} for slot in range(SLOTS)]
        return json.dumps({**_CONSTANTS, **seen, "is_alive": True}).encode()
