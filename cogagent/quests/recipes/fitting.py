"""The training loop of both language models. It can be stopped at any time, and goes on from its last checkpoint."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from cogagent.errors import CogagentError
from cogagent.files.arrays import Format

CHECKPOINT = Format("language model checkpoint", 1)
CHECKPOINT_SECONDS = 90.0
_WARM_UP = 0.05
_REPORTS = 10
_MOMENTS = ("exp_avg", "exp_avg_sq")


@dataclass(frozen=True)
class Job:
    """One model's training. ``stamp`` holds all that its result depends on, as JSON values."""

    path: Path
    stamp: Mapping[str, Any]
    report: Callable[[str], None]

    @property
    def checkpoint(self) -> Path:
        """The file of the unfinished training."""
        return self.path.with_suffix(".checkpoint")


def fit(
    weights: Mapping[str, torch.Tensor], loss_at: Callable[[int], torch.Tensor], steps: int, rate: float, job: Job
) -> None:
    """Take AdamW steps, at a rate that rises and then falls to 0. A resumed run ends with the same weights."""
    optimiser = torch.optim.AdamW(weights.values(), rate, fused=True)
    first, saved, losses = _restore(weights, optimiser, job), time.monotonic(), []
    for step in range(first, steps):
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / max(_WARM_UP * steps, 1), 1 - step / steps)
        torch.manual_seed(job.stamp["seed"] * 1_000_003 + step)
        loss = loss_at(step)
        losses.append(loss.item())
        if not math.isfinite(losses[-1]):
            raise CogagentError(f"the loss is {losses[-1]} at step {step + 1}; try another --seed")
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if (step + 1) * _REPORTS // steps > step * _REPORTS // steps:
            job.report(f"  step {step + 1:,} of {steps:,}: loss {sum(losses) / len(losses):.2f}")
            losses.clear()
        if time.monotonic() - saved > CHECKPOINT_SECONDS:
            _save(weights, optimiser, step + 1, job)
            saved = time.monotonic()


def _save(weights: Mapping[str, torch.Tensor], optimiser: torch.optim.Optimizer, step: int, job: Job) -> None:
    tensors = {f"{key}/{name}": optimiser.state[weight][key] for name, weight in weights.items() for key in _MOMENTS}
    arrays = {name: tensor.detach().cpu().numpy() for name, tensor in {**weights, **tensors}.items()}
    CHECKPOINT.save(job.checkpoint, {**arrays, "stamp": job.stamp, "step": step})


def _restore(weights: Mapping[str, torch.Tensor], optimiser: torch.optim.Optimizer, job: Job) -> int:
    """The step to go on from."""
    if not job.checkpoint.exists() or (stored := CHECKPOINT.load(job.checkpoint))["stamp"] != job.stamp:
        return 0
    for name, weight in weights.items():
        weight.detach().copy_(torch.from_numpy(stored[name]))
        moments = {key: torch.tensor(stored[f"{key}/{name}"], device=weight.device) for key in _MOMENTS}
        optimiser.state[weight] = moments | {"step": torch.tensor(float(stored["step"]), device=weight.device)}
    job.report(f"  going on from step {stored['step']:,}")
    return int(stored["step"])
