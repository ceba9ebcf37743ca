"""What every policy with a network shares: its device, its trainer, its checkpoints and its stored weights."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

import numpy as np
import torch
from pydantic import ConfigDict, Field, validate_call
from torch import nn

from cogagent.errors import InputError, SettingError
from cogagent.files.arrays import Format
from cogagent.files.validation import Settings, Share
from cogagent.loop import Context, Policy, Transition
from cogagent.neural.device import choose_device
from cogagent.neural.trainer import Trainer
from cogagent.worlds import Outcome

POLICY = Format("policy", 1)
POLICY_FILE = "policy.safetensors"

Network = TypeVar("Network", bound=nn.Module)
Weight = Annotated[float, Field(ge=0)]
checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))
"""Validates a constructor's arguments, for a policy that is built from Python."""


class Optimising(Settings):
    """Adam's ``rate``, the most that a gradient's norm may be, the ``discount`` of rewards, and torch's ``threads``."""

    rate: Annotated[float, Field(gt=0, le=1)] = 0.003
    clip: Annotated[float, Field(gt=0)] = 40.0
    discount: Share = 0.5
    threads: Annotated[int, Field(ge=1, le=256)] = 1


class NeuralPolicy(Policy, Generic[Network]):
    """Builds its network with ``make``, seeded from ``rng``, and then takes the weights in ``load``, if it is given.

    ``load`` is a policy's file, or the folder of a cell or of a run with one. When the agent's life ends, however that
    happens, its weights go to ``folder``.
    """

    def __init__(
        self,
        make: Callable[[], Network],
        rng: np.random.Generator,
        training: Optimising,
        device: str = "auto",
        load: Path | None = None,
        folder: Path | None = None,
    ) -> None:
        self.rng, self.folder, self.device = rng, folder, choose_device(device, training.threads)
        self.on_gpu = self.device.type == "cuda"
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(int(rng.integers(2**63)))
            self.network = make().to(self.device)
        self.trainer = Trainer(self.network, training.rate, training.clip, folder)
        self.game: str | None = None
        """The game that the weights belong to, if they belong to one."""
        self._source: Path | None = None
        self._returns: dict[int, float] = {}
        if load:
            try:
                self.load(load)
            except InputError as error:
                raise SettingError(str(error), ("load",)) from error

    def identity(self) -> dict[str, Any]:
        """The settings, apart from the weights' shapes, that stored weights must share. JSON values."""
        return {"kind": type(self).__name__}

    def belongings(self) -> dict[str, Any]:
        """What else is stored with the weights: JSON values and numpy arrays, by name."""
        return {}

    def take(self, entries: Mapping[str, Any], file: Path) -> None:
        """Take back the ``belongings`` among a file's entries."""

    def plays(self, game: str) -> None:
        """Tie the weights to a game, or refuse it if they are another's."""
        if self.game not in (None, game):
            raise SettingError(f"{self._source or 'the policy'} was trained on {self.game}, not on {game}", ("load",))
        self.game = game

    def learn(self, transitions: Sequence[Transition]) -> None:
        """Counts the steps and the episodes' rewards, for the curves."""
        curves = self.trainer.curves
        curves.steps += len(transitions)
        for each in transitions:
            self._returns[each.context.index] = self._returns.get(each.context.index, 0.0) + each.outcome.reward
        curves.note({"play/valid share": sum(each.outcome.success for each in transitions) / len(transitions)})

    def end(self, context: Context) -> Mapping[str, Any] | None:
        if context.index in self._returns:
            self.trainer.curves.note({"play/reward": self._returns.pop(context.index), "play/steps": context.steps})
        return None

    def state(self) -> dict[str, Any] | None:
        return self.trainer.state() | {"game": self.game, "returns": list(self._returns.items())}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.trainer.restore(state)
        self.game, self._returns = state["game"], dict(state["returns"])

    def save(self, path: Path) -> None:
        """Write the weights to a file that any device can ``load``."""
        own = {"identity": self.identity(), "game": self.game}
        POLICY.save(Path(path), self.trainer.weights() | self.belongings() | own)

    def load(self, path: Path) -> None:
        """Take the weights of a file, or of the one policy in a folder."""
        file = self._source = _find(Path(path))
        entries = POLICY.load(file)
        try:
            for name, ours in self.identity().items():
                if (theirs := entries["identity"].get(name)) != ours:
                    raise InputError(f"its {name} is {theirs}, and this policy's is {ours}")
            self.trainer.load(entries)
            self.take(entries, file)
        except InputError as error:
            raise InputError(f"{file}: {error}") from error
        self.game = entries["game"]

    def close(self) -> None:
        self.trainer.curves.close()
        if self.folder and self.trainer.curves.steps:
            self.save(self.folder / POLICY_FILE)


def ends(outcome: Outcome) -> bool:
    """Whether a step was its episode's last."""
    return bool(outcome.terminated or outcome.truncated or outcome.fault)


def _find(path: Path) -> Path:
    if not path.is_dir():
        return path
    found = sorted(path.rglob(POLICY_FILE))
    if len(found) != 1:
        hint = f"{len(found)} trained policies: name one, such as {found[0]}" if found else f"no {POLICY_FILE}"
        raise InputError(f"{path} holds {hint}")
    return found[0]
