"""Text games as Gymnasium environments. Importing this registers ``cogagent/Jericho-v0`` and ``TextWorld-v0``."""

from typing import Any

import gymnasium
from gymnasium import spaces

from cogagent import registry
from cogagent.errors import InputError
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds.text.game import SEEDS
from cogagent.worlds.world import Observation, World

PRINTED = "".join(sorted(set(bytes(range(1, 256)).decode("cp1252", "replace"))))
TYPED = "".join(map(chr, range(32, 127)))


class TextEnv(gymnasium.Env[str, str]):
    """A text world, or the kind and settings of one. Observations are the game's replies, and actions are commands.

    ``info`` has the world's record (``score``, ``max_score``, ``game_seed`` and more), whether the command was
    ``valid``, and any ``admissible_commands``. A game that hangs or halts truncates the episode, with a ``fault``.
    ``env.unwrapped.world`` has the snapshots and valid actions.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, world: World | str, render_mode: str | None = None, **settings: Any) -> None:
        self.world: Any = registry.find("world", world)(**settings) if isinstance(world, str) else world
        self.render_mode = render_mode
        self.observation_space = spaces.Text(8192, min_length=0, charset=PRINTED)
        self.action_space = spaces.Text(200, min_length=0, charset=TYPED)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        super().reset(seed=seed)
        return self._translate(self.world.reset(int(self.np_random.integers(SEEDS)) if seed is None else seed))

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        if not isinstance(action, str | Skill):
            raise InputError(f"a command must be a string, not {action!r}")
        outcome = self.world.step(Skill(action) if isinstance(action, str) else action)
        text, info = self._translate(outcome.observation)
        info |= {"valid": outcome.success} | ({"fault": outcome.fault} if outcome.fault else {})
        return text, outcome.reward, outcome.terminated, outcome.truncated or bool(outcome.fault), info

    def render(self) -> Any:
        return self.world.render() if self.render_mode else None

    def close(self) -> None:
        self.world.close()

    def _translate(self, observation: Observation) -> tuple[str, dict[str, Any]]:
        info = self.world.record() | {"admissible_commands": list(map(spell, observation.skills))}
        info.pop("probes", None)  # It depends on what is cached, and the same seed must give the same info.
        return observation.text or "", info


gymnasium.register("cogagent/Jericho-v0", f"{__name__}:TextEnv", kwargs={"world": "jericho", "game_seed": None})
gymnasium.register("cogagent/TextWorld-v0", f"{__name__}:TextEnv", kwargs={"world": "textworld"})
