"""SHA-KG's state: the texts, the score and the graphs, joined by two levels of attention (equations 3 to 9)."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from cogagent.files.validation import Settings
from cogagent.neural.attention import GroupedAttention
from cogagent.neural.device import send
from cogagent.neural.graph import Graph, GraphEncoder
from cogagent.neural.standard import Standardiser
from cogagent.neural.tables import Names
from cogagent.neural.text import TextEncoder, WordTable
from cogagent.policies.shakg.senses import PARTS, Sight

Attention = Literal["stacked", "ungrouped", "no-high", "no-low", "none"]
Width = Annotated[int, Field(ge=1, le=2048)]
SCORE_BITS = 16


class Shape(Settings):
    """The widths of a word's embedding, of the GRUs and the high level, of the low level, of a node's embedding and
    of its output from graph attention."""

    word: Width = 50
    high: Width = 100
    low: Width = 50
    node: Width = 25
    node_output: Annotated[int, Field(ge=1, le=32)] = 3


class View(NamedTuple):
    """All that the network reads of one world at one step."""

    texts: tuple[str, str, str, str]
    score: float
    sight: Sight
    graphs: tuple[Graph, ...]
    objects: frozenset[int]


class Encoding(NamedTuple):
    """A batch's states, and the attention of each level that there is."""

    states: Tensor
    high: Tensor | None = None
    low: Tensor | None = None


def has_full_graph(attention: Attention) -> bool:
    """Whether a network reads the full graph."""
    return attention != "no-high"


def has_sub_graphs(attention: Attention) -> bool:
    """Whether a network reads the sub-graphs."""
    return attention not in ("no-low", "none")


class Encoder(nn.Module):
    """With no attention it is KG-A2C's, which sets the texts, the full graph and the score side by side.

    Each of ``channels`` maps views to batch × ``shape.high``, and is attended to as one more text.
    """

    def __init__(
        self, shape: Shape, attention: Attention, nodes: Names, graphs: int, channels: Mapping[str, nn.Module]
    ) -> None:
        super().__init__()
        self.parts, self.full = [*PARTS, *channels], has_full_graph(attention)
        words, grouped = WordTable(shape.word), attention != "ungrouped"
        self.texts = nn.ModuleList(TextEncoder(words, shape.high) for _ in PARTS)
        self.channels = nn.ModuleDict(channels)
        self.graphs = GraphEncoder(nodes, graphs, shape.node, shape.node_output, shape.low)
        self.high = GroupedAttention(shape.high, grouped) if attention not in ("no-high", "none") else None
        self.low = GroupedAttention(shape.low, grouped) if has_sub_graphs(attention) else None
        side_by_side = 0 if self.high else len(self.parts) * shape.high
        self.query = nn.Linear(self.full * shape.low + SCORE_BITS + side_by_side, shape.high)
        self.size = shape.high if attention == "none" else shape.low
        self.standardise = Standardiser(self.size)
        self.narrow = nn.ReLU() if attention == "none" else nn.Linear(shape.high, shape.low)

    def forward(self, views: Sequence[View]) -> Encoding:
        """The state of each view."""
        graphs = self.graphs([view.graphs for view in views])
        columns = zip(*(view.texts for view in views), strict=True)
        texts = [encoder(column) for encoder, column in zip(self.texts, columns, strict=True)]
        texts += [channel(views) for channel in self.channels.values()]
        score = send(score_bits([view.score for view in views]), graphs.device)
        high = low = None
        query = self.query(torch.cat([*([graphs[:, 0]] if self.full else ()), score, *(() if self.high else texts)], 1))
        if self.high:
            query, high = self.high(query, torch.stack(texts, 1))
        query = self.narrow(query)
        if self.low:
            query, low = self.low(query, graphs[:, int(self.full) :])
        return Encoding(self.standardise(query), high, low)


def score_bits(scores: Sequence[float]) -> np.ndarray:
    """Each score's sign, then the binary digits of its size."""
    values = np.nan_to_num(np.array(scores, np.float64))[:, None]
    sizes = np.minimum(np.abs(values).round(), 2 ** (SCORE_BITS - 1) - 1).astype(np.int64)
    return np.concatenate([values < 0, sizes >> np.arange(SCORE_BITS - 1) & 1], 1, dtype=np.float32)
