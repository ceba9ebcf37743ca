"""The trainer of every policy with a network: a descent with tables that grow, stored weights and curves."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from cogagent.errors import InputError
from cogagent.files.arrays import under
from cogagent.neural.curves import Curves
from cogagent.neural.descent import MOMENTS, Descent, as_array
from cogagent.neural.tables import Table


class Trainer(Descent):
    """A module that keeps results between calls has a method ``forget``, which is called when the weights change."""

    def __init__(self, network: nn.Module, rate: float, clip: float, folder: Path | None = None) -> None:
        super().__init__(network, rate, clip)
        self.network, self.curves = network, Curves(folder)
        stored = network.state_dict()
        buffers = {name: each for name, each in network.named_buffers() if name in stored}
        self.stored = dict(network.named_parameters()) | buffers
        self.tables = {name: each for name, each in network.named_modules() if isinstance(each, Table)}
        self._growing = {f"{name}.weight".lstrip(".") for name in self.tables}
        self._forgetful: list[Any] = [each for each in network.modules() if hasattr(each, "forget")]

    def update(self, losses: Mapping[str, Tensor]) -> dict[str, float]:
        values = super().update(losses)
        self.curves.note({f"train/{name}": value for name, value in values.items()})
        return values

    def step(self) -> None:
        for table in self.tables.values():
            moments = self.optimiser.state.get(table.weight)
            if moments and (added := len(table.weight) - len(moments[MOMENTS[0]])):
                moments |= {kind: nn.functional.pad(moments[kind], (0, 0, 0, added)) for kind in MOMENTS}
        super().step()
        self.forget()

    def forget(self) -> None:
        """Make the modules drop what they have kept."""
        for module in self._forgetful:
            module.forget()

    def weights(self) -> dict[str, Any]:
        """A copy of the weights and their tables' names, which belongs to no device."""
        entries: dict[str, Any] = {f"names/{name}": list(table.names) for name, table in self.tables.items()}
        return entries | {f"weights/{name}": as_array(weight) for name, weight in self.stored.items()}

    def state(self) -> dict[str, Any]:
        """The ``weights``, and the optimiser's state."""
        return self.weights() | self.moments() | {"updates": self.updates, "steps": self.curves.steps}

    def load(self, entries: Mapping[str, Any]) -> None:
        """Take stored ``weights``, or refuse those of another shape."""
        self._check_shapes(under("weights", entries))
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
        self.resume(state, state["updates"])
        self.curves.resume(state["steps"])

    def _stopped(self) -> str:
        return (
            f"at step {self.curves.steps:,}, so training has stopped; "
            "the last checkpoint and the weights are from before it. Look at the rewards, or lower the rate"
        )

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
