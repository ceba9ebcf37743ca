"""What a network's decision says of itself in a trace: its attention, its graphs, and what its priors did."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

Triple = tuple[str, str, str]
NOTES = ("attention", "graphs", "prior_share")


class Graph(NamedTuple):
    """Triples, and the nodes with the most attention."""

    triples: Sequence[Triple]
    top: Mapping[str, float]

    def nearest(self, most: int) -> list[Triple]:
        """Up to so many triples, outwards from the top nodes."""
        near, found = set(self.top), dict[Triple, None]()
        while len(found) < most and (ring := [t for t in self.triples if t not in found and {t[0], t[2]} & near]):
            found |= dict.fromkeys(ring)
            near.update(node for subject, _, target in ring for node in (subject, target))
        return list(found | dict.fromkeys(self.triples))[:most]


class Explanation(NamedTuple):
    """One step's. A level of attention that the network lacks is empty."""

    text: Mapping[str, float]
    """The top-25-sum attention of each part of the text."""
    subgraphs: Mapping[str, float]
    graphs: Mapping[str, Graph]
    prior_share: float

    @classmethod
    def of(cls, notes: Mapping[str, Any]) -> Self | None:
        """The explanation in a decision's notes, if they hold one."""
        if not {"graphs", "prior_share"} <= notes.keys():
            return None
        attention = notes.get("attention", {})
        graphs = {name: Graph(list(map(tuple, each["triples"])), each["top"]) for name, each in notes["graphs"].items()}
        return cls(attention.get("text", {}), attention.get("graphs", {}), graphs, notes["prior_share"])


def spelt(weights: Mapping[str, float]) -> str:
    """Names with their weights."""
    return ", ".join(f"{name} {weight:.2f}" for name, weight in weights.items())
