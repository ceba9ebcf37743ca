"""The training loop of both language models. It can be stopped at any time, and goes on from its last checkpoint."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from cogagent.files.arrays import Format
from cogagent.neural.descent import Descent, as_array

CHECKPOINT = Format("language model checkpoint", 1)
CHECKPOINT_SECONDS = 90.0
_WARM_UP = 0.05
_REPORTS = 10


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


def fit(network: torch.nn.Module, loss_at: Callable[[int], torch.Tensor], steps: int, rate: float, job: Job) -> None:
    """Descend at a rate that rises and then falls to 0. A resumed run ends with the same weights."""

    def schedule(step: int) -> float:
        return min((step + 1) / max(_WARM_UP * steps, 1), 1 - step / steps)

    descent = Descent(network, rate, clip=1.0, schedule=schedule, decay=0.01)
    _restore(descent, job)
    saved, losses = time.monotonic(), []
    for step in range(descent.updates, steps):
        torch.manual_seed(job.stamp["seed"] * 1_000_003 + step)
        losses.append(descent.update({"training": loss_at(step)})["training loss"])
        if (step + 1) * _REPORTS // steps > step * _REPORTS // steps:
            job.report(f"  step {step + 1:,} of {steps:,}: loss {fmean(losses):.2f}")
            losses.clear()
        if time.monotonic() - saved > CHECKPOINT_SECONDS:
            _save(descent, job)
            saved = time.monotonic()


def _save(descent: Descent, job: Job) -> None:
    weights = {name: as_array(weight) for name, weight in descent.parameters.items()}
    CHECKPOINT.save(job.checkpoint, weights | descent.moments() | {"stamp": job.stamp, "step": descent.updates})


def _restore(descent: Descent, job: Job) -> None:
    if job.checkpoint.exists() and (stored := CHECKPOINT.load(job.checkpoint))["stamp"] == job.stamp:
        for name, weight in descent.parameters.items():
            weight.detach().copy_(torch.from_numpy(stored[name]))
        descent.resume(stored, stored["step"])
        job.report(f"  going on from step {stored['step']:,}")
