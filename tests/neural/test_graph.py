from random import Random

import pytest
import torch

from cogagent.neural.graph import GraphEncoder, edge
from cogagent.neural.tables import Names

KINDS, HIDDEN = 3, 2


def dense(encoder, kind, pairs):
    """Veličković's layer on a whole adjacency matrix, then one linear layer on all nodes' outputs."""
    count = len(encoder.nodes.names)
    adjacent = torch.zeros(count, count, dtype=torch.bool)
    for one, other in pairs:
        adjacent[one, other] = adjacent[other, one] = adjacent[one, one] = adjacent[other, other] = True
    features = encoder.nodes.rows() @ encoder.project.weight.view(KINDS, HIDDEN, -1)[kind].T
    both = torch.cat([features[:, None].expand(-1, count, -1), features[None].expand(count, -1, -1)], 2)
    logits = torch.nn.functional.leaky_relu(both @ encoder.attend[kind].T.flatten(), 0.2)
    attention = logits.masked_fill(~adjacent, -1e30).softmax(1) * adjacent
    outputs = torch.nn.functional.elu(attention @ features)
    weights = encoder.readout.rows().view(count, KINDS, HIDDEN, -1)[:, kind].flatten(0, 1)
    return outputs.flatten() @ weights + encoder.bias[kind], attention


def build(nodes):
    torch.manual_seed(nodes)
    return GraphEncoder(Names(map(str, range(nodes))), KINDS, 5, HIDDEN, 4)


def coded(rows):
    return [[frozenset(edge(*pair) for pair in pairs) for pairs in row] for row in rows]


@pytest.mark.parametrize("seed", range(8))
def test_sparse_attention_has_the_outputs_and_gradients_of_a_dense_one(seed):
    rng = Random(seed)
    encoder = build(nodes := rng.randint(1, 90))
    pool = [[(rng.randrange(nodes), rng.randrange(nodes)) for _ in range(size)] for size in (0, 1, 3, 20, 200)]
    rows = [[rng.choice(pool) for _ in range(KINDS)] for _ in range(6)]
    ours = encoder(coded(rows))
    theirs = torch.stack([torch.stack([dense(encoder, *each)[0] for each in enumerate(row)]) for row in rows])
    torch.testing.assert_close(ours, theirs)
    weights = torch.randn_like(ours)
    grads = [torch.autograd.grad((each * weights).sum(), list(encoder.parameters())) for each in (ours, theirs)]
    torch.testing.assert_close(*grads, atol=1e-4, rtol=1e-4)


def test_a_nodes_share_is_the_attention_that_it_receives():
    encoder, row = build(6), [[(0, 1), (1, 2), (1, 4)], [], [(5, 5)]]
    shares = encoder.received(coded([row])[0])
    received = dense(encoder, 0, row[0])[1].sum(0) / 4
    assert shares == [pytest.approx({node: received[node].item() for node in (0, 1, 2, 4)}), {}, {5: 1.0}]


def test_every_edge_of_a_huge_graph_counts():
    encoder, chain = build(20_000), [(node, node + 1) for node in range(19_999)]
    with torch.no_grad():
        whole, cut, empty = encoder.double()(coded([[chain] * KINDS, [chain[:-1]] * KINDS, [[]] * KINDS]))
    assert (whole - cut).abs().max() > 1e-3
    assert torch.equal(empty, encoder.bias)
