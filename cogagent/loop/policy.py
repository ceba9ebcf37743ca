"""The interface between the loop and whatever chooses skills."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cogagent.errors import SettingError
from cogagent.memory.working import WorkingMemory
from cogagent.skills import Skill
from cogagent.worlds import Observation, Outcome, World


@dataclass(slots=True)
class Context:
    """One world's current episode, as a policy sees it."""

    index: int
    """The world's place in the batch."""
    episode: int
    seed: int
    learning: bool
    observation: Observation
    ask: Callable[..., Any]
    """``ask(name, *args)`` calls a privileged method of the world, such as ``probe``, if it was granted."""
    traced: bool = False
    """Whether anyone will read ``Decision.notes``."""
    working: WorkingMemory = field(default_factory=WorkingMemory)
    steps: int = 0


@dataclass(slots=True)
class Decision:
    """A chosen skill, with the cues and priors that it was chosen under."""

    skill: Skill
    cues: Sequence[str] = ()
    priors: Mapping[str, float] | None = None
    notes: Mapping[str, Any] | None = None
    """JSON values that explain the choice in a trace."""


@dataclass(slots=True)
class Transition:
    """A decision, the observation that it was made on, and what came of it."""

    context: Context
    observation: Observation
    decision: Decision
    outcome: Outcome


class Policy:
    """Chooses skills for a batch of worlds. Write ``decide`` for one world at a time, or ``act`` for the batch.

    A policy's settings are its constructor's parameters. One named ``memory`` gets the agent's associative memory,
    one named ``rng`` a numpy ``Generator`` on the policy's own stream, and an optional ``journal`` the path of a file
    that a resumed cell finds as it was left. An optional ``folder`` gets the cell's folder.
    """

    reads: Collection[str] = ()
    """The memory's relations that it takes priors from, so that loading a memory without them gets a warning."""
    on_gpu: bool = False
    """Whether it computes on a GPU. A batch of worlds is then stepped in worker processes by default."""

    def privileges(self, learning: bool) -> Collection[str]:
        """What the policy needs beyond a player's view. The run's summary names them."""
        return ()

    @classmethod
    def advantages(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        """What else these settings give it beyond a player, in words. A table of text-game scores names them."""
        return ()

    def check(self, world: World) -> Iterable[SettingError]:
        """Before any work: raise if the policy does not fit this world, and return what deserves a warning."""
        return ()

    def begin(self, context: Context) -> None:
        """An episode starts."""

    def act(self, contexts: Sequence[Context]) -> list[Decision]:
        """One decision for each world that is playing."""
        return [self.decide(context) for context in contexts]

    def decide(self, context: Context) -> Decision:
        """One world's decision."""
        raise NotImplementedError(f"{type(self).__name__} needs a decide or an act method")

    def learn(self, transitions: Sequence[Transition]) -> None:
        """Learn from the batch's last step. The loop calls this only in training."""

    def end(self, context: Context) -> Mapping[str, Any] | None:
        """An episode is over. May return further fields for its line."""
        return None

    def state(self) -> Mapping[str, Any] | None:
        """All that ``restore`` needs, apart from the memory and ``rng``: JSON values and numpy arrays, by name.

        With one world it is asked for between episodes. None means no checkpoint now; a cell that is
        interrupted with none starts again.
        """
        return None

    def restore(self, state: Mapping[str, Any]) -> None:
        """Go on from a ``state``."""

    def close(self) -> None:
        """The agent's life is over, however it ended."""
