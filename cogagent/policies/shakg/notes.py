"""Why a command was chosen, as the JSON values of a trace (section 5.5 of the paper)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import nlargest
from math import exp
from typing import Any

from torch import Tensor

from cogagent.neural.attention import top_sums
from cogagent.policies.shakg.decoder import Priors
from cogagent.policies.shakg.encoder import Encoder, Encoding
from cogagent.policies.shakg.graphs import FULL, EpisodeGraph
from cogagent.policies.shakg.senses import NOTHING, Lexicon
from cogagent.skills.text import spell

TOP_NODES = 3
COMMANDS_SHOWN = 5


def explain(encoder: Encoder, encoding: Encoding, row: int, graph: EpisodeGraph, lift: float) -> dict[str, Any]:
    """``lift`` is what the priors added to the command's log-probability.

    ``prior_share`` is the part of the command's probability that it would not have had without them.
    """
    triples, nodes = graph.triples(), encoder.graphs.nodes.names.listed
    levels = {"text": (encoder.parts, encoding.high), "graphs": ([n for n in triples if n != FULL], encoding.low)}
    shown = _short_names({name for part in triples.values() for triple in part for name in triple[::2]})
    graphs = {
        name: {
            "triples": [[shown[subject], relation, shown[target]] for subject, relation, target in triples[name]],
            "top": {shown[nodes[node]]: round(own[node], 4) for node in nlargest(TOP_NODES, own, own.__getitem__)},
        }
        for name, own in zip(triples, encoder.graphs.received(graph.graphs), strict=True)
    }
    attention = {level: _named(names, alpha[row]) for level, (names, alpha) in levels.items() if alpha is not None}
    return {"attention": attention, "graphs": graphs, "prior_share": round(1 - exp(-max(lift, 0.0)), 4)}


def primed_commands(priors: Priors, gains: Sequence[float], lexicon: Lexicon) -> dict[str, float]:
    """The whole commands that are primed most, each with the sum of its gated activations."""
    sums: dict[str, float] = {}
    for kind, *code, activation in priors.tolist():
        numbers = list(map(int, code))
        if NOTHING not in numbers[: 1 + int(lexicon.templates.listed[numbers[0]][0])]:
            command = spell(lexicon.skill(numbers))
            sums[command] = sums.get(command, 0.0) + gains[int(kind)] * activation
    return {command: round(sums[command], 3) for command in nlargest(COMMANDS_SHOWN, sums, sums.__getitem__)}


def _named(names: Sequence[str], attention: Tensor) -> dict[str, float]:
    return {name: round(share, 4) for name, share in zip(names, top_sums(attention).tolist(), strict=True)}


def _short_names(names: set[str]) -> Mapping[str, str]:
    """A room loses its checksum, unless another has the same title."""
    titles = {name: name.rpartition(" #")[0] or name for name in names}
    counts = Counter(titles.values())
    return {name: title if counts[title] == 1 else name for name, title in titles.items()}
