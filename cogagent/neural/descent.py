"""The one optimiser of every network: Adam, with a schedule, a clipped gradient and a guard on the loss."""

from collections.abc import Callable, Mapping
from math import inf, isfinite
from typing import Any, cast

import torch
from torch import Tensor, nn

from cogagent.errors import CogagentError

MOMENTS = ("exp_avg", "exp_avg_sq")


class Descent:
    """Adam with decoupled weight ``decay``, on those of a network's weights that take gradients.

    ``schedule`` maps the count of updates so far to a share of the ``rate``. A module with an attribute ``pace`` learns
    at that multiple of it.
    """

    def __init__(
        self,
        network: nn.Module,
        rate: float,
        clip: float = inf,
        *,
        schedule: Callable[[int], float] = lambda updates: 1.0,
        betas: tuple[float, float] = (0.9, 0.999),
        decay: float = 0.0,
    ) -> None:
        self.clip, self.schedule, self.updates = clip, schedule, 0
        self.parameters = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        self.optimiser = torch.optim.AdamW(_groups(network, rate), betas=betas, weight_decay=decay, fused=True)

    def update(self, losses: Mapping[str, Tensor]) -> dict[str, float]:
        """One step down the sum of the losses."""
        values = self.gather(losses)
        self.step()
        return values

    def gather(self, losses: Mapping[str, Tensor], again: bool = False) -> dict[str, float]:
        """Take the gradient of the losses' sum, and give each one's value and the gradient's norm.

        If one of those is not finite, it raises. ``again`` keeps the graph for another network's gradient.
        """
        self.optimiser.zero_grad()
        terms, weights = torch.stack(list(losses.values())), list(self.parameters.values())
        terms.sum().backward(inputs=weights, retain_graph=again)
        norm = nn.utils.clip_grad_norm_(weights, self.clip, foreach=True)
        names = [*(f"{name} loss" for name in losses), "gradient"]
        values = dict(zip(names, torch.cat([terms.detach(), norm[None]]).tolist(), strict=True))
        for name, value in values.items():
            if not isfinite(value):
                raise CogagentError(f"the {name} is {value} {self._stopped()}")
        return values

    def step(self) -> None:
        """Change the weights by the gradient that was gathered."""
        for group in self.optimiser.param_groups:
            group["lr"] = group["rate"] * self.schedule(self.updates)
        self.optimiser.step()
        self.updates += 1

    def moments(self) -> dict[str, Any]:
        """A copy of Adam's state, as arrays."""
        return {
            f"{kind}/{name}": as_array(value)
            for name, weight in self.parameters.items()
            for kind, value in self.optimiser.state.get(weight, {}).items()
        }

    def resume(self, moments: Mapping[str, Any], updates: int) -> None:
        """Go on from stored ``moments``. A weight's count of steps is ``updates`` unless they have one."""
        self.updates = updates
        for name, weight in self.parameters.items():
            if f"{MOMENTS[0]}/{name}" in moments:
                # Fused Adam reads a moment as flat memory, so it must be laid out as its weight is.
                own = {m: torch.empty_like(weight).copy_(torch.tensor(moments[f"{m}/{name}"])) for m in MOMENTS}
                steps = torch.tensor(moments.get(f"step/{name}", updates)).reshape(()).to(weight)
                self.optimiser.state[weight] = own | {"step": steps}

    def _stopped(self) -> str:
        return f"at step {self.updates + 1:,}, so training has stopped; try another --seed"


def as_array(tensor: Tensor) -> Any:
    """A copy that belongs to no device."""
    return tensor.detach().to("cpu", copy=True).numpy()


def _groups(network: nn.Module, rate: float) -> list[dict[str, Any]]:
    paces = dict.fromkeys(network.parameters(), 1.0)
    for module in network.modules():
        if hasattr(module, "pace"):
            paces |= dict.fromkeys(module.parameters(), cast(float, module.pace))
    return [
        {"params": [weight for weight in paces if paces[weight] == pace], "rate": rate * pace}
        for pace in dict.fromkeys(paces.values())
    ]
