"""The one trainer of networks: the optimiser, the guard on the loss, the stored weights and the curves."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from cogagent.errors import CogagentError, InputError
from cogagent.neural.tables import Table

CURVE_STEPS = 1000
"""A point on a curve is the mean over at least this many steps."""


class Trainer:
    """Updates a network by Adam, with its gradient's norm clipped. Curves go to ``folder``/tensorboard.

    A module that keeps results between calls has a method ``forget``, which is called when the weights change.
    One with an attribute ``pace`` learns at that multiple of the ``rate``.
    """

    def __init__(self, network: nn.Module, rate: float, clip: float, folder: Path | None = None) -> None:
        self.network, self.clip, self.folder = network, clip, folder
        self.parameters = dict(network.named_parameters())
        stored = network.state_dict()
        self.stored = self.parameters | {name: each for name, each in network.named_buffers() if name in stored}
        self.optimiser = torch.optim.Adam(_groups(network, rate), fused=True)
        self.tables = {name: each for name, each in network.named_modules() if isinstance(each, Table)}
        self._growing = {f"{name}.weight".lstrip(".") for name in self.tables}
        self._forgetful: list[Any] = [each for each in network.modules() if hasattr(each, "forget")]
        self.updates = self.steps = self._plotted = 0
        self._values: dict[str, list[float]] = defaultdict(list)
        self._writer: Any = None

    def update(self, losses: Mapping[str, Tensor]) -> dict[str, float]:
        """One step down the sum of the losses. If that is not finite, it raises and changes nothing."""
        self.optimiser.zero_grad()
        terms = torch.stack(list(losses.values()))
        terms.sum().backward()
        norm = nn.utils.clip_grad_norm_(self.parameters.values(), self.clip, foreach=True)
        names = [*(f"{name} loss" for name in losses), "gradient"]
        values = dict(zip(names, torch.cat([terms.detach(), norm[None]]).tolist(), strict=True))
        if faulty := [name for name, value in values.items() if not np.isfinite(value)]:
            raise CogagentError(
                f"the {faulty[0]} is {values[faulty[0]]} at step {self.steps:,}, so training has stopped; "
                "the last checkpoint and the weights are from before it. Look at the rewards, or lower the rate"
            )
        self._fit_moments()
        self.optimiser.step()
        self.updates += 1
        self.forget()
        self.note({f"train/{name}": value for name, value in values.items()})
        return values

    def forget(self) -> None:
        """Make the modules drop what they have kept."""
        for module in self._forgetful:
            module.forget()

    def note(self, values: Mapping[str, float]) -> None:
        """Add values to the curves of these names."""
        if self.folder:
            for name, value in values.items():
                self._values[name].append(value)
            if self.steps >= self._plotted + CURVE_STEPS:
                self._plot()

    def close(self) -> None:
        """Write what is left of the curves."""
        self._plot()
        if self._writer:
            self._writer.close()
            self._writer = None

    def weights(self) -> dict[str, Any]:
        """A copy of the weights and their tables' names, which belongs to no device."""
        entries: dict[str, Any] = {f"names/{name}": list(table.names) for name, table in self.tables.items()}
        return entries | {f"weights/{name}": _copy(weight) for name, weight in self.stored.items()}

    def state(self) -> dict[str, Any]:
        """The ``weights``, and the optimiser's state."""
        entries = self.weights() | {"updates": self.updates, "steps": self.steps}
        for name, weight in self.parameters.items():
            entries |= {f"{kind}/{name}": _copy(value) for kind, value in self.optimiser.state.get(weight, {}).items()}
        return entries

    def load(self, entries: Mapping[str, Any]) -> None:
        """Take stored ``weights``, or refuse those of another shape."""
        names = [name for name in entries if name.startswith("weights/")]
        self._check_shapes({name.removeprefix("weights/"): entries[name] for name in names})
        for name, table in self.tables.items():
            table.names.replace(entries[f"names/{name}"])
        for name, weight in self.stored.items():
            stored = torch.tensor(entries[f"weights/{name}"]).to(weight)
            # A GRU's weights stay where they are, in the one block that cuDNN wants.
            weight.data = stored if name in self._growing else weight.data.copy_(stored.view(weight.shape))
            weight.grad = None
        self.forget()

    def restore(self, state: Mapping[str, Any]) -> None:
        """Go on from a ``state``."""
        self.load(state)
        self.updates, self.steps, self._plotted = state["updates"], state["steps"], state["steps"]
        for name, weight in self.parameters.items():
            if f"step/{name}" in state:
                # Fused Adam reads a moment as flat memory, so it must be laid out as its weight is.
                moments = {m: torch.empty_like(weight).copy_(torch.tensor(state[f"{m}/{name}"])) for m in _MOMENTS}
                self.optimiser.state[weight] = moments | {"step": torch.tensor(state[f"step/{name}"].item()).to(weight)}

    def _check_shapes(self, stored: Mapping[str, Any]) -> None:
        if odd := sorted(stored.keys() ^ self.stored.keys()):
            raise InputError(f"its network has other parts: it {'has' if odd[0] in stored else 'lacks'} '{odd[0]}'")
        for name, weight in self.stored.items():
            grows = int(name in self._growing)
            theirs, ours = np.atleast_1d(stored[name]).shape[grows:], tuple(torch.atleast_1d(weight).shape[grows:])
            if theirs != ours:
                raise InputError(f"its network has another shape: '{name}' is {theirs} there and {ours} here")
            if not np.isfinite(stored[name]).all():
                raise InputError(f"its weights '{name}' are not all finite")

    def _fit_moments(self) -> None:
        for table in self.tables.values():
            moments = self.optimiser.state.get(table.weight)
            if moments and (added := len(table.weight) - len(moments["exp_avg"])):
                moments |= {kind: nn.functional.pad(moments[kind], (0, 0, 0, added)) for kind in _MOMENTS}

    def _plot(self) -> None:
        if self._values and self.folder:
            if self._writer is None:
                from torch.utils.tensorboard import SummaryWriter

                # After a kill, the points past the checkpoint are dropped.
                self._writer = SummaryWriter(self.folder / "tensorboard", purge_step=self._plotted + 1, flush_secs=10)
            for name, values in self._values.items():
                self._writer.add_scalar(name, fmean(values), self.steps)
        self._values.clear()
        self._plotted = self.steps


_MOMENTS = ("exp_avg", "exp_avg_sq")


def _groups(network: nn.Module, rate: float) -> list[dict[str, Any]]:
    paces = dict.fromkeys(network.parameters(), 1.0)
    for module in network.modules():
        if hasattr(module, "pace"):
            paces |= dict.fromkeys(module.parameters(), cast(float, module.pace))
    return [
        {"params": [weight for weight in paces if paces[weight] == pace], "lr": rate * pace}
        for pace in dict.fromkeys(paces.values())
    ]


def _copy(tensor: Tensor) -> Any:
    return tensor.detach().to("cpu", copy=True).numpy()
