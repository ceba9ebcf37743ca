"""Gathering: find a block, get to it, break it, and pick up what drops."""

import math
import time
from collections.abc import Collection, Mapping
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from cogagent.errors import suggest
from cogagent.skills.blocks import is_solid
from cogagent.skills.body import Vector
from cogagent.worlds.minecraft.live.body import LiveBody, cell_of
from cogagent.worlds.minecraft.live.pilot import Errand, Pilot, Steps
from cogagent.worlds.minecraft.live.route import Goal
from cogagent.worlds.minecraft.live.tasks import TaskFailed, means
from cogagent.worlds.minecraft.live.terrain import GROUND, Terrain
from cogagent.worlds.minecraft.voxels import NEIGHBOURS

SEARCH_RADII = (4, 16, 32, 64)
"""Blocks to gather are looked for ever further away."""
BURIED = 8
"""The blocks of walking that are worth not having to dig down to one."""
MOST_MISSES = 6
"""Blocks in a row that may be out of reach, protected, or give nothing."""
PICK_UP_SECONDS = 3.0


def _sources(body: LiveBody, name: str) -> tuple[list[str], Collection[str]]:
    """The blocks to break for ``name``, and the items that count as it."""
    facts = body.facts
    named = [block for block in facts.values() if means(name, block.name)]
    natural = [block for block in facts.values() if block.name in GROUND or block.name.endswith("_ore")]
    others = [
        block for block in natural if len(block.drops) == 1 and means(name, block.drops[0]) and block not in named
    ]
    if not named and not others:
        raise TaskFailed("unknown_block", f"Minecraft {body.version} has no block '{name}'; {suggest(name, facts)}")
    if not all(block.breakable and block.drops for block in named):
        raise TaskFailed("no_drop", f"{name} cannot be gathered: it drops nothing")
    items = sorted({item for block in named or others for item in block.drops})
    if not (sources := [block.name for block in named + others if body.allow.digs(block.name)]):
        raise TaskFailed("not_allowed", f"breaking {name} is not allowed on this server; set world.allow.dig")
    return sources, items


def gather(pilot: Pilot, name: str, count: int, had: Mapping[str, int]) -> Errand:
    """Break blocks until the player carries ``count`` more of what they drop than it ``had``."""
    body = pilot.body
    sources, items = _sources(body, name)

    def carried() -> int:
        return sum(body.inventory.get(item, 0) for item in items)

    before, misses = sum(had.get(item, 0) for item in items), 0
    tried: set[Vector] = set()
    while (got := carried() - before) < count:
        progress = f"gathered {got} of {count} {name}"
        if not body.has_room(items):
            raise TaskFailed("inventory_full", f"{progress}; the inventory is full")
        if (target := nearest(pilot, _harvestable(body, sources, progress), tried)) is None:
            if (shore := Goal(*pilot.terrain.landfall)).reached(body.position):
                raise TaskFailed("not_found", f"{progress}; none that is safe to break is in sight")
            yield from pilot.travel(shore)
            continue
        tried.add(target)
        try:
            yield from _harvest(pilot, target, items)
            misses = 0
        except TaskFailed as failure:
            misses += 1
            if failure.reason not in ("unreachable", "protected", "no_drop"):
                raise TaskFailed(failure.reason, f"{progress}; {failure}") from None
            if misses >= (5 * MOST_MISSES if failure.reason == "no_drop" and name.endswith("leaves") else MOST_MISSES):
                raise TaskFailed(failure.reason, f"{progress}; {misses} blocks in a row failed: {failure}") from None
    return f"gathered {got} {name}"


def _harvestable(body: LiveBody, sources: list[str], progress: str) -> list[str]:
    needs = {block: body.facts[block].needs for block in sources}
    if usable := [block for block, tools in needs.items() if not tools or not body.inventory.keys().isdisjoint(tools)]:
        return usable
    raise TaskFailed("no_tool", f"{progress}; {sources[0]} drops nothing without one of {', '.join(needs[sources[0]])}")


def nearest(pilot: Pilot, blocks: list[str], tried: Collection[Vector]) -> Vector | None:
    """The handiest of these blocks that is safe to break: near, not far down, and if possible open to the air."""
    for radius in SEARCH_RADII:
        # A look close by is cheap, and settles it only if nothing further away could be handier.
        least = radius + 1 if radius == SEARCH_RADII[0] else math.inf
        places = pilot.terrain.find(blocks, pilot.body.position, radius)
        if best := _handiest(pilot, places, tried, least):
            return best
    return None


def _handiest(pilot: Pilot, places: NDArray[np.int64], tried: Collection[Vector], least: float) -> Vector | None:
    terrain, best = pilot.terrain, None
    offsets = places - pilot.body.position
    efforts = np.abs(offsets[:, 0]) + np.abs(offsets[:, 2]) + np.where(offsets[:, 1] < 0, -3, 1) * offsets[:, 1]
    for index in np.argsort(efforts.astype(np.int16), kind="stable"):  # which sorts short numbers in linear time
        if (effort := int(efforts[index])) >= least:
            break
        x, y, z = places[index].tolist()
        cost = effort + BURIED * _buried(terrain, (x, y, z))
        if cost < least and (x, y, z) not in tried and not terrain.holds_back((x, y, z)):
            best, least = (x, y, z), cost
    return best


def _buried(terrain: Terrain, place: Vector) -> bool:
    x, y, z = place
    return all(is_solid(terrain.at((x + dx, y + dy, z + dz))) for dx, dy, dz in NEIGHBOURS)


def stance(pilot: Pilot, target: Vector) -> Goal:
    """Where to stand to break a block: on dry ground, with nothing in between."""
    at, (x, y, z) = pilot.terrain.at, target

    def serves(position: Vector) -> bool:
        across, up = abs(x - position[0]) + abs(z - position[2]), y - position[1]
        if across > 1 or at(position) == "water":
            return False
        if 2 <= up <= 4:
            return not any(is_solid(at((x, below, z))) for below in range(position[1] + 1, y))
        return across == 1 and (up in (0, 1) or (up == -1 and not is_solid(at((x, y + 1, z)))))

    return Goal(x, y, z, test=serves, buried=_buried(pilot.terrain, target))


def _harvest(pilot: Pilot, target: Vector, items: Collection[str]) -> Steps:
    body = pilot.body
    yield from pilot.travel(stance(pilot, target), most_nodes=6000)
    offset = body.offset_to(target)
    (block,) = body.names([offset])
    if block.endswith("air"):  # the route went through it
        return
    before = [body.inventory.get(item, 0) for item in items]
    yield from pilot.dig(offset, body.facts[block].needs)
    if not pilot.success:
        raise TaskFailed("protected", f"the server did not let {block} at {list(target)} be broken")
    yield from pilot.wait(0.55)  # a drop cannot be picked up in its first half second
    deadline = time.monotonic() + PICK_UP_SECONDS
    while [body.inventory.get(item, 0) for item in items] == before:
        if time.monotonic() > deadline:
            raise TaskFailed("no_drop", f"nothing could be picked up from {block} at {list(target)}")
        yield from _approach_drop(pilot, target)
        yield from pilot.wait(0.1)


def _approach_drop(pilot: Pilot, source: Vector) -> Steps:
    drops = [
        cell_of(item)
        for item in pilot.terrain.around.items
        if math.dist(item[::2], source[::2]) < 4 and item[1] < source[1] + 2
    ]
    if drops:
        drop = min(drops, key=lambda drop: math.dist(drop, source))
        with suppress(TaskFailed):  # a cancel or a timeout is raised again by the next wait
            yield from pilot.travel(Goal(*drop), most_nodes=150)
