"""The route planner's map: the loaded blocks, each under a name that tells the embedded game how to treat it."""

from collections.abc import Collection
from itertools import product

import numpy as np
from numpy.typing import NDArray

from cogagent.skills.blocks import LETTERS, MATERIALS
from cogagent.skills.body import Vector
from cogagent.worlds.minecraft.live.body import THIN, BlockFacts, LiveBody, Survey
from cogagent.worlds.minecraft.live.login import Allow

FIXED = "bedrock"
"""May be stood on, and not broken."""
SHUNNED = "barrier"
"""May be neither."""
UNLOADED = "structure_block"
HARMFUL = "lava"

GROUND = frozenset(
    """dirt grass_block coarse_dirt podzol mycelium rooted_dirt mud sand red_sand gravel clay snow_block stone granite
    diorite andesite deepslate tuff calcite sandstone red_sandstone netherrack end_stone moss_block""".split()  # noqa: SIM905
)
"""What a route may go through when all digging is allowed. The rest may be part of something that a person built."""

_LOOSE = ("sand", "red_sand", "gravel")
_SHUNNED = ("cactus", "magma_block", "campfire", "farmland", "turtle_egg", "pointed_dripstone", "big_dripleaf")
_HARMFUL = (
    "cobweb",
    "powder_snow",
    "sweet_berry_bush",
    "wither_rose",
    "tripwire",
    "portal",
    "gateway",
    "pressure_plate",
)
_ABOVE_AND_BESIDE = ((0, 1, 0), (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1))
HIGHEST = 32
"""Blocks are looked for up to about this far above and below."""
_NOTHING = [UNLOADED] * 4096


class Terrain:
    """Fetches sections of 16 × 16 × 16 blocks as they are needed. ``allow`` is what routes over it may change."""

    def __init__(self, body: LiveBody, allow: Allow) -> None:
        self.body, self.allow = body, allow
        self._stand_ins = np.full(max(facts.id for facts in body.facts.values()) + 1, SHUNNED, object)
        for facts in body.facts.values():
            self._stand_ins[facts.id] = self._stand_in(facts)
        self._water = self._stand_ins == "water"
        self.around = Survey()
        self.landfall = body.position
        """Where the player last stood on dry ground."""
        self._ids: dict[Vector, NDArray[np.uint16] | None] = {}
        self._names: dict[Vector, list[str]] = {}

    def _stand_in(self, facts: BlockFacts) -> str:
        name, allowed = facts.name, self.allow.dig
        if LETTERS.get(name) == "L" or name.endswith(_HARMFUL):
            return HARMFUL
        if LETTERS.get(name) == "W":
            return "water"
        if facts.height < THIN:
            return "air"
        if facts.height > 1 or name.endswith(_SHUNNED):
            return SHUNNED
        natural = name in GROUND or name.endswith("_leaves")
        if not (self.allow.digs(name) and facts.breakable and (natural or allowed is not True)):
            return FIXED
        return name if name in MATERIALS else "stone"

    def at(self, place: Vector) -> str:
        """The stand-in for the block at a place."""
        x, y, z = place
        key = (x >> 4, y >> 4, z >> 4)
        if (names := self._names.get(key)) is None:
            ids = self._section(key)
            names = self._names[key] = _NOTHING if ids is None else self._stand_ins[ids.ravel()].tolist()
        return names[(x & 15) << 8 | (y & 15) << 4 | z & 15]

    def _section(self, key: Vector) -> NDArray[np.uint16] | None:
        if key not in self._ids:
            self._ids[key] = self.body.section(key)
        return self._ids[key]

    def survey(self) -> None:
        """Bring the map, the body and ``around`` up to date."""
        self.around = self.body.survey()
        for (x, y, z), block in self.around.blocks.items():
            key = (x >> 4, y >> 4, z >> 4)
            if (ids := self._ids.get(key)) is not None:
                ids[x & 15, y & 15, z & 15] = block
                if key in self._names:
                    self._names[key][(x & 15) << 8 | (y & 15) << 4 | z & 15] = self._stand_ins[block]
        stale = self.around.columns
        for key in [key for key in self._ids if key[::2] in stale] if stale else ():
            del self._ids[key]
            self._names.pop(key, None)
        if self.at(self.body.position) != "water":
            self.landfall = self.body.position

    def holds_back(self, place: Vector) -> bool:
        """Whether breaking this block would let in a liquid, or bring down sand or gravel."""
        x, y, z = place
        above, *beside = (self.at((x + dx, y + dy, z + dz)) for dx, dy, dz in _ABOVE_AND_BESIDE)
        if not {"water", HARMFUL, UNLOADED}.isdisjoint([above, *beside]):
            return True
        ids = self._section((x >> 4, y + 1 >> 4, z >> 4))
        loose = [self.body.facts[name].id for name in _LOOSE if name in self.body.facts]
        return ids is not None and ids[x & 15, y + 1 & 15, z & 15] in loose

    def find(self, blocks: Collection[str], around: Vector, radius: int) -> NDArray[np.int64]:
        """The places of these blocks, one a row, in the sections within ``radius`` blocks, if not under water."""
        wanted = np.zeros(len(self._stand_ins), bool)
        wanted[[self.body.facts[name].id for name in blocks]] = True
        reaches = (radius, min(radius, HIGHEST), radius)
        xs, ys, zs = (range(axis - by >> 4, (axis + by >> 4) + 1) for axis, by in zip(around, reaches, strict=True))
        found = [np.empty((0, 3), np.int64)]
        for x, z in product(xs, zs):
            if stack := [ids for y in ys if (ids := self._section((x, y, z))) is not None]:
                column = np.concatenate(stack, axis=1)
                flooded = np.logical_or.accumulate(self._water[column][:, ::-1], axis=1)[:, ::-1]
                found.append(np.argwhere(wanted[column] & ~flooded) + np.array((x, ys[0], z)) * 16)
        return np.concatenate(found)
