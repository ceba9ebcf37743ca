"""Trains the matcher on an album, and then the generator against it and a discriminator."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from cogagent.neural.descent import Descent
from cogagent.neural.device import fast
from cogagent.neural.pictures.attngan import Discriminator, Generator
from cogagent.neural.pictures.lessons import Lessons
from cogagent.neural.pictures.matcher import Matcher
from cogagent.neural.pictures.tensors import channels_last

WEIGHTS = {"matching": 0.015, "adversarial": 0.01, "divergence": 0.003}
"""The parts of the generator's loss."""


def train_matcher(matcher: Matcher, lessons: Lessons, steps: int) -> None:
    """Pictures are moved and mirrored, since an album may have only one for each caption."""
    descent = _descent(matcher.train(), 2e-3, steps, momentum=0.9, decay=0.1)
    for real, captions in lessons.batches(steps, [descent]):
        with fast(lessons.device):
            regions = matcher.image(_jittered(real))
        descent.update({"matching": matcher.loss(regions, captions)})
    matcher.eval()


def train_likeness(generator: Generator, lessons: Lessons, steps: int) -> None:
    """Each stage learns to draw the real picture at its size."""
    drawing = _descent(generator.train(), 3e-3, steps, momentum=0.9)
    for real, captions in lessons.batches(steps, [drawing]):
        with fast(lessons.device):
            stages, divergence = generator(captions)
        drawing.update({"drawing": _unlikeness(stages, real, divergence)})
    generator.eval()


def train_adversarially(generator: Generator, matcher: Matcher, lessons: Lessons, steps: int) -> None:
    """Adds AttnGAN's two losses: the discriminator's verdict, and how badly the pictures match their captions."""
    discriminator = Discriminator(lessons.pixels.shape[1], lessons.captions.sentences.shape[1])
    channels_last(discriminator.to(lessons.device))
    drawing, telling = _descent(generator.train(), 1e-3, steps, 0.5), _descent(discriminator, 1e-3, steps, 0.5)
    matcher.requires_grad_(False)
    for real, captions in lessons.batches(steps, [drawing, telling], discriminator):
        with fast(lessons.device):
            stages, divergence = generator(captions)
            drawn = stages[-1].contiguous(memory_format=torch.channels_last)
            regions = matcher.image(_jittered(drawn))
            verdicts, real_verdicts = discriminator(drawn, captions), discriminator(real, captions)
        telling.gather({"telling": (1 - real_verdicts).relu().mean() + (1 + verdicts).relu().mean()}, again=True)
        judged = WEIGHTS["matching"] * matcher.loss(regions, captions) - WEIGHTS["adversarial"] * verdicts.mean()
        drawing.gather({"drawing": _unlikeness(stages, real, divergence) + judged})
        telling.step()
        drawing.step()
    matcher.requires_grad_(True)
    generator.eval()


def _descent(network: nn.Module, rate: float, steps: int, momentum: float, decay: float = 0.0) -> Descent:
    """Its rate warms up, and falls to nothing over the second half."""

    def schedule(step: int) -> float:
        return min((step + 1) / min(30, steps), 1, 2 * (1 - step / steps))

    return Descent(network, rate, schedule=schedule, betas=(momentum, 0.99), decay=decay)


def _unlikeness(stages: list[Tensor], real: Tensor, divergence: Tensor) -> Tensor:
    distances = [F.smooth_l1_loss(drawn, _shrunk(real, drawn), beta=0.5) for drawn in stages]
    return torch.stack(distances).mean() + WEIGHTS["divergence"] * divergence


def _shrunk(pictures: Tensor, like: Tensor) -> Tensor:
    factor = pictures.shape[2] // like.shape[2]
    return F.avg_pool2d(pictures, factor) if factor > 1 else pictures


def _jittered(pictures: Tensor) -> Tensor:
    size = pictures.shape[2]
    top, left, mirrored = torch.randint(size // 8 + 1, (3,)).tolist()
    moved = F.pad(pictures, [size // 16] * 4, value=1.0)[:, :, top : top + size, left : left + size]
    return (moved.flip(3) if mirrored % 2 else moved).contiguous(memory_format=torch.channels_last)
