"""The route planner: A* over the subgoals themselves, tried out on the embedded game's body."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import Literal, NamedTuple, Protocol, cast

from cogagent.skills import Skill
from cogagent.skills.blocks import durability, fastest_tool, is_solid
from cogagent.skills.body import Vector
from cogagent.skills.minecraft import BRIDGE, BUILDING_BLOCKS, MINE, STAIRS, STEP_TO, Player
from cogagent.skills.view import HEADINGS, OFFSETS, Heading
from cogagent.worlds.minecraft.live.terrain import SHUNNED, UNLOADED
from cogagent.worlds.minecraft.voxels import FULL_HEALTH, VoxelBody

STEP_COST = 0.25
CHANGE_COST = 1.5
"""Seconds of walking that are worth one block left as it was."""
TURN_COST = 0.05
GREED = 1.8
"""The weight on the distance left. Above 1, routes are found far sooner and may be a little longer."""
MOST_NODES = 15_000
DEEPEST_DIVE = 16


class Map(Protocol):
    """What the planner needs of a ``Terrain``."""

    def at(self, place: Vector) -> str: ...

    def holds_back(self, place: Vector) -> bool: ...


class Move(NamedTuple):
    """A subgoal in some heading, after digging out the blocks at ``clear``."""

    heading: Heading
    subgoal: Skill
    clear: tuple[str, ...] = ()


_UP, _DOWN = ("u2", "f1u2", "f1u1"), ("f1u1", "f1", "f1d1")


@dataclass(frozen=True, slots=True)
class Node:
    """Where some moves lead: the position, their cost, the blocks that they change, and the building blocks left."""

    position: Vector
    blocks_left: int
    cost: float = 0.0
    changes: Mapping[Vector, str] | None = None
    move: Move | None = None
    parent: "Node | None" = None

    def route(self) -> list["Node"]:
        """The nodes after the first, up to this one."""
        nodes, node = [], self
        while node.parent is not None:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]


class Goal(NamedTuple):
    """Somewhere to get to. ``y`` may be None; ``test`` replaces the test by distance."""

    x: int
    y: int | None
    z: int
    within: float = 0.0
    test: Callable[[Vector], bool] | None = None
    buried: bool = False

    def reached(self, position: Vector) -> bool:
        """Whether a position will do. A block higher or lower counts as the same height."""
        if self.test:
            return self.test(position)
        x, y, z = position
        return math.hypot(x - self.x, z - self.z, 0 if self.y is None else max(0, abs(y - self.y) - 1)) <= self.within

    def distance(self, position: Vector) -> int:
        """Blocks along the axes."""
        x, y, z = position
        return abs(x - self.x) + abs(z - self.z) + (0 if self.y is None else abs(y - self.y))

    def cost(self, position: Vector) -> float:
        """A guess at the cost of getting there. Each level down to a buried goal means digging."""
        levels = max(0, position[1] - self.y) if self.buried and self.y is not None else 0
        return STEP_COST * self.distance(position) + 2 * CHANGE_COST * levels


class Plan(NamedTuple):
    """A route, and why it ends: at the goal, at the edge of the loaded terrain, or as near as the search got."""

    route: list[Node]
    end: Literal["goal", "edge", "nearest"]


class _Overlay:
    """The map with a node's changes on top, as far as ``VoxelBody`` uses a dictionary."""

    def __init__(self, terrain: Map) -> None:
        self.at = terrain.at
        self.changes: Mapping[Vector, str] = {}

    def get(self, place: Vector, default: str = "air") -> str:
        return self.changes.get(place) or self.at(place)

    def __setitem__(self, place: Vector, block: str) -> None:
        self.changes = {**self.changes, place: block}

    def __delitem__(self, place: Vector) -> None:
        self[place] = "air"


class _Swimmer(VoxelBody):
    def _fall(self) -> None:
        x, top, z = self.position
        for y in range(top, top - DEEPEST_DIVE, -1):
            if (kind := self._kind(x, y, z)) == "W":
                self.position = (x, y, z)
                return
            if kind == "L":
                self.touched_lava = True
            if self._kind(x, y - 1, z) == "S":
                return super()._fall()
        self.health = 0.0


