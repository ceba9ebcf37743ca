"""Valid actions."""

from cogagent.skills import Skill
from cogagent.worlds.text.emulator import Emulator

MODES = ("exact", "fast")


class ValidActions:
    def __init__(self, emulator: Emulator) -> None:
        self.emulator, self.probes = emulator, 0

    def describe(self, state: bytes) -> tuple[str, str]:
        self.probes += 2
        return self.emulator.step(state, "look").text, self.emulator.step(state, "inventory").text

    def find(self, state: bytes, mode: str) -> tuple[Skill, ...]:
        raise NotImplementedError
