"""Gymnasium, both ways: an environment as a world, and a world as an environment.

Importing this module registers ``cogagent/MinecraftMaze-v0`` and ``cogagent/MinecraftTools-v0``.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Annotated, Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray
from pydantic import Field, PlainValidator, validate_call

from cogagent import registry
from cogagent.errors import CogagentError, InputError, SettingError
from cogagent.skills import Skill
from cogagent.worlds import Observation, Outcome, World

MAX_ACTIONS = 4096
EPISODE_STEPS = 1000
"""Where an environment sets no limit, since a policy that does not explore may go round for ever."""
MAX_CUES = 256
"""A larger array, such as a picture, gives no cues. It is still in ``Observation.arrays``."""


def find_environment(name: Any) -> Any:
    """A registered id's specification. ``gymnasium.make`` is never given the text, as it would import from it."""
    if isinstance(name, EnvSpec | gymnasium.Env):
        return name
    try:
        return gymnasium.spec(str(name))
    except gymnasium.error.Error as error:
        raise InputError(str(error)) from error


class GymnasiumWorld(World):
    """The environment ``id``, made with ``options``. Its actions must be discrete: action 2 is the skill ``act(2)``.

    Each number in an observation is a cue. A real one is first put in one of ``bins`` ranges.
    """

    @validate_call
    def __init__(
        self,
        id: Annotated[Any, PlainValidator(find_environment, json_schema_input_type=str)],
        options: dict[str, Any] | None = None,
        bins: Annotated[int, Field(ge=1)] = 8,
    ) -> None:
        self.env: gymnasium.Env[Any, Any] = make_environment(id, options or {}) if isinstance(id, EnvSpec) else id
        self.bins = bins
        self.actions = _actions(self.env.action_space)
        self.skills = tuple(self.actions)

    def reset(self, seed: int) -> Observation:
        self.steps = 0
        self.observation = self._observe(*self.env.reset(seed=seed))
        return self.observation

    def step(self, skill: Skill) -> Outcome:
        if skill not in self.actions:
            return Outcome(self.observation, success=False)
        state, reward, terminated, truncated, info = self.env.step(self.actions[skill])
        self.steps += 1
        self.observation = self._observe(state, info)
        return Outcome(self.observation, float(reward), True, 1.0, bool(terminated), bool(truncated))

    def render(self) -> str:
        return str(self.env.render()) if self.env.render_mode == "ansi" else ""

    def close(self) -> None:
        self.env.close()

    def _observe(self, state: Any, info: Mapping[str, Any]) -> Observation:
        skills = tuple(self.skills)
        if (mask := np.asarray(info.get("action_mask"))).shape == (len(skills),):
            skills = tuple(skill for skill, allowed in zip(skills, mask, strict=True) if allowed)
        cues = tuple(_cues("state", self.env.observation_space, state, self.bins))
        return Observation(cues, skills, self.steps, state if isinstance(state, str) else None, {"state": state})


def make_environment(spec: EnvSpec, options: dict[str, Any]) -> Any:
    """The environment, with a step limit, and rendering as text if it can."""
    try:
        env = gymnasium.make(spec, **{"max_episode_steps": spec.max_episode_steps or EPISODE_STEPS, **options})
    except (TypeError, KeyError, gymnasium.error.Error) as error:
        raise SettingError(f"{spec.id} cannot be made: {error}", ("options",) if options else ("id",)) from error
    if env.render_mode is None and "ansi" in env.metadata.get("render_modes", ()):
        env.close()
        return make_environment(spec, options | {"render_mode": "ansi"})
    return env


def _actions(space: spaces.Space[Any]) -> dict[Skill, Any]:
    if isinstance(space, spaces.Discrete):
        starts, sizes = [int(space.start)], [int(space.n)]
    elif isinstance(space, spaces.MultiDiscrete):
        starts, sizes = space.start.ravel().tolist(), space.nvec.ravel().tolist()
    elif isinstance(space, spaces.MultiBinary):
        starts, sizes = [0] * math.prod(space.shape), [2] * math.prod(space.shape)
    else:
        raise SettingError(f"a world needs discrete actions, not {space}", ("id",))
    if math.prod(sizes) > MAX_ACTIONS:
        raise SettingError(f"{space} has more than the limit of {MAX_ACTIONS:,} actions", ("id",))
    choices = product(*(range(start, start + size) for start, size in zip(starts, sizes, strict=True)))
    if not space.shape:
        return {Skill("act", choice): choice[0] for choice in choices}
    return {
        Skill("act", (",".join(map(str, each)),)): np.array(each, space.dtype).reshape(space.shape) for each in choices
    }


