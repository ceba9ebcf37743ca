"""Decodes a command from a state: its template, then each object under the graph mask, with the priors added."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from cogagent.neural.choices import masked, sample
from cogagent.neural.device import send
from cogagent.neural.gate import PriorGate
from cogagent.neural.tables import Table
from cogagent.policies.shakg.senses import NOTHING, SLOTS, Code, Lexicon

BIAS_PACE = 10.0
"""A bias counts this many times. Were it slow to learn which choices are common, the GRUs would saturate to do so."""

Priors = NDArray[np.float32]
"""Rows of (kind, template, first object, second object, activation). ``NOTHING`` stands for any template or object.

A row primes its template; its first object, if that template was chosen; and its second, if both were. Where several
rows of a kind prime one choice, the highest counts. A row of the last kind is about its whole command, so it primes
only that command's last choice: that one thing cannot be taken says nothing against taking.
"""


class Decoding(NamedTuple):
    """A batch's commands. The lists hold batch × choices log-probabilities of the template, then of each object."""

    codes: Tensor
    used: Tensor
    """Which of a code's three numbers are part of its command."""
    primed: list[Tensor]
    unprimed: list[Tensor]

    def log_probs(self, primed: bool = True) -> Tensor:
        """Of each whole command."""
        slots = self.primed if primed else self.unprimed
        chosen = torch.cat([each.gather(1, self.codes[:, at, None]) for at, each in enumerate(slots)], 1)
        return torch.where(self.used, chosen, 0.0).sum(1)


class Decoder(nn.Module):
    """A GRU for the template and one for the objects. A table's row is an embedding, output weights and a bias."""

    def __init__(self, lexicon: Lexicon, state: int, word: int, hidden: int, opening: Sequence[float]) -> None:
        super().__init__()
        self.lexicon, self.widths = lexicon, [word, hidden, 1]
        self.template_gru, self.object_gru = nn.GRUCell(state, hidden), nn.GRUCell(state + word, hidden)
        self.templates = Table(lexicon.templates, sum(self.widths), scale=0.5 / hidden**0.5)
        self.objects = Table(lexicon.things, sum(self.widths), scale=0.5 / hidden**0.5)
        self.gate = PriorGate(state, opening)
        self._slots = torch.zeros(0, dtype=torch.int64)

    def forward(
        self,
        states: Tensor,
        objects: Sequence[Collection[int]],
        priors: Sequence[Priors] | None,
        given: Tensor | np.random.Generator,
    ) -> Decoding:
        """Follow the ``given`` codes, or sample them. ``objects`` are those that each command may name."""
        allowed = marks(objects, len(self.lexicon.things), states.device)
        slots = self._slot_counts(states.device)
        rows = _Rows(priors, len(self.gate.opening), states.device) if priors else None
        hidden, mask = self.template_gru(states), (slots == 0) | allowed.any(1, keepdim=True)
        templates, things = (table.rows().split(self.widths, 1) for table in (self.templates, self.objects))
        codes, primed, unprimed = list[Tensor](), list[Tensor](), list[Tensor]()
        for at, (embeddings, weights, biases) in enumerate([templates, *[things] * SLOTS]):
            logits = torch.addmm(biases.t(), hidden, weights.t(), beta=BIAS_PACE)
            unprimed.append(masked(logits, mask))
            lifted = logits + self.gate(states, rows.spread(codes, logits.shape)) if rows else None
            primed.append(unprimed[-1] if lifted is None else masked(lifted, mask))
            codes.append(given[:, at] if isinstance(given, Tensor) else sample(primed[-1], given))
            if at < SLOTS:
                # An embedding shares its row's small scale, which suits output weights.
                chosen = embeddings.index_select(0, codes[-1]) / self.objects.scale
                hidden, mask = self.object_gru(torch.cat([states, chosen], 1), hidden), allowed
        used = slots[codes[0], None] >= torch.arange(1 + SLOTS, device=states.device)
        return Decoding(torch.stack(codes, 1), used, primed, unprimed)

    def forget(self) -> None:
        """Read the templates again."""
        self._slots = self._slots[:0]

    def _slot_counts(self, device: torch.device) -> Tensor:
        if len(self._slots) != len(self.lexicon.templates):
            self._slots = send(np.array(self.lexicon.slots()), device)
        return self._slots


class _Rows:
    """The priors of a batch, on the device."""

    def __init__(self, priors: Sequence[Priors], kinds: int, device: torch.device) -> None:
        owners = np.repeat(np.arange(len(priors), dtype=np.float32), list(map(len, priors)))
        *numbers, self.activations = send(np.vstack([owners, np.concatenate(priors).T]), device)
        self.owners, kind, *self.code = (each.long() for each in numbers)
        self.lines, self.kinds, self.partial = self.owners * kinds + kind, kinds, kind != kinds - 1

    def spread(self, chosen: Sequence[Tensor], shape: torch.Size) -> Tensor:
        """The activations of the next choice after those ``chosen``: batch × kinds × choices."""
        choice = self.code[len(chosen)]
        applies = choice != NOTHING
        if len(chosen) < SLOTS:
            applies &= self.partial | (self.code[len(chosen) + 1] == NOTHING)
        for wanted, taken in zip(self.code, chosen, strict=False):
            applies &= (wanted == NOTHING) | (wanted == taken.index_select(0, self.owners))
        spread: Tensor = self.activations.new_zeros(shape[0] * self.kinds * shape[1])
        spread.scatter_reduce_(0, self.lines * shape[1] + choice.clamp(min=0), self.activations * applies, "amax")
        return spread.view(shape[0], self.kinds, shape[1])


def marks(rows: Sequence[Collection[int]], width: int, device: torch.device) -> Tensor:
    """A rows × width mask of the numbers in each row."""
    sizes, mask = list(map(len, rows)), np.zeros((len(rows), width), bool)
    mask[np.repeat(np.arange(len(rows)), sizes), np.fromiter(chain.from_iterable(rows), np.int64, sum(sizes))] = True
    return send(mask, device)


def valid_marks(valid: Sequence[Sequence[Code]], lexicon: Lexicon, device: torch.device) -> list[Tensor]:
    """From each state's valid commands, a mask of their templates, and for each slot one of all their objects."""
    templates = marks([[code[0] for code in each] for each in valid], len(lexicon.templates), device)
    named = [[thing for code in each for thing in code[1:] if thing != NOTHING] for each in valid]
    return [templates, *[marks(named, len(lexicon.things), device)] * SLOTS]


def valid_loss(log_probs: Tensor, valid: Tensor) -> Tensor:
    """Equations 15 and 16 before their mean over choices: each row's binary cross-entropy with the valid ones."""
    others = torch.log1p(log_probs.exp() * -(1 - 1e-6))
    return -torch.where(valid, log_probs, others).sum(1)
