"""The priming paper's relative block codes: ``f1d1L`` is lava one block in front of the feet and one down."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat

from cogagent.skills.blocks import LETTERS
from cogagent.skills.body import Vector

Heading = tuple[int, int]
"""The step (dx, dz) that goes forward."""

HEADINGS: tuple[Heading, ...] = ((0, 1), (-1, 0), (0, -1), (1, 0))

_LEVELS = (-1, 0, 1, 2)
_SEEN = (
    *((left, 1, up) for left in (0, 1, -1) for up in _LEVELS),
    *((left, 0, up) for left in (1, -1) for up in _LEVELS[:3]),
    *((0, 2, up) for up in _LEVELS),
    (0, 1, -2),
    (0, 0, 2),
)


def _code(left: int, front: int, up: int) -> str:
    axes = ((left, "lr"), (front, "fb"), (up, "ud"))
    return "".join(f"{letters[steps < 0]}{abs(steps)}" for steps, letters in axes if steps)


POSITIONS = tuple(_code(*place) for place in _SEEN)
"""The 24 places that the player sees."""

KINDS = "ASWL"
"""Air, solid, water and lava."""

CUES = tuple(position + kind for position in POSITIONS for kind in KINDS)

OFFSETS: dict[Heading, dict[str, Vector]] = {
    (dx, dz): {
        _code(left, front, up): (front * dx + left * dz, up, front * dz - left * dx) for left, front, up in _SEEN
    }
    for dx, dz in HEADINGS
}
"""Each position's offset from the feet, for each heading."""


class View:
    """The kind of block at each of the 24 positions."""

    def __init__(self, letters: str) -> None:
        self.kinds = dict(zip(POSITIONS, letters, strict=True))
        self.cues = tuple(position + kind for position, kind in self.kinds.items())
        self.solid = frozenset(position for position, kind in self.kinds.items() if kind == "S")

    def open(self, *positions: str) -> bool:
        """Whether none of these positions is solid."""
        return self.solid.isdisjoint(positions)

    def way_round(self, side: str) -> bool:
        """Whether there is dry, level ground one step to a side ("l1" or "r1") and one forward from there."""
        ground = {f"{side}d1", f"{side}f1d1"} <= self.solid
        return ground and all(self.kinds[side + rest] == "A" for rest in ("", "u1", "f1", "f1u1"))


_view = lru_cache(maxsize=10_000)(View)


def view_of(blocks: Iterable[str]) -> View:
    """The view of the blocks at ``POSITIONS``."""
    return _view("".join(map(LETTERS.get, blocks, repeat("S"))))