class Planner:
    """Finds routes that cost no health, with the given items. It leaves out ``barred`` (position, move) pairs."""

    def __init__(
        self, terrain: Map, items: Mapping[str, int], builds: bool, barred: Collection[tuple[Vector, Move]] = ()
    ) -> None:
        self.terrain, self.barred = terrain, barred
        self.tools = {item: 1 for item in items if durability(item)}
        self.blocks = sum(items.get(block, 0) for block in BUILDING_BLOCKS) if builds else 0
        self._overlay = _Overlay(terrain)
        self._player = Player(_Swimmer({}, (0, 0, 0), {}))

    def start(self, position: Vector) -> Node:
        """The node where routes from a position begin."""
        return Node(position, self.blocks)

    def possible(self, node: Node, heading: Heading) -> tuple[Skill, ...]:
        """The subgoals whose preconditions hold at a node."""
        self._stand(node)
        self._player.look(heading)
        return self._player.possible()

    def imagine(self, node: Node, move: Move, looked: bool = False) -> Node | None:
        """Where a move leads, or None if it is impossible or unsafe. ``looked``: the view is already this one's."""
        if (node.position, move) in self.barred:
            return None
        body, player, overlay = self._stand(node), self._player, self._overlay
        if move.clear and not self._clear(body, move):
            return None
        if move.clear or not looked:
            player.look(move.heading)
        if move.subgoal == MINE and not self._may_dig(body, move.heading, ("f1u1", "f1")):
            return None
        if not player.perform(move.subgoal) or body.health < FULL_HEALTH or body.touched_lava:
            return None
        x, y, z = body.position
        if overlay.get((x, y - 1, z)) in (SHUNNED, UNLOADED) or overlay.get((x, y + 1, z)) == "water":
            return None
        cost = node.cost + body.time + CHANGE_COST * (len(overlay.changes) - len(node.changes or ()))
        cost += TURN_COST if node.move and node.move.heading != move.heading else 0.0
        return Node(body.position, body.items.get(BUILDING_BLOCKS[0], 0), cost, overlay.changes, move, node)

    def _stand(self, node: Node) -> VoxelBody:
        self._overlay.changes = node.changes or {}
        items = {**self.tools, BUILDING_BLOCKS[0]: node.blocks_left}
        body = self._player.body = _Swimmer(cast(dict[Vector, str], self._overlay), node.position, items)
        return body

    def _may_dig(self, body: VoxelBody, heading: Heading, positions: tuple[str, ...]) -> bool:
        x, y, z = body.position
        places = [(x + dx, y + dy, z + dz) for dx, dy, dz in map(OFFSETS[heading].__getitem__, positions)]
        solid = [place for place in places if is_solid(self._overlay.get(place))]
        afloat = self._overlay.get(body.position) == "water"
        return bool(solid) and not afloat and not any(map(self.terrain.holds_back, solid))

    def _clear(self, body: VoxelBody, move: Move) -> bool:
        offsets = tuple(OFFSETS[move.heading][position] for position in move.clear)
        return self._may_dig(body, move.heading, move.clear) and all(
            self._player.dig(offset, fastest_tool(block, self.tools))
            for offset, block in zip(offsets, body.sense(offsets), strict=True)
            if is_solid(block)
        )

    def _successors(self, node: Node, goal: Goal) -> Iterator[Node | None]:
        for heading in HEADINGS:
            self._stand(node)
            self._player.look(heading)
            solid = self._player.view.solid
            yield self.imagine(node, Move(heading, STEP_TO), looked=True)
            if node.blocks_left and "f1d1" not in solid:
                yield self.imagine(node, Move(heading, BRIDGE), looked=True)
            elif node.blocks_left and "f2u1" in solid:
                yield self.imagine(node, Move(heading, STAIRS), looked=True)
            if "f1" in solid or "f1u1" in solid:
                yield self.imagine(node, Move(heading, MINE), looked=True)
            if "f1" in solid:
                yield self.imagine(node, Move(heading, STEP_TO, _UP))
            if goal.y is not None and goal.y < node.position[1] and {"f1d1", "f1d2"} <= solid:
                yield self.imagine(node, Move(heading, STEP_TO, _DOWN))

    def search(
        self,
        start: Node,
        goal: Goal,
        most_cost: float = math.inf,
        most_nodes: int = MOST_NODES,
        poll: Callable[[], None] = lambda: None,
    ) -> Plan:
        """A route to the goal, or else as far towards it as is known. ``poll`` may raise to break the search off."""
        order = count()
        frontier = [(0.0, next(order), start)]
        cheapest = {start.position: start.cost}
        done: set[Vector] = set()
        nearest = start
        while frontier and len(done) < most_nodes:
            node = heappop(frontier)[2]
            if node.position in done:
                continue
            done.add(node.position)
            poll()
            if goal.reached(node.position):
                return Plan(node.route(), "goal")
            if goal.distance(node.position) < goal.distance(nearest.position):
                nearest = node
            if node is nearest and self._at_edge(node.position):
                return Plan(node.route(), "edge")
            for after in filter(None, self._successors(node, goal)):
                left = goal.cost(after.position)
                if after.cost < cheapest.get(after.position, math.inf) and after.cost + left <= most_cost:
                    cheapest[after.position] = after.cost
                    heappush(frontier, (after.cost + GREED * left, next(order), after))
        return Plan(nearest.route(), "nearest")

    def _at_edge(self, position: Vector) -> bool:
        x, y, z = position
        return any(self.terrain.at((x + 3 * dx, y, z + 3 * dz)) == UNLOADED for dx, dz in HEADINGS)
