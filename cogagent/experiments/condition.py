"""One condition of an experiment, validated."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt

from cogagent import registry
from cogagent.errors import SettingError, placed
from cogagent.experiments.memory_settings import MemorySettings, Positive
from cogagent.experiments.patching import apply_overrides, replace_text
from cogagent.experiments.settings import Part, Settings, defaults, model_of, validate
from cogagent.files.paths import Paths

MAX_SEEDS = 100_000
MAX_BUDGET = 10**12
PARTS = {"study": "study", "world": "world", "train_world": "world", "policy": "policy"}
"""The sections that have a ``kind``, and the registry's group for each."""


class Budget(Settings):
    """``train`` and ``test`` count episodes. ``steps`` limits the actions of training, or of a lone test."""

    train: Annotated[int, Field(ge=0, le=MAX_BUDGET)] | None = None
    test: Annotated[int, Field(ge=0, le=MAX_BUDGET)] | None = None
    steps: Annotated[int, Field(ge=1, le=MAX_BUDGET)] | None = None


class LoopSettings(Settings):
    """``worlds`` are played at once. They are spread over ``processes`` workers, or with ``isolate`` each has its own.

    A call to a worker has ``deadline`` seconds. By default there are workers only if the policy is on a GPU.
    """

    worlds: Annotated[int, Field(ge=1, le=1024)] = 1
    processes: Annotated[int, Field(ge=0, le=1024)] | None = None
    isolate: bool = False
    deadline: Positive = 30.0
    checkpoint_seconds: Annotated[float, Field(ge=0)] = 30.0


class Layout(Settings):
    """What a config sets, and each of its conditions may change."""

    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    seeds: Annotated[int, Field(ge=1, le=MAX_SEEDS)] = 1
    study: dict[str, Any] = {"kind": "episodes"}  # noqa: RUF012
    world: dict[str, Any] | None = None
    train_world: dict[str, Any] | None = None
    policy: dict[str, Any] | None = None
    memory: MemorySettings = Field(default_factory=MemorySettings)
    budget: Budget = Field(default_factory=Budget)
    loop: LoopSettings = Field(default_factory=LoopSettings)
    trace: Literal["first", "all", "none"] | list[NonNegativeInt] = "first"


@dataclass(frozen=True)
class Condition:
    """``plain`` is the condition as YAML's data, with defaults filled in and paths made absolute."""

    name: str
    seeds: range
    parts: dict[str, Part]
    memory: MemorySettings
    budget: Budget
    loop: LoopSettings
    trace: str | list[int]
    plain: dict[str, Any]
    inputs: dict[str, Path]

    @property
    def study(self) -> Part:
        """What is done with the condition."""
        return self.parts["study"]

    @property
    def world(self) -> Part:
        """The world of the test, and of training unless there is a ``train_world``."""
        return self._part("world")

    @property
    def policy(self) -> Part:
        """What chooses."""
        return self._part("policy")

    @property
    def alone(self) -> bool:
        """Whether its cells must run one at a time on this machine: they play live, or keep a memory file."""
        return bool(self.memory.keep) or not all(
            getattr(part.factory, "parallel", True) for part in self.parts.values()
        )

    @property
    def repeatable(self) -> bool:
        """Whether running a cell again gives the same episodes, and touches nothing outside its folder."""
        return not self.alone and all(getattr(part.factory, "repeatable", True) for part in self.parts.values())

    def world_for(self, phase: str) -> Part:
        """The world of "train" or "test"."""
        return self.parts.get("train_world", self.world) if phase == "train" else self.world

    def vary(self, overrides: Mapping[str, Any]) -> "Condition":
        """This condition with other values, by path: ``{"policy.epsilon": 0.2}``."""
        return self._again(apply_overrides(self.plain, overrides))

    def relocate(self, inputs: Mapping[str, str]) -> "Condition":
        """This condition with its input files in other places."""
        return self._again(replace_text(self.plain, inputs))

    def _again(self, data: dict[str, Any]) -> "Condition":
        known = {(section, part.kind): part.factory for section, part in self.parts.items()}
        return make_condition(self.name, data, Paths(), known)

    def _part(self, section: str) -> Part:
        if section not in self.parts:
            raise SettingError(f"'{section}' must be set, such as {section}: {{kind: NAME}}")
        return self.parts[section]


def make_condition(name: str, data: dict[str, Any], paths: Paths, known: Mapping[Any, Any] = {}) -> Condition:
    """Validate a condition's data. ``known`` has classes by (section, kind) that this process may not have by name."""
    layout = validate(Layout, data, (), paths)
    plain: dict[str, Any] = {"seed": layout.seed, "seeds": layout.seeds}
    parts = {}
    for section in PARTS:
        if (written := getattr(layout, section)) is not None:
            given = {key: value for key, value in written.items() if key != "kind"}
            kind, factory = _kind(section, written, known)
            settings = validate(model_of(factory), given, (section,), paths)
            values = {key.removesuffix("_"): value for key, value in settings}
            parts[section] = Part(section, kind, factory, values)
            plain[section] = {"kind": kind} | replace_text(given, paths.resolved, settings) | defaults(settings)
    for section in ("memory", "budget", "loop"):
        filled = {key: value for key, value in defaults(getattr(layout, section)).items() if value is not None}
        plain[section] = replace_text(data.get(section, {}), paths.resolved, getattr(layout, section)) | filled
    plain["trace"] = layout.trace
    seeds = range(layout.seed, layout.seed + layout.seeds)
    return Condition(name, seeds, parts, layout.memory, layout.budget, layout.loop, layout.trace, plain, paths.inputs)


def factory_of(group: str, kind: str) -> Any:
    """What builds a kind. A "policy" that has ``act`` but no ``privileges`` is someone's own agent, and is wrapped."""
    found = registry.find(group, kind)
    if group == "policy" and hasattr(found, "act") and not hasattr(found, "privileges"):
        from cogagent.policies.outside import policy_for

        return policy_for(found)
    return found


def _kind(section: str, written: Mapping[str, Any], known: Mapping[Any, Any]) -> tuple[str, Any]:
    if not isinstance(kind := written.get("kind"), str):
        for key, value in written.items():
            if value in registry.names(PARTS[section]):
                raise SettingError("there is no such setting; did you mean 'kind'?", (section, key))
        raise SettingError(f"'kind' must be set to one of {', '.join(registry.names(PARTS[section]))}", (section,))
    with placed(section, "kind"):
        return kind, known.get((section, kind)) or factory_of(PARTS[section], kind)
