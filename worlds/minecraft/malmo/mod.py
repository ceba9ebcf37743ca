"""A model of Malmo's Java mod over the embedded game, for the stand-in servers.

It has the commands and observations that ``mission_xml`` asks for, with the habits that a client must cope with.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import prod
from random import Random
from typing import Any
from xml.etree.ElementTree import Element

from cogagent.skills.blocks import TICK, durability, is_solid
from cogagent.skills.body import Vector
from cogagent.worlds.minecraft.course import Box, Course
from cogagent.worlds.minecraft.malmo.crosshair import Face, Gaze, Point, block_of, trace
from cogagent.worlds.minecraft.malmo.names import new_name
from cogagent.worlds.minecraft.voxels import VoxelBody

MAX_PLACES = 3_000_000
"""In all of a mission's cuboids, grids and video frame."""
SLOTS, STACK = 36, 64
HALF_WIDTH = 0.3
LAVA_DAMAGE = 4
"""For each tick: Malmo takes away the pause between hurts."""
DEATH_TICKS = 20
"""From the last of the player's health to the end of the mission."""
DROPS = {"stone": "cobblestone", "grass": "dirt", "glass": None}
"""Where a block does not drop itself."""
_WAYS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}


class _Channel:
    """Messages between Minecraft's client and its server, which arrive in order but late."""

    def __init__(self, rng: Random, lag: int) -> None:
        self._rng, self._lag = rng, lag
        self._now = 0
        self._queue: deque[tuple[int, Callable[[], None]]] = deque()

    def send(self, effect: Callable[..., None], *arguments: Any) -> None:
        self._queue.append((self._now + self._rng.randint(1, self._lag), partial(effect, *arguments)))

    def tick(self) -> None:
        self._now += 1
        while self._queue and self._queue[0][0] <= self._now:
            self._queue.popleft()[1]()


class _Player(VoxelBody):
    """The embedded body, for which time passes only by ticks: a discrete move takes none."""

    def _spend(self, seconds: float) -> None:
        pass

    def tick(self) -> None:
        self._fall()
        if "lava" in self.sense(((0, 0, 0), (0, 1, 0))):
            self._hurt(LAVA_DAMAGE)
        super()._spend(TICK)


