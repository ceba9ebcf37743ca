"""An episode's knowledge graph, and its division into sub-graphs (section 5.2 of the paper)."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

from cogagent.memory.graph import KnowledgeGraph, Triple
from cogagent.neural.graph import Graph, edge
from cogagent.neural.tables import Names
from cogagent.policies.shakg.senses import Sight

YOU = "you"
FULL = "full"
Division = Literal["all", "no-relational", "no-temporal", "no-history"]
SUB_GRAPHS: Mapping[Division, Mapping[str, tuple[str, ...]]] = {
    "all": {"map": ("map",), "room": ("room",), "inventory": ("held",), "history": ("history",)},
    "no-relational": {"map": ("map",), "room and inventory": ("room", "held"), "history": ("history",)},
    "no-temporal": {"map": ("map",), "history and room": ("history",), "history and inventory": ("history", "held")},
    "no-history": {"room": ("room",), "inventory": ("held",)},
}
"""Each sub-graph is a union of parts. "history" is all that does not touch "you", so it has the map and the room."""
_FACTS_KEPT = 10_000

Item = TypeVar("Item")


class Facts(NamedTuple):
    """What one sight says. Triples, and the same as edges."""

    room: list[Triple]
    held: list[Triple]
    you: list[Triple]
    edges: dict[str, Graph]
    around: frozenset[int]
    carried: frozenset[int]


class Cartographer:
    """Turns sights into facts, and the parts of a graph into the graphs that a network reads.

    ``names`` lists those graphs: the full one if ``full``, then the sub-graphs if ``divided``.
    """

    def __init__(
        self, nodes: Names, reader: Callable[[], KnowledgeGraph], division: Division, full: bool, divided: bool
    ) -> None:
        self.nodes, self.reader, self.remembers = nodes, reader, division != "no-history"
        whole = ("history" if self.remembers else "room", "held", "you")
        self.unions = {**({FULL: whole} if full else {}), **(SUB_GRAPHS[division] if divided else {})}
        self.names = list(self.unions)
        self.facts = lru_cache(_FACTS_KEPT)(self._facts)

    def edges(self, triples: Iterable[Triple]) -> Graph:
        """Triples as a graph, whose edges have no kinds."""
        return frozenset([edge(self.nodes[subject], self.nodes[target]) for subject, _, target in triples])

    def join(self, parts: Mapping[str, frozenset[Item]]) -> tuple[frozenset[Item], ...]:
        """The graphs that these parts make."""
        unions = self.unions.values()
        return tuple([parts[one].union(*map(parts.__getitem__, rest)) if rest else parts[one] for one, *rest in unions])

    def _facts(self, sight: Sight) -> Facts:
        scene = sight.scene
        triples = {
            "room": [*((thing, "in", scene.room) for thing in scene.things), *self.reader().relations(scene)],
            "held": [(YOU, "have", thing) for thing in scene.held],
            "you": [(YOU, "in", scene.room)],
        }
        edges = {name: self.edges(part) for name, part in triples.items()}
        around, carried = (frozenset(map(self.nodes.__getitem__, each)) for each in (scene.things, scene.held))
        return Facts(triples["room"], triples["held"], triples["you"], edges, around, carried)


class EpisodeGraph:
    """Each room as it was last seen in this episode, and the exits that have been taken.

    ``graphs`` are the network's inputs, and ``objects`` the graph mask: the things that a command may name.
    """

    def __init__(self, cartographer: Cartographer) -> None:
        self.cartographer = cartographer
        self.graphs: tuple[Graph, ...] = ()
        self.objects: frozenset[int] = frozenset()
        self.sight: Sight | None = None
        self._rooms: dict[str, tuple[Sight, Facts]] = {}
        self._exits: dict[Triple, None] = {}
        self._map: Graph = frozenset()

    def see(self, sight: Sight, command: str) -> None:
        """Take in the sight that a command led to."""
        if sight is self.sight:
            return
        maker, room = self.cartographer, sight.scene.room
        if self.sight and command and self.sight.scene.room != room:
            self._link((self.sight.scene.room, command, room))
        facts = maker.facts(sight)
        self._rooms.pop(room, None)
        self.sight, self._rooms[room] = sight, (sight, facts)
        rooms = [each for _, each in self._rooms.values()] if maker.remembers else [facts]
        history = self._map.union(*[each.edges["room"] for each in rooms])
        self.graphs = maker.join({**facts.edges, "map": self._map, "history": history})
        self.objects = facts.carried.union(*[each.around for each in rooms])

    def triples(self) -> dict[str, list[Triple]]:
        """The ``graphs`` by name, in words."""
        *_, (_, facts) = self._rooms.values()
        history = [*self._exits, *(triple for _, each in self._rooms.values() for triple in each.room)]
        parts = {"room": facts.room, "held": facts.held, "you": facts.you, "map": [*self._exits], "history": history}
        joined = self.cartographer.join({name: frozenset(part) for name, part in parts.items()})
        return dict(zip(self.cartographer.names, map(sorted, joined), strict=True))

    def state(self) -> dict[str, Any]:
        """The graph as JSON values."""
        sights = [(sight.look, sight.inventory, sight.valid) for sight, _ in self._rooms.values()]
        return {"sights": sights, "exits": list(self._exits)}

    def restore(self, exits: Iterable[Triple], sights: Iterable[Sight]) -> None:
        """Go on from what a ``state`` lists."""
        for triple in exits:
            self._link(triple)
        for sight in sights:
            self.see(sight, "")

    def _link(self, triple: Triple) -> None:
        if triple not in self._exits:
            self._exits[triple] = None
            self._map |= self.cartographer.edges([triple])