def _cues(name: str, space: spaces.Space[Any], state: Any, bins: int) -> Iterator[str]:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for key, inner in space.items() if isinstance(space, spaces.Dict) else enumerate(space):
            yield from _cues(f"{name}.{key}", inner, state[key], bins)
    elif isinstance(space, spaces.Discrete):
        yield f"{name}={int(state)}"
    elif isinstance(state, str):
        yield from state.lower().split()
    elif space.shape is not None and math.prod(space.shape) <= MAX_CUES:
        if isinstance(space, spaces.Box) and np.issubdtype(space.dtype, np.floating):
            state = _binned(np.asarray(state, float), space.low.astype(float), space.high.astype(float), bins)
        yield from (f"{name}.{index}={value}" for index, value in enumerate(np.ravel(state).tolist()))


def _binned(values: NDArray[Any], low: NDArray[Any], high: NDArray[Any], bins: int) -> NDArray[Any]:
    """Equal ranges between the bounds, or between those of tanh where a space has none."""
    bounded = (low > -1e30) & (high < 1e30) & (low < high)
    low, high = np.where(bounded, low, -1), np.where(bounded, high, 1)
    shares = (np.where(bounded, values, np.tanh(values)) - low) / (high - low)
    return np.asarray(np.clip(np.nan_to_num(shares) * bins, 0, bins - 1), int)


class WorldEnv(gymnasium.Env[NDArray[np.int8], Any]):
    """A world that lists its ``skills`` and ``cues``, or the kind and settings of one, as an environment.

    An observation has a 1 for each cue that is present. ``info`` has the ``cues`` by name, and an ``action_mask`` of
    the skills that are possible; an episode's last also has the world's record of it.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 10}  # noqa: RUF012

    def __init__(self, world: World | str, render_mode: str | None = None, **settings: Any) -> None:
        self.world: World = registry.find("world", world)(**settings) if isinstance(world, str) else world
        if not self.world.skills or not self.world.cues:
            raise InputError(f"{type(self.world).__name__} must list its skills and cues to be an environment")
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(len(self.world.skills))
        self.observation_space = spaces.MultiBinary(len(self.world.cues))
        self._columns = {cue: column for column, cue in enumerate(self.world.cues)}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.int8], dict[str, Any]]:
        super().reset(seed=seed)
        return self._translate(self.world.reset(int(self.np_random.integers(2**31)) if seed is None else seed))

    def step(self, action: int) -> tuple[NDArray[np.int8], float, bool, bool, dict[str, Any]]:
        if not 0 <= action < len(self.world.skills):
            raise InputError(f"there is no action {action} in {self.action_space}")
        outcome = self.world.step(self.world.skills[action])
        if outcome.fault:
            raise CogagentError(outcome.fault)
        present, info = self._translate(outcome.observation)
        if outcome.terminated or outcome.truncated:
            info |= self.world.record()
        return present, float(outcome.reward), outcome.terminated, outcome.truncated, info

    def render(self) -> Any:
        return self.world.render() if self.render_mode else None

    def close(self) -> None:
        self.world.close()

    def _translate(self, observation: Observation) -> tuple[NDArray[np.int8], dict[str, Any]]:
        present = np.zeros(len(self._columns), np.int8)
        present[[self._columns[cue] for cue in observation.cues]] = 1
        mask = np.array([skill in observation.skills for skill in self.world.skills], np.int8)
        return present, {"cues": observation.cues, "action_mask": mask}


for _name, _kind in {"MinecraftMaze": "minecraft-maze", "MinecraftTools": "minecraft-tools"}.items():
    gymnasium.register(f"cogagent/{_name}-v0", f"{__name__}:WorldEnv", kwargs={"world": _kind})
