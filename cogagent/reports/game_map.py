"""Draws a text game's map on a grid, each room as near as may be to where its exits point."""

import textwrap
from collections import deque
from collections.abc import Mapping, Sequence
from itertools import count, product
from typing import Any

from matplotlib.figure import Figure

from cogagent.reports.plots import COLOURS

MAX_ROOMS = 150
_COMPASS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
_COMPASS |= {"northeast": (1, 1), "northwest": (-1, 1), "southeast": (1, -1), "southwest": (-1, -1)}
_COMPASS |= {"ne": (1, 1), "nw": (-1, 1), "se": (1, -1), "sw": (-1, -1)}

Spot = tuple[int, int]
Exit = Mapping[str, Any]


def lay_out(exits: Sequence[Exit]) -> dict[str, Spot]:
    """A spot of its own for each room, up to ``MAX_ROOMS``, outwards from the first."""
    neighbours: dict[str, list[tuple[str, Spot]]] = {}
    for each in sorted(exits, key=lambda each: each["relation"] not in _COMPASS):
        x, y = _COMPASS.get(each["relation"], (1, -1) if each["relation"] == "down" else (1, 1))
        neighbours.setdefault(each["subject"], []).append((each["object"], (x, y)))
        neighbours.setdefault(each["object"], []).append((each["subject"], (-x, -y)))
    spots: dict[str, Spot] = {}
    for first in (exits[0]["subject"], *neighbours):
        queue = deque([(first, (0, 0))])
        while queue and len(spots) < MAX_ROOMS:
            room, wanted = queue.popleft()
            if room not in spots:
                x, y = spots[room] = _free_spot(wanted, set(spots.values()))
                queue.extend((there, (x + dx, y + dy)) for there, (dx, dy) in neighbours[room])
    return spots


def draw_map(exits: Sequence[Exit]) -> Figure:
    """Rooms as boxes. An exit that is no point of the compass is dashed."""
    spots = lay_out(exits)
    xs, ys = zip(*spots.values(), strict=True)
    across, down = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
    figure = Figure((max(0.85 * across, 3), max(0.55 * down, 1)))
    plot = figure.add_axes((0, 0, 1, 1), xlim=(min(xs) - 0.6, max(xs) + 0.6), ylim=(min(ys) - 0.6, max(ys) + 0.6))
    plot.set_axis_off()
    joined = {
        frozenset((each["subject"], each["object"])): each
        for each in sorted(exits, key=lambda each: (each["on_best_way"], each["relation"] in _COMPASS))
        if each["subject"] in spots and each["object"] in spots
    }
    for each in joined.values():
        colour, width = (COLOURS[1], 1.8) if each["on_best_way"] else ("#aaaaaa", 0.7)
        style = "-" if each["relation"] in _COMPASS else "--"
        plot.plot(*zip(spots[each["subject"]], spots[each["object"]], strict=True), style, c=colour, linewidth=width)
    for room, (x, y) in spots.items():
        box = {"boxstyle": "round,pad=0.25", "facecolor": "#eef4fa", "edgecolor": COLOURS[0], "linewidth": 0.6}
        name = textwrap.fill(room, 14, max_lines=3, placeholder="...")
        plot.text(x, y, name, ha="center", va="center", fontsize=6, bbox=box)
    return figure


def _free_spot(wanted: Spot, taken: set[Spot]) -> Spot:
    rings = (sorted(product(range(-r, r + 1), repeat=2), key=lambda d: d[0] ** 2 + d[1] ** 2) for r in count())
    spots = ((wanted[0] + dx, wanted[1] + dy) for ring in rings for dx, dy in ring)
    return next(spot for spot in spots if spot not in taken)
