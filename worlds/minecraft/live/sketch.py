"""The terrain around the player from above, as text."""

from cogagent.skills.blocks import is_solid
from cogagent.worlds.minecraft.live.pilot import Pilot
from cogagent.worlds.minecraft.live.terrain import HARMFUL, UNLOADED

ACROSS, ALONG, LEVELS = 16, 6, 4
LEGEND = "@ agent  * route  . level  1-4 higher  - lower  ~ water  ! harmful"
_SURFACES = {"water": "~", HARMFUL: "!", UNLOADED: "?"}


def sketch(pilot: Pilot) -> str:
    """A character for each column, by the height of its surface above the feet. North is up."""
    x, y, z = pilot.body.position
    marks = {node.position[::2]: "*" for node in pilot.route} | {(x, z): "@"}

    def mark(x: int, z: int) -> str:
        gap = next((up for up in range(1, LEVELS) if not is_solid(pilot.terrain.at((x, y + up, z)))), LEVELS)
        for up in range(gap, -LEVELS, -1):  # from under any roof or tree's crown
            block = pilot.terrain.at((x, y + up - 1, z))
            if block in _SURFACES:
                return _SURFACES[block]
            if is_solid(block):
                return str(up) if up > 0 else "-" if up else "."
        return " "

    rows = [
        "".join(marks.get((east, south)) or mark(east, south) for east in range(x - ACROSS, x + ACROSS + 1))
        for south in range(z - ALONG, z + ALONG + 1)
    ]
    return "\n".join([*rows, LEGEND, f"at {x} {y} {z}, health {pilot.body.health:.0f}"])
