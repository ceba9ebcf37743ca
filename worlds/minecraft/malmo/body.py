"""A body that plays through Malmo's discrete commands, in Malmo itself or in MineRL's build of it."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from pydantic import Field, FiniteFloat, ValidationError

from cogagent.files.json_file import Shape
from cogagent.skills.blocks import LETTERS, TICK, is_solid
from cogagent.skills.body import Body, BodyError, Vector
from cogagent.worlds.minecraft.malmo.crosshair import SIDES, Face, Gaze, Point, aim, block_of
from cogagent.worlds.minecraft.malmo.link import Link
from cogagent.worlds.minecraft.malmo.mission import GRID, GRID_HIGH, GRID_LOW, MARKER, MARKER_SLOTS, PITCH
from cogagent.worlds.minecraft.malmo.names import new_name
from cogagent.worlds.minecraft.voxels import FEET_AND_HEAD, VoxelBody, shifted

COMPASS = {(0, -1): "north", (0, 1): "south", (1, 0): "east", (-1, 0): "west"}
LEAN = 0.75
"""How far from its block's centre the player stands to see that block's side. Sneaking allows up to 0.8."""

_XS, _YS, _ZS = (range(low, high + 1) for low, high in zip(GRID_LOW, GRID_HIGH, strict=True))
_GRID_OFFSETS = [(x, y, z) for y, z, x in product(_YS, _ZS, _XS)]
_UNDERFOOT = _GRID_OFFSETS.index((0, -1, 0))


class _Stack(Shape):
    index: int
    type: str
    quantity: int


class _Observation(Shape):
    """What the body needs. An observation from the first ticks of a mission may lack some of it."""

    XPos: FiniteFloat
    YPos: FiniteFloat
    ZPos: FiniteFloat
    Life: FiniteFloat
    TotalTime: FiniteFloat
    inventory: list[_Stack]
    hand: int = Field(alias="currentItemIndex")
    grid: list[str] = Field(validation_alias=GRID)


class MalmoBody(Body):
    """The player of a mission made by ``mission_xml``. It senses four blocks each way, and five up.

    Malmo never says whether a command worked, and its grid comes from the game's server some ticks after the position.
    So each batch of commands ends by moving a marker to another slot. The server takes messages in order: once the
    inventory shows the marker there, the next observation shows all that came before.
    """

    def __init__(self, link: Link, mission: str) -> None:
        self.link = link
        self.time = 0.0
        self.touched_lava = False
        self._held: str | None = None
        self._seen: Mapping[str, Any] = {}
        link.start(mission)
        self._wait((), lambda: self._marker() is not None, link.start_timeout, "send a first observation")
        self._first_tick = self._seen["TotalTime"]
        self._act()

    @property
    def inventory(self) -> Mapping[str, int]:
        counts: Counter[str] = Counter()
        for item, count in self._slots().values():
            counts[item] += count
        counts[MARKER] -= 1
        return dict(+counts)

    def sense(self, offsets: tuple[Vector, ...]) -> Sequence[str]:
        try:
            return [new_name(self._grid[offset]) for offset in offsets]
        except KeyError as error:
            raise BodyError(f"{error} is outside Malmo's grid, which is from {GRID_LOW} to {GRID_HIGH}") from None

    def move(self, dx: int, dz: int) -> bool:
        return self._rehearsal().move(dx, dz) and self._go("move", dx, dz)

    def jump(self, dx: int, dz: int) -> bool:
        return self._rehearsal().jump(dx, dz) and self._go("jump", dx, dz)

    def equip(self, item: str | None) -> bool:
        """The item is brought to hand along with the next aim, which saves a round trip."""
        if item is not None and item not in self.inventory:
            return False
        self._held = item
        return True

    def place(self, offset: Vector) -> bool:
        if offset not in self._grid or not self._rehearsal().place(offset):
            return False
        target = shifted(self.position, offset)
        faces = [Face(shifted(target, side, -1), side) for side in SIDES]
        return self._click("use", faces, self._stances(offset)) and self._solid(target)

    def dig(self, offset: Vector) -> bool:
        """Malmo's discrete ``attack`` breaks a block at once, whatever is held, and puts its drop in the inventory."""
        if not self._rehearsal().dig(offset):
            return False
        target = shifted(self.position, offset)
        faces = [Face(target, side) for side in SIDES]
        return self._click("attack", faces, [self._centre()]) and not self._solid(target)

    def _rehearsal(self) -> VoxelBody:
        """The embedded game on the blocks in view. It says which actions Minecraft allows, as Malmo checks little."""
        body = VoxelBody(
            {offset: new_name(block) for offset, block in self._grid.items() if block != "air"},
            (0, 0, 0),
            self.inventory,
        )
        body.health = self.health
        body.equip(self._held)
        return body

    def _go(self, verb: str, dx: int, dz: int) -> bool:
        start, grid = self.position, self._grid
        if back := _teleport(self._feet, self._centre()):  # Off centre, as in a current, a discrete move fails.
            self._send(*back)
        self._act(f"{verb}{COMPASS[dx, dz]} 1")
        moved = shifted(self.position, start, -1)
        # Lava can kill before the new grid arrives.
        self.touched_lava |= new_name(grid.get(moved, "air")) == "lava"
        return moved[::2] == (dx, dz)

    def _click(self, verb: str, faces: Iterable[Face], stances: Iterable[Point]) -> bool:
        """Aim at the first of some faces that is in sight, click, and stand as before."""
        for stance, face in product(stances, faces):
            if gaze := aim(stance, face, self._solid):
                self._send(*self._hold(), *_teleport(self._feet, stance), *_look(gaze))
                self._act(f"{verb} 1", *_teleport(stance, self._centre()), *_look(Gaze(0, PITCH)))
                return True
        return False

    def _stances(self, offset: Vector) -> list[Point]:
        """Where to place from: the centre, or else over the edge if the gap is just below it."""
        x, y, z = centre = self._centre()
        dx, dy, dz = offset
        if dy == -1 and (dx, dz) in COMPASS:
            room = self.sense(((dx, 0, dz), (dx, 1, dz)))
            if all(LETTERS.get(block) in ("A", "W") for block in room):
                return [centre, (x + LEAN * dx, y, z + LEAN * dz)]
        return [centre]

    def _hold(self) -> list[str]:
        hand = self._seen["currentItemIndex"]
        slots = [slot for slot, (item, _) in self._slots().items() if item == self._held]
        return [_command("swapInventoryItems", hand, slots[0])] if slots and hand not in slots else []

    def _act(self, *commands: str) -> None:
        """Carry out commands, wait for the player to be at rest, and take in the result."""
        self._send(*commands)
        if not self._at_rest():
            self._wait((), self._at_rest, self.link.timeout, "bring the player to rest")
            self._send()
        seen = self._seen
        self._feet: Point = (seen["XPos"], round(seen["YPos"], 3), seen["ZPos"])
        self.position = block_of(self._feet)
        self.health = max(0.0, float(seen["Life"]))
        self.time = max(self.time, (seen["TotalTime"] - self._first_tick) * TICK)
        self._grid: dict[Vector, str] = dict(zip(_GRID_OFFSETS, seen[GRID], strict=True))
        self.touched_lava |= "lava" in self.sense(FEET_AND_HEAD)

    def _send(self, *commands: str) -> None:
        """Send commands, and wait for an observation that shows their effect."""
        before, timeout = self._marker(), self.link.timeout
        commands = (*commands, _command("swapInventoryItems", *MARKER_SLOTS))
        self._wait(commands, lambda: self._marker() != before, timeout, f"carry out '{commands[0]}'")
        self._wait((), lambda: True, timeout, "send an observation")

    def _wait(self, commands: Sequence[str], ready: Callable[[], bool], seconds: float, task: str) -> None:
        """Send commands, and observe until ``ready`` holds or the player is dead."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            observation, commands = self.link.step(commands), ()
            if self._is_whole(observation):
                self._seen = observation
                if observation["Life"] <= 0 or ready():
                    return
        raise BodyError(f"{self.link.name} did not {task} within {seconds:g} s")

    def _is_whole(self, observation: Any) -> bool:
        try:
            return len(_Observation.model_validate(observation).grid) == len(_GRID_OFFSETS)
        except ValidationError as error:
            for mistake in error.errors():
                if mistake["type"] != "missing" or len(mistake["loc"]) > 1:
                    place = ".".join(map(str, mistake["loc"])) or "observation"
                    raise BodyError(f"{self.link.name} sent a faulty {place}: {mistake['msg']}") from error
            return False

    def _at_rest(self) -> bool:
        seen = self._seen
        grounded = round(seen["YPos"], 3) % 1 == 0 and is_solid(new_name(seen[GRID][_UNDERFOOT]))
        return bool(grounded or seen["Life"] <= 0)

    def _slots(self) -> dict[int, tuple[str, int]]:
        stacks = (stack for stack in self._seen["inventory"] if stack["quantity"])
        return {stack["index"]: (new_name(stack["type"]), stack["quantity"]) for stack in stacks}

    def _marker(self) -> int | None:
        slots = self._slots()
        return next((slot for slot in MARKER_SLOTS if slots.get(slot) == (MARKER, 1)), None)

    def _centre(self) -> Point:
        x, y, z = self.position
        return x + 0.5, y, z + 0.5

    def _solid(self, place: Vector) -> bool:
        return is_solid(new_name(self._grid.get(shifted(place, self.position, -1), "air")))


def _command(verb: str, *numbers: float) -> str:
    return " ".join([verb, *map(str, numbers)])


def _look(gaze: Gaze) -> list[str]:
    return [_command("setYaw", gaze.yaw), _command("setPitch", gaze.pitch)]


def _teleport(here: Point, there: Point) -> list[str]:
    return [_command("tp", *there)] if math.dist(here, there) > 0.005 else []
