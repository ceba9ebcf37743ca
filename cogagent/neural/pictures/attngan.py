"""A compact AttnGAN (Xu et al., 2018): a sketch from the caption's meaning, refined by attending to its words."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from cogagent.neural.pictures.matcher import GRID, WIDTH, Captions, halvings, layer

NOISE = 16


class Refinement(nn.Module):
    """A stage that doubles the size. Each place first looks up the words that bear on it."""

    def __init__(self, before: int, after: int, meaning: int) -> None:
        super().__init__()
        self.words = nn.Linear(meaning, 2 * before)
        self.layers = nn.Sequential(
            layer(nn.ConvTranspose2d(before, after, 4, 2, 1, bias=False)),
            layer(nn.Conv2d(after, after, 3, 1, 1, bias=False)),
        )

    def forward(self, hidden: Tensor, words: Tensor, present: Tensor) -> Tensor:
        keys, values = self.words(words).chunk(2, dim=2)
        places = hidden.flatten(2).mT
        scores = (places @ keys.mT / keys.shape[2] ** 0.5).masked_fill(~present[:, None], -torch.inf)
        joined = places + scores.softmax(2).to(values.dtype) @ values
        refined: Tensor = self.layers(joined.unflatten(1, hidden.shape[2:]).permute(0, 3, 1, 2))
        return refined


class Generator(nn.Module):
    """Draws at 16 pixels, then at each double of that up to ``size``. A stage corrects the one before it."""

    def __init__(self, size: int, meaning: int) -> None:
        super().__init__()
        widths = [after for _, after in reversed(halvings(size))]
        self.condition = nn.Linear(meaning, 2 * WIDTH)
        self.seed = nn.Linear(WIDTH + NOISE, 2 * WIDTH * (GRID // 2) ** 2)
        self.sketch = nn.Sequential(
            nn.BatchNorm2d(2 * WIDTH), nn.ReLU(), layer(nn.ConvTranspose2d(2 * WIDTH, WIDTH, 4, 2, 1, bias=False))
        )
        self.stages = nn.ModuleList(Refinement(*pair, meaning) for pair in pairwise(widths))
        self.painters = nn.ModuleList(nn.Conv2d(width, 3 * 2 * 2, 3, 1, 1) for width in widths)

    def forward(self, captions: Captions) -> tuple[list[Tensor], Tensor]:
        """Each stage's pictures, in about -1..1, and how far the conditioning strays from a unit Gaussian.

        Noise is drawn only in training, so that a phrase always has the same picture.
        """
        scale = captions.sentences.shape[1] ** 0.5
        mean, log_spread = self.condition(captions.sentences * scale).float().chunk(2, dim=1)
        divergence = (mean**2 + (2 * log_spread).exp() - 1 - 2 * log_spread).mean() / 2
        noise = (torch.randn if self.training else torch.zeros)(len(mean), WIDTH + NOISE, device=mean.device)
        code = torch.cat([mean + noise[:, :WIDTH] * log_spread.exp(), noise[:, WIDTH:]], 1)
        hidden = self.sketch(self.seed(code).view(len(code), GRID // 2, GRID // 2, -1).permute(0, 3, 1, 2))
        pictures = [F.pixel_shuffle(self.painters[0](hidden), 2).float()]
        for stage, painter in zip(self.stages, self.painters[1:], strict=True):
            hidden = stage(hidden, captions.words * scale, captions.present)
            blocks = pictures[-1].repeat_interleave(4, 1) + painter(hidden)
            pictures.append(F.pixel_shuffle(blocks, 2))
        return pictures, divergence


class Discriminator(nn.Module):
    """Tells real pictures from drawn ones, patch by patch, both on their own and given the caption."""

    def __init__(self, size: int, meaning: int) -> None:
        super().__init__()
        widths = [3, *(max(16, after // 2) for _, after in halvings(size))]
        convolutions = [nn.Conv2d(before, after, 4, 2, 1) for before, after in pairwise(widths)]
        self.layers = nn.Sequential(*(each for conv in convolutions for each in (conv, nn.LeakyReLU(0.2, True))))
        self.alone = nn.Linear(WIDTH // 2, 1)
        self.given = nn.Linear(meaning, WIDTH // 2, bias=False)

    def forward(self, pictures: Tensor, captions: Captions) -> Tensor:
        patches = self.layers(pictures).flatten(2).mT
        verdicts: Tensor = self.alone(patches) + patches @ self.given(captions.sentences)[:, :, None]
        return verdicts.float()
