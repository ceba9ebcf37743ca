"""A course from above, as text."""

from collections.abc import Sequence
from functools import lru_cache

from cogagent.skills.body import Vector
from cogagent.worlds.minecraft.course import GROUND, HEADROOM, Course

ROWS_SHOWN = 70
LEGEND = "@ agent  * path  1-5 height of stone  ~ water  ! lava  G goal"
_FLOORS = {"water": "~", "lava": "!", "gold_block": "G"}


@lru_cache(maxsize=8)
def plan(course: Course) -> list[str]:
    """One string for each lane, left lane first, with a character for each row. An arch's opening is level ground."""
    blocks = course.blocks()

    def mark(x: int, z: int) -> str:
        height = next((up for up in range(HEADROOM) if blocks.get((x, GROUND + up, z), "air") == "air"), HEADROOM)
        return str(height) if height else _FLOORS.get(blocks[x, GROUND - 1, z], ".")

    return ["".join(mark(x, z) for z in range(course.goal[2] + 2)) for x in reversed(range(course.width))]


def sketch(course: Course, path: Sequence[Vector], health: float) -> str:
    """The rows around the agent, which walks from left to right."""
    marks = {(x, z): "*" for x, _, z in path[-ROWS_SHOWN * 2 :]}
    x, _, z = path[-1]
    marks[x, z] = "@"
    lanes = plan(course)
    first = max(0, min(z - ROWS_SHOWN // 3, len(lanes[0]) - ROWS_SHOWN))
    rows = range(first, min(first + ROWS_SHOWN, len(lanes[0])))
    lines = [
        "".join(marks.get((course.width - 1 - number, row), lane[row]) for row in rows)
        for number, lane in enumerate(lanes)
    ]
    wall = "=" * len(rows)
    return "\n".join([wall, *lines, wall, LEGEND, f"row {z} of {course.goal[2]}, health {health:.0f}"])
