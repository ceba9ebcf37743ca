"""What a player knows of Minecraft's blocks and tools: what is solid, and how long it takes to break."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from cogagent.files.yaml_file import read_yaml

TICK = 0.05
"""Seconds in one game tick."""

_RULES = read_yaml(Path(__file__).with_name("blocks.yaml")).data
TIERS: Mapping[str, Mapping[str, int]] = _RULES["tiers"]
_SHEARS = {"level": 0, "speed": 1, "uses": 238}
_TOOL_KINDS = ("hoe", "axe", "pickaxe", "shovel", "sword")


class Material(NamedTuple):
    """How a block breaks; blocks.yaml explains the fields."""

    hardness: float
    faster: Mapping[str, float | str]
    needs: Mapping[str, str] | None


def _names(patterns: str) -> list[str]:
    names = patterns.split()
    for key, values in _RULES["sets"].items():
        slot = f"{{{key}}}"
        names = [name.replace(slot, value) for name in names for value in (values.split() if slot in name else [""])]
    return names


_INSTANT: Any = {"faster": {}, "hardness": {0: _RULES["instant"]}}
MATERIALS: Mapping[str, Material] = {
    name: Material(hardness, family["faster"], family.get("needs"))
    for family in [*_RULES["families"], _INSTANT]
    for hardness, patterns in family["hardness"].items()
    for name in _names(patterns)
}
"""Every block that can be broken."""

LETTERS: Mapping[str, str] = dict.fromkeys(_names(_RULES["passable"]), "A") | {
    **dict.fromkeys(("water", "bubble_column", "kelp", "kelp_plant", "seagrass", "tall_seagrass"), "W"),
    **dict.fromkeys(("lava", "fire", "soul_fire"), "L"),
}
"""The priming paper's letter for each block that is not solid (S): air, water or lava."""


def is_solid(block: str) -> bool:
    """Whether a block stops a player. One that is unknown does."""
    return block not in LETTERS


def tool_item(kind: str, tier: str = "iron") -> str:
    """The item name of a kind of tool, such as ``iron_axe``. Shears have no tiers."""
    return kind if kind == "shears" else f"{tier}_{kind}"


def _tool(item: str | None) -> tuple[str, Mapping[str, int]] | None:
    if item == "shears":
        return item, _SHEARS
    tier, _, kind = (item or "").partition("_")
    return (kind, TIERS[tier]) if tier in TIERS and kind in _TOOL_KINDS else None


@cache
def durability(item: str | None) -> int | None:
    """How many blocks a new tool breaks before it is gone, or None for what is no tool. A sword wears by two."""
    if (tool := _tool(item)) is None:
        return None
    kind, tier = tool
    return math.ceil(tier["uses"] / 2) if kind == "sword" else tier["uses"]


@cache
def dig_seconds(block: str, item: str | None = None, submerged: bool = False) -> float:
    """The break time: ``ceil(hardness × (30 if harvestable else 100) / speed)`` ticks, or infinity."""
    if (material := MATERIALS.get(block)) is None:
        return math.inf
    if material.hardness == 0:
        return 0.0
    kind, tier = _tool(item) or ("hand", {})
    factor = material.faster.get(kind, 1.0)
    speed = (tier["speed"] if isinstance(factor, str) else factor) / (5 if submerged else 1)
    needs = material.needs
    harvests = needs is None or (kind in needs and tier["level"] >= TIERS[needs[kind]]["level"])
    # The game adds up progress a tick at a time, and this order of division rounds as it does.
    progress = speed / material.hardness / (30 if harvests else 100)
    return 0.0 if progress >= 1 else round(math.ceil(1 / progress) * TICK, 2)


def fastest_tool(block: str, carried: Iterable[str]) -> str | None:
    """The carried item that breaks a block soonest, or None if none beats the hand."""
    return min([None, *carried], key=lambda item: dig_seconds(block, item))
