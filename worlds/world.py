"""The interface between the loop and any world."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from statistics import fmean
from typing import Any, ClassVar, NamedTuple

from cogagent.skills import Skill


@dataclass(slots=True)
class Observation:
    """What the agent perceives, and the skills whose preconditions hold."""

    cues: tuple[str, ...]
    skills: tuple[Skill, ...]
    time: float = 0.0
    text: str | None = None
    arrays: Mapping[str, Any] | None = None
    privileged: Mapping[str, Any] | None = None
    """The granted views, by name, such as ``{"expert": Skill("bridge")}``."""


@dataclass(slots=True)
class Outcome:
    """What one skill led to."""

    observation: Observation
    reward: float = 0.0
    success: bool = True
    duration: float = 0.0
    terminated: bool = False
    truncated: bool = False
    fault: str | None = None
    """Why the world itself failed, if it did. A fault ends the episode."""
    action: str | None = None
    """How the episode's line spells the action, where that is not ``str(skill)``."""


class Metric(NamedTuple):
    """A field of the episodes' lines that a run reports: its mean over episodes, or else its total."""

    about: str
    low: float = -inf
    high: float = inf
    total: bool = False
    lost: float | None = None
    """What an episode counts as if a fault left it without the field. With None it is left out."""


class Shared(ABC):
    """What the worlds of a batch work out about their game together, such as its valid actions.

    A world keeps what it finds in its own ``findings``. After each step of the batch, the findings of all are
    absorbed in the batch's order, by a copy in each process. So no result depends on which worlds share a process.
    """

    @abstractmethod
    def absorb(self, key: Any, finding: Any) -> None:
        """Take in one world's finding."""

    @abstractmethod
    def state(self) -> Mapping[str, Any]:
        """All that ``restore`` needs: JSON values and numpy arrays, by name."""

    @abstractmethod
    def restore(self, state: Mapping[str, Any]) -> None:
        """Go on from a ``state``."""

    def settle(self, worlds: Sequence["World"], news: Iterable[tuple[Any, Any]]) -> None:
        """Absorb a step's findings, and clear those of these worlds."""
        for key, finding in news:
            self.absorb(key, finding)
        for world in worlds:
            if world.findings:
                world.findings.clear()


class World(ABC):
    """A world's settings are its constructor's parameters; one named ``phase`` gets "train" or "test".

    A world never holds the agent's memory.
    """

    metrics: ClassVar[Mapping[str, Metric]] = {
        "score": Metric("sum of rewards in an episode"),
        "steps": Metric("actions in an episode", low=0),
    }
    parallel: ClassVar[bool] = True
    """Whether several cells may play at once. A world that runs in real time, or on the user's server, says no."""
    extras: ClassVar[Mapping[str, str]] = {}
    """The optional modules that it imports, each with the extra that installs it. A run looks for them first."""
    repeatable: bool = True
    """Whether a seed and a list of skills always give the same episode. Resuming mid-episode relies on it."""
    episodes: int | None = None
    """The length of the world's list of episodes, if it has one. ``seed % episodes`` is then the place in it."""
    skills: Sequence[Skill] = ()
    """Every skill of the episode, where they can be listed. They are Gymnasium's actions, in order."""
    cues: Sequence[str] = ()
    """Every cue, where they can be listed. Gymnasium's observation space is made from it."""
    privileges: frozenset[str] = frozenset()
    """What the world can give beyond a player's view: keys of ``Observation.privileged``, or methods to ask."""
    granted: frozenset[str] = frozenset()
    """The privileges that the policy asked for. The loop sets it before the first reset."""
    shows: bool = False
    """Whether the loop should call ``show`` before each step."""
    shared: Shared | None = None
    """What it can share with the other worlds of a batch, which all get the first one's."""
    findings: dict[Any, Any] | None = None
    """In a batch, what it has found that ``shared`` has yet to absorb."""
    caveats: Sequence[str] = ()
    """What it lacks with its settings, for a run's warnings."""
    lasting: Sequence[str] = ()
    """The fields of ``record`` that a reset fixes. An episode's line keeps them even if the world's process dies."""

    @classmethod
    def fragile(cls, settings: Mapping[str, Any]) -> str | None:
        """What, with these settings, may crash the world's process, such as a file. A run then gives it a worker."""
        return None

    @abstractmethod
    def reset(self, seed: int) -> Observation:
        """Start an episode."""

    @abstractmethod
    def step(self, skill: Skill) -> Outcome:
        """Carry out a skill. One that is not possible fails and changes nothing."""

    def record(self) -> dict[str, Any]:
        """Further fields for the current episode's line, as JSON values."""
        return {}

    def resume(self, record: Mapping[str, Any]) -> None:  # noqa: B027
        """An unfinished episode has been played again: take from its ``record`` what its skills did not bring back."""

    def render(self) -> str:
        """The world now, as plain text for ``--watch`` and ``replay``."""
        return ""

    def show(self, skill: Skill, cues: Sequence[str], priors: Mapping[str, float] | None) -> None:  # noqa: B027
        """Display the decision that is about to be carried out, in a view of the world's own."""

    def close(self) -> None:  # noqa: B027
        """Release whatever the world holds open."""

    @classmethod
    def summarise(cls, episodes: Sequence[Mapping[str, Any]]) -> dict[str, float]:
        """One seed's metrics: from its test episodes, or from training if there was no test.

        An episode that the budget cut short counts towards totals, and towards means only if none was whole.
        """
        scored = [line for line in episodes if line["phase"] == "test"] or episodes
        whole = [line for line in scored if not line.get("cut")] or scored
        summary = {}
        for name, metric in cls.metrics.items():
            found = (line.get(name, metric.lost) for line in (scored if metric.total else whole))
            if values := [value for value in found if value is not None]:
                summary[name] = float(sum(values)) if metric.total else fmean(values)
        return summary


def together(worlds: list[World]) -> list[World]:
    """Make worlds of the same settings one batch."""
    if (shared := worlds[0].shared) is not None:
        for world in worlds:
            world.shared, world.findings = shared, {}
    return worlds