class Mod:
    """One mission. Moves happen at once on the client. All else goes by the server, taking 1 to ``lag`` ticks each way.

    ``blocks`` and ``slots`` hold Minecraft 1.11.2's names. As in Malmo, a command that the mission has no handler for
    is ignored in silence.
    """

    def __init__(self, mission: Element, lag: int = 1) -> None:
        if _size(mission) > MAX_PLACES:
            raise ValueError("the mission is too large")
        rng = Random(0)
        self._to_server, self._to_client = _Channel(rng, lag), _Channel(rng, lag)
        self._handlers = {handler.tag.partition("}")[2]: handler for handler in _find(mission, "AgentHandlers")}
        boxes = [Box(_vector(box, "1"), _vector(box, "2"), box.attrib["type"]) for box in _all(mission, "DrawCuboid")]
        self.blocks = Course(0, (), tuple(boxes), (0, 0, 0), (0, 0, 0)).blocks()
        self.slots = {
            int(stack.attrib["slot"]): (stack.attrib["type"], int(stack.get("quantity", 1)))
            for stack in _all(mission, "InventoryObject")
        }
        self.grids = {grid.attrib["name"]: _offsets(grid) for grid in _all(mission, "Grid")}
        self.frame = bytes(3 * int(_find(mission, "Width").text or 0) * int(_find(mission, "Height").text or 0))
        start = _find(mission, "Placement")
        self.player = _Player({place: new_name(block) for place, block in self.blocks.items()}, (0, 0, 0), {})
        self._stand(*(float(start.attrib[axis]) for axis in "xyz"))
        self.gaze = Gaze(float(start.get("yaw", 0)), float(start.get("pitch", 0)))
        self.ticks = self._dead_ticks = 0
        self._crosshair: Face | None = None
        self._sent_to: deque[Vector] = deque()
        self._from_server: dict[str, Any] = {}

    @property
    def over(self) -> bool:
        """Whether death has ended the mission."""
        return self._dead_ticks >= DEATH_TICKS

    @property
    def feet(self) -> Point:
        """The player's exact position."""
        x, y, z = self.player.position
        return x + self._within[0], y, z + self._within[1]

    def tick(self) -> None:
        """Let a twentieth of a second pass."""
        self.ticks += 1
        self._to_client.tick()
        self.player.tick()
        if self.player.health <= 0:
            self._dead_ticks += 1
            self.slots.clear()
        self._crosshair = trace(self.feet, self.gaze, self._solid)
        self._to_server.send(self._survey, block_of(self.feet))
        self._to_server.tick()

    def observe(self) -> dict[str, Any]:
        """The client's own figures, with the last that it heard from the server."""
        stats = dict(zip(("XPos", "YPos", "ZPos", "Yaw", "Pitch"), (*self.feet, *self.gaze), strict=True))
        stats |= {"Life": self.player.health, "TotalTime": self.ticks}
        return (stats if "ObservationFromFullStats" in self._handlers else {}) | self._from_server

    def command(self, line: str) -> None:
        """Take one command."""
        verb, *words = line.lower().split(" ")
        if "DiscreteMovementCommands" in self._handlers:
            self._discrete(verb)
        if "AbsoluteMovementCommands" in self._handlers and verb == "tp":
            self._to_server.send(self._teleport, *map(float, words))
        if "AbsoluteMovementCommands" in self._handlers and verb in ("setyaw", "setpitch"):
            self._to_server.send(self._to_client.send, self._turn, verb.removeprefix("set"), float(words[0]))
        if "InventoryCommands" in self._handlers and verb == "swapinventoryitems":
            self._to_server.send(self._swap, *map(int, words))

    def _discrete(self, verb: str) -> None:
        action, way, face = verb[:4], _WAYS.get(verb[4:]), self._crosshair
        if way and action in ("move", "jump") and self._within == (0.5, 0.5):
            if action == "move" or not self.player.jump(*way):
                self.player.move(*way)
        elif face and verb == "attack":
            self._to_server.send(self._break, face.block)
        elif face and verb == "use" and face.neighbour not in self._occupied():
            self._to_server.send(self._put, face.neighbour)

    def _turn(self, angle: str, degrees: float) -> None:
        self.gaze = self.gaze._replace(**{angle: degrees})

    def _teleport(self, x: float, y: float, z: float) -> None:
        """The server moves the player, and ignores where the client says it is until the client confirms."""
        self._sent_to.append(block_of((x, y, z)))
        self._to_client.send(self._stand, x, y, z)
        self._to_client.send(self._to_server.send, self._sent_to.popleft)

    def _stand(self, x: float, y: float, z: float) -> None:
        """The embedded body goes in a column that holds the player up, if any of those under the player does."""
        under = (place for place in _footprint((x, y, z)) if self._solid((place[0], place[1] - 1, place[2])))
        column = self.player.position = next(under, block_of((x, y, z)))
        self._within = x - column[0], z - column[2]

    def _occupied(self) -> set[Vector]:
        return {(x, y + up, z) for x, y, z in _footprint(self.feet) for up in (0, 1)}

    def _solid(self, place: Vector) -> bool:
        return is_solid(self.player.blocks.get(place, "air"))

    def _set(self, place: Vector, block: str) -> None:
        self.blocks[place], self.player.blocks[place] = block, new_name(block)

    def _put(self, place: Vector) -> None:
        if 0 in self.slots:
            item, count = self.slots.pop(0)
            self._set(place, "air" if durability(item) else item)
            if count > 1:
                self.slots[0] = item, count - 1

    def _break(self, place: Vector) -> None:
        block = self.blocks[place]
        self._set(place, "air")
        if drop := DROPS.get(block, block):
            unfilled = [slot for slot, (item, count) in sorted(self.slots.items()) if item == drop and count < STACK]
            for slot in [*unfilled, *(slot for slot in range(SLOTS) if slot not in self.slots)][:1]:
                self.slots[slot] = drop, self.slots.get(slot, (drop, 0))[1] + 1

    def _swap(self, one: int, other: int) -> None:
        self.slots = {{one: other, other: one}.get(slot, slot): stack for slot, stack in self.slots.items()}

    def _survey(self, feet: Vector) -> None:
        x, y, z = self._sent_to[-1] if self._sent_to else feet
        block = self.blocks.get
        found: dict[str, Any] = {
            name: [block((x + dx, y + dy, z + dz), "air") for dx, dy, dz in offsets]
            for name, offsets in self.grids.items()
        }
        if "ObservationFromFullInventory" in self._handlers:
            found["currentItemIndex"] = 0
            found["inventory"] = [
                {"type": item, "index": slot, "quantity": count, "inventory": "inventory"}
                for slot, (item, count) in sorted(self.slots.items())
            ]
        self._to_client.send(self._from_server.update, found)


def _all(element: Element, tag: str) -> Iterator[Element]:
    return element.iterfind(f".//{{*}}{tag}")


def _find(element: Element, tag: str) -> Element:
    for found in _all(element, tag):
        return found
    raise ValueError(f"the mission has no {tag}")


def _vector(element: Element, suffix: str = "") -> Vector:
    x, y, z = (int(element.attrib[axis + suffix]) for axis in "xyz")
    return x, y, z


def _size(mission: Element) -> int:
    corners = [(_vector(box, "1"), _vector(box, "2")) for box in _all(mission, "DrawCuboid")]
    corners += [(_vector(_find(grid, "min")), _vector(_find(grid, "max"))) for grid in _all(mission, "Grid")]
    pixels = prod(abs(int(_find(mission, side).text or 0)) for side in ("Width", "Height"))
    return pixels + sum(prod(abs(a - b) + 1 for a, b in zip(*pair, strict=True)) for pair in corners)


def _offsets(grid: Element) -> list[Vector]:
    """A grid's places in Malmo's order: x fastest, then z, then y."""
    (x0, y0, z0), (x1, y1, z1) = _vector(_find(grid, "min")), _vector(_find(grid, "max"))
    return [(x, y, z) for y in range(y0, y1 + 1) for z in range(z0, z1 + 1) for x in range(x0, x1 + 1)]


def _footprint(feet: Point) -> list[Vector]:
    """The blocks that the player's feet reach into."""
    x, y, z = feet
    return [block_of((x + dx, y, z + dz)) for dx, dz in product((0, -HALF_WIDTH, HALF_WIDTH), repeat=2)]
