"""The 4-layer LSTM that lists ingredients. Each ingredient is one token, and <EOI> ends the list."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from cogagent.files.arrays import Format, prefixed, under
from cogagent.quests.recipes.corpus import Corpus
from cogagent.quests.recipes.fitting import Job, fit
from cogagent.quests.recipes.markov import Allowed, Variety, check_count, pick, too_small
from cogagent.quests.recipes.sampling import top_k

LSTM = Format("ingredient LSTM", 1)
LAYERS = 4
WIDTH = 96
DROPOUT = 0.2
BATCH = 64
RATE = 6e-3
TOP_SHARE = 0.6
"""Top-k sampling's k, as a share of the vocabulary."""
MAX_VOCABULARY = 2000
"""Rarer ingredients are left out of the lists. So are those of one recipe alone, if ``MIN_VOCABULARY`` remain."""
MIN_VOCABULARY = 50
_SORTED_TOGETHER = 32 * BATCH
_CANDIDATES = 8
_MAX_TRIES = 50
_PADDING = -100


class Network(nn.Module):
    """The last token is <EOI>, which also starts a list. Each layer adds to its input, so that all four learn."""

    def __init__(self, tokens: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(tokens, WIDTH)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.layers = nn.ModuleList(nn.LSTM(WIDTH, WIDTH, batch_first=True) for _ in range(LAYERS))
        self.dropout = nn.Dropout(DROPOUT)
        self.output = nn.Linear(WIDTH, tokens)

    def forward(self, tokens: torch.Tensor, states: list[Any]) -> torch.Tensor:
        """The logits after each token. ``states`` has one for each layer, None at first, and is updated."""
        values = self.dropout(self.embedding(tokens))
        for at, layer in enumerate(self.layers):
            change, states[at] = layer(values, states[at])
            values = values + change
        logits: torch.Tensor = self.output(self.dropout(values))
        return logits


def train_lstm(corpus: Corpus, steps: int, device: torch.device, job: Job) -> None:
    """Train on the corpus's lists, in their authors' order, and save the network with the corpus."""
    repeated = int((corpus.counts > 1).sum())
    end = min(repeated if repeated >= MIN_VOCABULARY else len(corpus.names), MAX_VOCABULARY)
    lists = [[*(code for code in recipe if code < end), end] for recipe in corpus.coded()]
    torch.manual_seed(job.stamp["seed"])
    network, batches = Network(end + 1), _batches(lists, steps, np.random.default_rng(job.stamp["seed"]))
    network.output.bias.detach().copy_(torch.from_numpy(np.log([*corpus.counts[:end], len(corpus)])))
    network.to(device)

    def loss_at(step: int) -> torch.Tensor:
        longest = max(map(len, batches[step]))
        targets = torch.tensor([each + [_PADDING] * (longest - len(each)) for each in batches[step]], device=device)
        inputs = nn.functional.pad(targets[:, :-1].clamp(min=0), (1, 0), value=end)
        return nn.functional.cross_entropy(network(inputs, [None] * LAYERS).flatten(0, 1), targets.flatten())

    fit(network, loss_at, steps, RATE, job)
    arrays = {name: weight.cpu().numpy() for name, weight in network.state_dict().items()}
    LSTM.save(job.path, {**arrays, **prefixed("corpus", corpus.entries()), "stamp": job.stamp})


class Lstm:
    """Draws sets of ingredients from a trained network."""

    def __init__(self, path: Path) -> None:
        stored = LSTM.load(path)
        self.corpus = Corpus(**under("corpus", stored))
        """The one that it was trained on."""
        self._end = len(stored["output.bias"]) - 1
        self._k = math.ceil(TOP_SHARE * self._end)
        self._network = Network(self._end + 1).eval()
        self._network.load_state_dict({name: torch.from_numpy(stored[name]) for name in self._network.state_dict()})
        self._names = self.corpus.names[: self._end]
        self._variety = Variety(self._names)

    def draw(
        self, count: int, rng: np.random.Generator, allowed: Allowed | None = None, also: Corpus | None = None
    ) -> tuple[str, ...]:
        """So many ingredients that are no recipe of its own corpus, nor of the one that is ``also`` given."""
        check_count(self.corpus, count)
        barred = np.array([*(allowed is not None and not allowed(name) for name in self._names), True])
        for _ in range(_MAX_TRIES):
            lists, chances = self._candidates(count, barred, rng)
            sets = [tuple(self._names[code] for code in codes) for codes in lists]
            while chances.any():
                foods = sets[at := pick(chances, rng)]
                if not (self.corpus.has(foods) or (also and also.has(foods))):
                    return foods
                chances[at] = 0
        raise too_small(self.corpus, count)

    @torch.inference_mode()
    def _candidates(self, count: int, barred: NDArray[Any], rng: np.random.Generator) -> tuple[list[list[int]], Any]:
        """Lists drawn with <EOI> held back, and the chance that each would have gone on so long by itself."""
        states: list[Any] = [None] * LAYERS
        drawn, barred = [torch.full((_CANDIDATES,), self._end)], np.tile(barred, (_CANDIDATES, 1))
        chances = np.ones(_CANDIDATES)
        for _ in range(count):
            logits = self._network(drawn[-1][:, None], states)[:, 0]
            chances *= (1 - logits.double().softmax(1)[:, -1].numpy()) * ~barred.all(1)
            logits[torch.from_numpy(barred)] = -torch.inf
            drawn.append(top_k(logits, self._k, rng).clamp(max=self._end - 1))
            for row, code in enumerate(drawn[-1].tolist()):
                barred[row, self._variety.clashes(code)] = True
        return torch.stack(drawn[1:], 1).tolist(), chances


def _batches(lists: list[list[int]], steps: int, rng: np.random.Generator) -> list[list[list[int]]]:
    batches: list[list[list[int]]] = []
    while len(batches) < steps:
        order = rng.permutation(len(lists))
        for start in range(0, len(order), _SORTED_TOGETHER):
            alike = sorted((lists[at] for at in order[start : start + _SORTED_TOGETHER]), key=len)
            batches += [alike[at : at + BATCH] for at in rng.permutation(range(0, len(alike), BATCH))]
    return batches
