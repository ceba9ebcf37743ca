"""Obstacle courses of the priming paper's ten section types."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import NamedTuple

from cogagent.skills.body import Vector

GROUND = 4
"""The height of the feet on level ground. The floor fills the four layers below."""
HEADROOM = 5
RUN_UP = 3
"""Level rows before each obstacle."""
OBSTACLE_ROWS = 3


class Box(NamedTuple):
    """Blocks from one corner to the other, both included."""

    low: Vector
    high: Vector
    block: str


@dataclass(frozen=True, eq=False)
class Course:
    """A corridor along +z, with lanes x = 0 to ``width`` − 1. Later boxes replace earlier ones."""

    width: int
    sections: tuple[str, ...]
    boxes: tuple[Box, ...]
    start: Vector
    """Where the feet start, above the emerald block."""
    goal: Vector
    """Where they end, above the gold block."""

    @property
    def inventory(self) -> dict[str, int]:
        """What the player starts with: enough to bridge every section."""
        return {"cobblestone": max(64, OBSTACLE_ROWS * len(self.sections)), "iron_pickaxe": 1}

    def blocks(self) -> dict[Vector, str]:
        """The block at each place; any other place is air."""
        blocks: dict[Vector, str] = {}
        for (x0, y0, z0), (x1, y1, z1), block in self.boxes:
            places = product(range(x0, x1 + 1), range(y0, y1 + 1), range(z0, z1 + 1))
            blocks.update(dict.fromkeys(places, block))
        return blocks


class _Section:
    """Draws one obstacle: rows count from its first, and levels from the ground, which level −1 is the top of."""

    def __init__(self, rng: Random, width: int, z: int) -> None:
        self.rng, self.width, self.z = rng, width, z
        self.lanes = range(width)
        self.boxes: list[Box] = []

    def fill(self, lanes: range, rows: range, levels: range, block: str = "stone") -> None:
        low, high = ((lanes[end], GROUND + levels[end], self.z + rows[end]) for end in (0, -1))
        self.boxes.append(Box(low, high, block))

    def span(self, least: int, most: int) -> range:
        """Some neighbouring lanes."""
        count = self.rng.randint(least, most)
        first = self.rng.randint(0, self.width - count)
        return range(first, first + count)

    def broad(self) -> range:
        """All lanes but two at most."""
        return self.span(self.width - 2, self.width)

    def pool(self, depth: int, liquid: str) -> None:
        self.fill(self.broad(), range(self.rng.randint(2, OBSTACLE_ROWS)), range(-depth, 0), liquid)

    def swamp(self) -> None:
        for lane, row in product(self.lanes, range(OBSTACLE_ROWS)):
            if self.rng.random() < 0.4:
                self.fill(range(lane, lane + 1), range(row, row + 1), range(-1, 0), "water")

    def hill(self) -> None:
        self.fill(self.lanes, range(OBSTACLE_ROWS), range(1))
        self.fill(self.lanes, range(1, 2), range(2))

    def short_wall(self) -> None:
        self.fill(self.lanes, range(self.rng.randint(1, 2)), range(2))

    def tall_wall(self) -> None:
        self.fill(self.broad(), range(self.rng.randint(1, 2)), range(3))

    def pillar(self) -> None:
        self.fill(self.span(1, min(3, self.width - 1)), range(self.rng.randint(1, 2)), range(HEADROOM))

    def arch(self) -> None:
        opening = self.span(1, self.width - 2)
        self.fill(self.lanes, range(1), range(3))
        self.fill(opening, range(1), range(2), "air")

    def comb(self) -> None:
        back = self.broad()
        self.fill(back, range(2, 3), range(3))
        for lane in back[::2]:
            self.fill(range(lane, lane + 1), range(2), range(3))


SECTIONS: dict[str, Callable[[_Section], None]] = {
    "arch": _Section.arch,
    "comb": _Section.comb,
    "deep_pond": lambda section: section.pool(3, "water"),
    "hill": _Section.hill,
    "lava": lambda section: section.pool(2, "lava"),
    "pillar": _Section.pillar,
    "pond": lambda section: section.pool(2, "water"),
    "short_wall": _Section.short_wall,
    "swamp": _Section.swamp,
    "tall_wall": _Section.tall_wall,
}


def make_course(seed: int, sections: int = 20, width: int = 5, kinds: Sequence[str] = tuple(SECTIONS)) -> Course:
    """A course that deals its sections from shuffled packs of ``kinds``, so that each comes about equally often."""
    rng = Random(seed)
    order = [kind for _ in range(0, sections, len(kinds)) for kind in rng.sample(kinds, len(kinds))][:sections]
    pitch = RUN_UP + OBSTACLE_ROWS
    start = (rng.randrange(width), GROUND, 0)
    goal = (width // 2, GROUND, sections * pitch + 2)
    end, roof = goal[2] + 2, GROUND + HEADROOM
    boxes = [
        Box((-1, 0, -1), (width, GROUND - 1, end), "stone"),
        Box((-1, roof, -1), (width, roof, end), "glass"),
        *(Box((x, GROUND, -1), (x, roof - 1, end), "glass") for x in (-1, width)),
        *(Box((0, GROUND, z), (width - 1, roof - 1, z), "glass") for z in (-1, end)),
    ]
    for (x, y, z), block in ((start, "emerald_block"), (goal, "gold_block")):
        boxes.append(Box((x, y - 1, z), (x, y - 1, z), block))
    for number, kind in enumerate(order):
        section = _Section(rng, width, number * pitch + RUN_UP)
        SECTIONS[kind](section)
        boxes += section.boxes
    return Course(width, tuple(order), tuple(boxes), start, goal)
