"""AttnGAN's image-text matcher (DAMSM), which places regions and words, pictures and captions, in one space."""

from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

WIDTH = 128
GRID = 8
"""A picture has this many regions a side."""
_GAMMAS = (4.0, 5.0, 10.0)
"""How sharp are a word's attention to regions, a caption's to its words, and the choice among captions."""


class Captions(NamedTuple):
    """The meanings of some captions, and of each one's words. ``present`` is false where ``words`` is padding."""

    sentences: Tensor
    words: Tensor
    present: Tensor

    def take(self, rows: Tensor) -> "Captions":
        """Some of the captions."""
        return Captions(*(part[rows] for part in self))


def layer(conv: nn.Conv2d | nn.ConvTranspose2d) -> nn.Sequential:
    """A convolution with batch normalisation and a rectifier."""
    return nn.Sequential(conv, nn.BatchNorm2d(conv.out_channels), nn.ReLU(inplace=True))


def halvings(size: int) -> list[tuple[int, int]]:
    """The channels into and out of each layer that halves a picture, down to ``GRID``."""
    widths = [3, *(max(16, WIDTH * GRID // (size >> n)) for n in range(1, (size // GRID).bit_length()))]
    return list(pairwise(widths))


class ImageEncoder(nn.Module):
    """Gives features for each region of a picture."""

    width = WIDTH

    def __init__(self, size: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(layer(nn.Conv2d(before, after, 4, 2, 1, bias=False)) for before, after in halvings(size)),
            layer(nn.Conv2d(WIDTH, WIDTH, 3, 1, 1, bias=False)),
            nn.Conv2d(WIDTH, WIDTH, 1),
        )

    def forward(self, pictures: Tensor) -> Tensor:
        """From pictures in -1..1 to (pictures, ``WIDTH``, ``GRID``, ``GRID``)."""
        regions: Tensor = self.layers(pictures)
        return regions.float()

    def pool(self, regions: Tensor) -> Tensor:
        """Each picture's features."""
        return regions.mean((2, 3))


class Matcher(nn.Module):
    """Scores pictures against captions."""

    def __init__(self, size: int, meaning: int) -> None:
        super().__init__()
        self.image = ImageEncoder(size)
        self.sentence = nn.Linear(meaning, WIDTH, bias=False)
        self.word = nn.Linear(meaning, WIDTH, bias=False)

    def by_sentence(self, regions: Tensor, captions: Captions) -> Tensor:
        """The cosine of each picture, in rows, with each caption."""
        return F.normalize(self.image.pool(regions)) @ F.normalize(self.sentence(captions.sentences)).T

    def by_words(self, regions: Tensor, captions: Captions) -> Tensor:
        """For each picture and caption, a soft maximum of each word's cosine with the regions that it attends to."""
        words = F.normalize(self.word(captions.words[captions.present]))
        places = F.normalize(regions.flatten(2).mT, dim=2)
        attention = (_GAMMAS[0] * words @ places.mT).softmax(2)
        cosines = (F.normalize(attention @ places, dim=2) * words).sum(2)
        padded = cosines.new_full((len(regions), *captions.present.shape), -torch.inf)
        padded[:, captions.present] = cosines
        return (_GAMMAS[1] * padded).logsumexp(2) / _GAMMAS[1]

    def loss(self, regions: Tensor, captions: Captions) -> Tensor:
        """Each picture should pick its own caption from the batch and the reverse, by sentence and by words."""
        own = torch.arange(len(regions), device=regions.device)
        twins = (captions.sentences @ captions.sentences.T > 0.999) & (own[:, None] != own)
        scores = [_GAMMAS[2] * match(regions, captions) for match in (self.by_sentence, self.by_words)]
        ways = [way.masked_fill(twins, -torch.inf) for score in scores for way in (score, score.T)]
        return torch.stack([F.cross_entropy(way, own) for way in ways]).mean()
