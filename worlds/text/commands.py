"""Any environment that takes commands as strings, such as those of TALES, as a world."""

from collections.abc import Mapping
from typing import Annotated, Any

from gymnasium.envs.registration import EnvSpec
from pydantic import Field, PlainValidator, validate_call

from cogagent.errors import WorldFault, describe
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds.gymnasium_bridge import find_environment, make_environment
from cogagent.worlds.text.game import TextGame, scored, screen
from cogagent.worlds.text.grammar import NOT_NAMES, WORDS
from cogagent.worlds.world import Observation, Outcome


def _named_or_made(given: Any) -> Any:
    return given if hasattr(given, "step") else find_environment(given)


class CommandWorld(TextGame):
    """The Gymnasium environment ``id``, made with ``options``, or any object with ``reset`` and ``step``.

    ``step`` may return four values or five. Where its ``info`` has a ``score``, a ``max_score`` or
    ``admissible_commands``, they are used, and all of it is in ``Observation.arrays``. An episode ends with the
    game or after ``steps`` commands.
    """

    privileges = frozenset({"describe"})
    repeatable = False

    @validate_call
    def __init__(
        self,
        id: Annotated[Any, PlainValidator(_named_or_made, json_schema_input_type=str)],
        options: dict[str, Any] | None = None,
        steps: Annotated[int, Field(ge=1)] = 100,
    ) -> None:
        named = isinstance(id, EnvSpec)
        # Gymnasium's checker and time limit both refuse a step that returns four values.
        unwrapped = {"disable_env_checker": True, "max_episode_steps": id.max_episode_steps or -1} if named else {}
        self.env: Any = make_environment(id, unwrapped | (options or {})) if named else id
        self.name, self.max_steps = id.id if named else type(id).__name__, steps

    def reset(self, seed: int) -> Observation:
        self.seed, self.steps, self.score, self.command = seed, 0, 0.0, ""
        text, info = self.env.reset(seed=seed)
        return self._observe(text, info, 0.0)

    def step(self, skill: Skill) -> Outcome:
        self.command, before = spell(skill), self.score
        try:
            text, reward, terminated, *truncated, info = self.env.step(self.command)
        except Exception as error:
            raise WorldFault(f"{self.name} failed on '{self.command}': {describe(error)}") from error
        self.steps += 1
        observation = self._observe(text, info, reward)
        spent = any(truncated) or (not terminated and self.steps >= self.max_steps)
        return Outcome(observation, self.score - before, True, 1.0, bool(terminated), spent, action=self.command)

    def record(self) -> dict[str, Any]:
        return {"game": self.name, "game_seed": self.seed} | scored(self.score, self.info.get("max_score"))

    def render(self) -> str:
        return screen(self.command, self.text, f"score {self.score:g}, step {self.steps}")

    def describe(self) -> tuple[str, str]:
        """The ``description`` and ``inventory`` in the environment's ``info``. The last reply stands for the first."""
        return self.info.get("description") or self.text, self.info.get("inventory") or ""

    def close(self) -> None:
        if hasattr(self.env, "close"):
            self.env.close()

    def _observe(self, text: str, info: Mapping[str, Any], reward: float) -> Observation:
        self.text, self.info = str(text), info
        self.score = float(self.score + (reward or 0) if info.get("score") is None else info["score"])
        cues = tuple(dict.fromkeys(word for word in WORDS.findall(self.text.lower()) if word not in NOT_NAMES))
        skills = tuple(map(Skill, info.get("admissible_commands") or ()))
        return Observation(cues, skills, self.steps, self.text, {"max_score": None, **info, "score": self.score})
