"""The embedded game: a body in a dictionary of blocks."""

import math
from collections.abc import Mapping

from cogagent.skills.blocks import LETTERS, MATERIALS, TICK, dig_seconds, durability, is_solid
from cogagent.skills.body import Body, Vector

FULL_HEALTH = 20.0
REACH = 4.5
VOID = -64
SAFE_FALL = 3
WALK_TICKS = {"A": 5, "W": 10, "L": 20}
"""Ticks to cross a block of air, water or lava."""
JUMP_TICKS = 9
PLACE_TICKS = 1
BREATH_SECONDS = 15.0
BURN_SECONDS = 15.0
DAMAGE_A_SECOND = {"lava": 8.0, "drowning": 2.0, "fire": 1.0}

NEIGHBOURS = ((0, -1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0), (0, 1, 0))
FEET_AND_HEAD = ((0, 0, 0), (0, 1, 0))


def shifted(place: Vector, offset: Vector, times: int = 1) -> Vector:
    """A place plus an offset."""
    return place[0] + times * offset[0], place[1] + times * offset[1], place[2] + times * offset[2]


def within_reach(offset: Vector) -> bool:
    """Whether a block at this offset from the feet can be placed or broken."""
    return math.dist(offset, (0, 1, 0)) <= REACH


class VoxelBody(Body):
    """Minecraft on the block grid, with break times, tool wear, falls, water and lava.

    Liquids do not flow, loose blocks do not fall, broken blocks drop nothing, and the player sinks in water.
    A place that is not in ``blocks`` is air.
    """

    def __init__(self, blocks: dict[Vector, str], position: Vector, inventory: Mapping[str, int]) -> None:
        self.blocks = blocks
        self.position = position
        self.items = dict(inventory)
        self.held: str | None = None
        self.wear: dict[str, int] = {}
        """How many blocks each tool in use has broken."""
        self.time = 0.0
        self.health = FULL_HEALTH
        self.touched_lava = False
        self._breath = BREATH_SECONDS
        self._burning = 0.0

    @property
    def inventory(self) -> Mapping[str, int]:
        return self.items

    def sense(self, offsets: tuple[Vector, ...]) -> list[str]:
        x, y, z = self.position
        block = self.blocks.get
        return [block((x + dx, y + dy, z + dz), "air") for dx, dy, dz in offsets]

    def move(self, dx: int, dz: int) -> bool:
        x, y, z = self.position
        if not self._can_go(dx, dz) or self._kind(x + dx, y, z + dz) == "S" or self._kind(x + dx, y + 1, z + dz) == "S":
            return False
        self.position = (x + dx, y, z + dz)
        self._fall()
        self._spend(WALK_TICKS[self._kind(*self.position)] * TICK)
        return True

    def jump(self, dx: int, dz: int) -> bool:
        step, *room = self.sense(((dx, 0, dz), (dx, 1, dz), (dx, 2, dz), (0, 2, 0)))
        if not self._can_go(dx, dz) or not is_solid(step) or any(map(is_solid, room)):
            return False
        self._spend(JUMP_TICKS * TICK / 2)
        self.position = shifted(self.position, (dx, 1, dz))
        self._spend(JUMP_TICKS * TICK / 2)
        return True

    def equip(self, item: str | None) -> bool:
        if item is not None and not self.items.get(item):
            return False
        self.held = item
        return True

    def place(self, offset: Vector) -> bool:
        x, y, z = place = shifted(self.position, offset)
        if not self.held or self.held not in MATERIALS or not self._reaches(offset) or offset in FEET_AND_HEAD:
            return False
        if self._kind(x, y, z) == "S" or all(self._kind(x + a, y + b, z + c) != "S" for a, b, c in NEIGHBOURS):
            return False
        self.blocks[place] = self.held
        self._use_up(self.held)
        self._spend(PLACE_TICKS * TICK)
        return True

    def dig(self, offset: Vector) -> bool:
        x, y, z = self.position
        place = shifted(self.position, offset)
        block = self.blocks.get(place, "air")
        seconds = dig_seconds(block, self.held, self._kind(x, y + 1, z) == "W")
        if seconds == math.inf or not self._reaches(offset):
            return False
        self._spend(seconds)
        del self.blocks[place]
        if self.held and MATERIALS[block].hardness:
            self._wear_down(self.held)
        if offset == (0, -1, 0):
            self._fall()
        return True

    def _kind(self, x: int, y: int, z: int) -> str:
        return LETTERS.get(self.blocks.get((x, y, z), "air"), "S")

    def _can_go(self, dx: int, dz: int) -> bool:
        return self.health > 0 and abs(dx) + abs(dz) == 1

    def _reaches(self, offset: Vector) -> bool:
        return self.health > 0 and within_reach(offset)

    def _use_up(self, item: str) -> None:
        self.items[item] -= 1
        if not self.items[item]:
            del self.items[item]
            self.held = None

    def _wear_down(self, item: str) -> None:
        if (uses := durability(item)) is not None:
            self.wear[item] = (self.wear.get(item, 0) + 1) % uses
            if not self.wear[item]:
                self._use_up(item)

    def _fall(self) -> None:
        """Drop to the ground. Water breaks any fall."""
        x, top, z = self.position
        y = top
        while y > VOID and self._kind(x, y - 1, z) != "S":
            y -= 1
        if y < top:
            self.position = (x, y, z)
            if y == VOID:
                self._hurt(FULL_HEALTH)
            elif self._kind(x, y, z) == "A":
                self._hurt(max(0, top - y - SAFE_FALL))
            self._spend(math.ceil(5 * math.sqrt(top - y)) * TICK)

    def _hurt(self, damage: float) -> None:
        self.health = max(0.0, self.health - damage)

    def _spend(self, seconds: float) -> None:
        """Let time pass where the player stands."""
        self.time += seconds
        x, y, z = self.position
        feet, head = self._kind(x, y, z), self._kind(x, y + 1, z)
        if feet == "L" or head == "L":
            self.touched_lava = True
            self._burning = BURN_SECONDS
            self._hurt(DAMAGE_A_SECOND["lava"] * seconds)
        elif self._burning:
            self._burning = 0.0 if "W" in (feet, head) else self._burning
            self._hurt(DAMAGE_A_SECOND["fire"] * min(seconds, self._burning))
            self._burning = max(0.0, self._burning - seconds)
        if head == "W":
            self._hurt(DAMAGE_A_SECOND["drowning"] * max(0.0, seconds - self._breath))
            self._breath = max(0.0, self._breath - seconds)
        else:
            self._breath = BREATH_SECONDS
