"""Whether a generator's pictures depend on their text: how often one picks its own held-out caption out of 100."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from scipy.stats import hypergeom
from torch import Tensor
from torch.nn import functional as F

from cogagent.errors import InputError
from cogagent.neural.device import fast
from cogagent.neural.pictures.album import Album
from cogagent.neural.pictures.decoding import Pixels
from cogagent.neural.pictures.imagination import MIN_HELD_OUT, Imagination
from cogagent.neural.pictures.resnet import ResNet
from cogagent.neural.pictures.tensors import as_tensor

CANDIDATES = 100
BLURRED_TO = 16
MAX_PICTURES = 5000
"""At most this many pictures teach a judge, and this many captions are judged."""

Judge = Callable[[Pixels], Tensor]
"""Scores pictures, in rows, against the held-out captions."""


class Verdict(NamedTuple):
    """One judge's R-precision for the generator's pictures and for the album's own."""

    judge: str
    drawn: float
    real: float
    chance: float


@torch.no_grad()
def judge(imagination: Imagination, album: Album, resnet: ResNet) -> list[Verdict]:
    """By the generator's own matcher, which it was trained to please, and by two judges that it never met.

    Those are ridge regressions from ResNet's features to a caption's meaning, fitted to the real training pictures.
    One sees every picture blurred, so that it judges shape and colour and not the sharpness of lines.
    """
    rows = {caption: row for row, caption in enumerate(album.captions)}
    texts = [caption for caption in imagination.held_out if caption in rows][:MAX_PICTURES]
    trained = imagination.trained_rows(album)
    if len(texts) < MIN_HELD_OUT or not trained:
        raise InputError(f"the pictures have {len(texts)} of the generator's held-out captions, which is too few")
    trained = trained[:: -(-len(trained) // MAX_PICTURES)]
    device, matcher, captions = imagination.device, imagination.matcher, imagination.read(texts)
    taught = torch.from_numpy(imagination.meanings.vectors([album.captions[row] for row in trained])).to(device)
    resnet.to(device)

    def in_batches(encode: Callable[[Tensor], Tensor], pixels: Pixels) -> Tensor:
        with fast(device):
            return torch.cat([encode(as_tensor(pixels[at : at + 64], device)) for at in range(0, len(pixels), 64)])

    def outsider(see: Callable[[Tensor], Tensor]) -> Judge:
        def encode(pictures: Tensor) -> Tensor:
            return resnet.pool(resnet(see(pictures)))

        predict = _ridge(in_batches(encode, album.pixels[trained]), taught - taught.mean(0))
        return lambda pixels: predict(in_batches(encode, pixels)) @ F.normalize(captions.sentences - taught.mean(0)).T

    judges: dict[str, Judge] = {
        "its own matcher": lambda pixels: matcher.by_sentence(in_batches(matcher.image, pixels), captions),
        f"ResNet, blurred to {BLURRED_TO} px": outsider(_blurred),
        "ResNet, sharp": outsider(lambda pictures: pictures),
    }
    drawn, real = imagination.draw(texts), album.pixels[[rows[text] for text in texts]]
    chance = 1 / min(CANDIDATES, len(texts))
    return [Verdict(name, r_precision(each(drawn)), r_precision(each(real)), chance) for name, each in judges.items()]


def r_precision(scores: Tensor) -> float:
    """The chance that a row's diagonal score beats 99 others of the row, over all draws of them. A tie is a loss."""
    others = len(scores) - 1
    better = (scores >= scores.diag()[:, None]).sum(1).cpu().numpy() - 1
    return float(np.mean(hypergeom.pmf(0, others, better, min(CANDIDATES - 1, others))))


def _ridge(features: Tensor, targets: Tensor) -> Callable[[Tensor], Tensor]:
    mean = features.mean(0)
    unit = F.normalize(features - mean)
    weights: Tensor = torch.linalg.solve(unit.T @ unit + torch.eye(len(mean), device=mean.device), unit.T @ targets)
    return lambda new: F.normalize(new - mean) @ weights


def _blurred(pictures: Tensor) -> Tensor:
    blurred: Tensor = F.interpolate(F.adaptive_avg_pool2d(pictures, BLURRED_TO), pictures.shape[2:], mode="bilinear")
    return blurred
