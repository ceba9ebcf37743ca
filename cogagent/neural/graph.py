"""Graph attention (Veličković et al., 2018) over the nodes and edges that are present, for many graphs at once."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cogagent.neural.device import send
from cogagent.neural.tables import Names, Table

Graph = frozenset[int]
"""A set of ``edge``s. A node attends to its neighbours and to itself."""
SLOPE = 0.2
_SHIFT = 32


def edge(one: int, other: int) -> int:
    """The edge between the nodes with these numbers. With one number twice, it only puts that node in the graph."""
    return one << _SHIFT | other if one < other else other << _SHIFT | one


class Layout(NamedTuple):
    """Distinct graphs as one. A vertex is a node of one of them; a slot is a node of one kind of graph."""

    slots: Tensor
    """Each vertex's slot, graph by graph."""
    starts: Tensor
    """Each graph's first vertex."""
    targets: Tensor
    sources: Tensor
    """The vertices that attend, in order, and those that they attend to."""
    graphs: Tensor
    """Which distinct graph each one given is."""


class GraphEncoder(nn.Module):
    """For each of ``kinds`` of graph, a GAT of one head with ``hidden`` outputs a node, then a linear layer.

    That layer reads the outputs of all nodes side by side, with zeros for those that are absent, so it has its own
    weights for each node. The kinds share the nodes' embeddings.
    """

    def __init__(self, names: Names, kinds: int, width: int, hidden: int, out: int) -> None:
        super().__init__()
        self.kinds, self.hidden, self.out = kinds, hidden, out
        self.nodes = Table(names, width)
        self.project = nn.Linear(width, kinds * hidden, bias=False)
        self.attend = nn.Parameter(torch.randn(kinds, hidden, 2) / hidden**0.5)
        """Each kind's weights on the node that attends, and on its neighbour."""
        self.readout = Table(names, kinds * hidden * out, scale=0.1)
        self.bias = nn.Parameter(torch.zeros(kinds, out))

    def forward(self, graphs: Sequence[Sequence[Graph]]) -> Tensor:
        """From one graph of each kind for each of a batch: batch × kinds × out."""
        layout = self.lay_out(graphs)
        shares, features = self._attention(layout)
        mixed = [_sums(shares * each.index_select(0, layout.sources), layout) for each in features]
        outputs = nn.functional.elu(torch.stack(mixed, 1))
        rows = layout.slots[:, None] * self.hidden + torch.arange(self.hidden, device=outputs.device)
        weights, starts = self.readout.grown().view(-1, self.out), layout.starts * self.hidden
        read = nn.functional.embedding_bag(
            rows.view(-1), weights, starts, mode="sum", per_sample_weights=outputs.view(-1)
        )
        return read.index_select(0, layout.graphs).view(len(graphs), self.kinds, self.out) + self.bias

    def received(self, graphs: Sequence[Graph]) -> list[dict[int, float]]:
        """For one graph of each kind, each node's share of all the attention in it."""
        layout = self.lay_out([graphs])
        shares = self._attention(layout)[0]
        totals = shares.new_zeros(len(layout.slots)).index_add(0, layout.sources, shares)
        found: list[dict[int, float]] = [{} for _ in graphs]
        for slot, total in zip(layout.slots.tolist(), totals.tolist(), strict=True):
            found[slot % self.kinds][slot // self.kinds] = total
        return [{node: total / len(each) for node, total in each.items()} for each in found]

    def lay_out(self, graphs: Sequence[Sequence[Graph]]) -> Layout:
        """The indices, made on the host and sent in one piece."""
        numbers: dict[tuple[int, Graph], int] = {}
        order = [numbers.setdefault(each, len(numbers)) for row in graphs for each in enumerate(row)]
        sizes, count = [len(graph) for _, graph in numbers], max(len(self.nodes.names), 1)
        edges = np.fromiter(chain.from_iterable(graph for _, graph in numbers), np.int64, sum(sizes))
        offsets = np.repeat(np.arange(len(numbers)) * count, sizes)
        ends = np.stack([edges >> _SHIFT, edges & (1 << _SHIFT) - 1]) + offsets
        present = np.zeros(len(numbers) * count, bool)
        present[ends] = True
        vertices, vertex = present.nonzero()[0], np.empty(len(present), np.int64)
        vertex[vertices] = own = np.arange(len(vertices))
        one, other = vertex[ends[:, ends[0] != ends[1]]]
        # Sorted, so that no sum depends on the order of a set.
        pairs = np.sort(np.concatenate([one << _SHIFT | other, other << _SHIFT | one, own << _SHIFT | own]))
        owners, nodes = np.divmod(vertices, count)
        slots = nodes * self.kinds + np.array([kind for kind, _ in numbers])[owners]
        starts = np.searchsorted(owners, np.arange(len(numbers)))
        parts = [slots, starts, pairs >> _SHIFT, pairs & (1 << _SHIFT) - 1, np.array(order)]
        return Layout(*send(np.concatenate(parts), self.bias.device).split(list(map(len, parts))))

    def _attention(self, layout: Layout) -> tuple[Tensor, list[Tensor]]:
        """Each edge's share of its target's attention, and each feature of the vertices.

        Features are kept apart because torch gathers and adds vectors several times faster than narrow rows.
        """
        projected = self.project(self.nodes.rows()).view(-1, self.kinds, self.hidden)
        scores = (projected.unsqueeze(-1) * self.attend).sum(2)
        columns = torch.cat([scores, projected], 2).flatten(0, 1).t().contiguous()
        own, other, *features = (column.index_select(0, layout.slots) for column in columns)
        logits = own.index_select(0, layout.targets) + other.index_select(0, layout.sources)
        logits = nn.functional.leaky_relu(logits, SLOPE)
        highest = torch.empty_like(own).scatter_reduce_(0, layout.targets, logits.detach(), "amax", include_self=False)
        weights = (logits - highest.index_select(0, layout.targets)).exp()
        return weights / _sums(weights, layout).index_select(0, layout.targets), features


def _sums(values: Tensor, layout: Layout) -> Tensor:
    return values.new_zeros(len(layout.slots)).index_add(0, layout.targets, values)
