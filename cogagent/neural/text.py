"""The vocabulary, and the GRU that reads a text."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from cogagent.memory.words import fold
from cogagent.neural import gru_kernels
from cogagent.neural.device import send
from cogagent.neural.tables import Names, Table

_WORD = re.compile(r"\w+")
_TEXTS_KEPT = 1 << 15


class Words(Names):
    """Every word that has been read. None is unknown, and no text is cut short."""

    def replace(self, names: Iterable[str]) -> None:
        super().replace(names)
        self.tokens = lru_cache(_TEXTS_KEPT)(self._tokens)
        """The numbers of a text's words. A text without any has one, for the empty word."""

    def _tokens(self, text: str) -> NDArray[np.int32]:
        return np.array([self[word] for word in _WORD.findall(fold(text)) or [""]], np.int32)


class WordTable(Table):
    """Word embeddings, which several encoders may share."""

    names: Words

    def __init__(self, width: int) -> None:
        super().__init__(Words(), width)

    def meet(self, texts: Iterable[str]) -> None:
        """Give these texts' words their rows. Needed only for texts that are first read in a pass with gradients."""
        for text in texts:
            self.names.tokens(text)
        self.grown()


class TextEncoder(nn.Module):
    """A GRU's last state for each text. A distinct text is read once a call; without gradients, once an update."""

    def __init__(self, words: WordTable, hidden: int) -> None:
        super().__init__()
        self.words, self.gru = words, nn.GRU(words.weight.shape[1], hidden)
        self.forget()

    def forget(self) -> None:
        """Drop the kept encodings. The ``Trainer`` calls this whenever the weights change."""
        self._rows: dict[str, int] = {}
        self._kept: Tensor | None = None

    def forward(self, texts: Sequence[str]) -> Tensor:
        """A texts × hidden tensor."""
        if torch.is_grad_enabled() or len(self._rows) > _TEXTS_KEPT:
            self.forget()
        rows, encoded, tokens = self._rows, self._kept, self.words.names.tokens
        if new := sorted([text for text in dict.fromkeys(texts) if text not in rows], key=lambda t: -len(tokens(t))):
            rows.update(zip(new, range(len(rows), len(rows) + len(new)), strict=True))
            read = self._read(list(map(tokens, new)))
            encoded = self._kept = read if encoded is None else torch.cat([encoded, read])
        if torch.is_grad_enabled():
            self.forget()
        if encoded is None:
            return self.words.weight.new_zeros(0, self.gru.hidden_size)
        return encoded.index_select(0, send(np.array([rows[text] for text in texts], np.int64), encoded.device))

    def _read(self, texts: list[NDArray[np.int32]]) -> Tensor:
        lengths, gru, device = np.array(list(map(len, texts))), self.gru, self.words.weight.device
        distinct, tokens, counts = gru_kernels.pack(np.concatenate(texts), lengths, len(self.words.names))
        if device.type != "cpu" or self.words.weight.dtype != torch.float32:
            last: Tensor = gru(PackedSequence(self.words(send(distinct[tokens], device)), torch.from_numpy(counts)))[1]
            return last[0]
        input_weight, weight, input_bias, bias = gru.parameters()
        inputs = nn.functional.linear(self.words(torch.from_numpy(distinct)), input_weight, input_bias)
        states: Tensor = _Recurrence.apply(inputs, weight, bias, tokens, counts, torch.is_grad_enabled())
        return states


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor, tokens: Any, counts: Any, keep: bool) -> Tensor:
        given, across, offset = (each.detach().numpy() for each in (inputs, weight.t().contiguous(), bias))
        states, *kept = gru_kernels.forward(given, tokens, counts, across, offset, keep)
        ctx.arguments = len(inputs), tokens, counts, weight.detach().numpy(), tuple(kept)
        return torch.from_numpy(states)

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor | None, ...]:
        inputs, hidden = map(torch.from_numpy, gru_kernels.backward(grads[0].numpy().copy(), *ctx.arguments))
        return inputs, hidden.t() @ torch.from_numpy(ctx.arguments[-1][-1]), hidden.sum(0), None, None, None
