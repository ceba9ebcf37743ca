"""Between our Minecraft 1.16.5 names and those of Malmo's Minecraft 1.11.2."""

from cogagent.errors import InputError, suggest
from cogagent.skills.blocks import tool_item

_KEPT = """
    air water lava stone cobblestone mossy_cobblestone dirt sand gravel clay glass glowstone sandstone obsidian
    netherrack end_stone bedrock coal_ore iron_ore gold_ore diamond_ore emerald_ore coal_block iron_block gold_block
    diamond_block emerald_block shears feather
"""
_TOOLS = [
    tool_item(kind, tier)
    for kind in ("axe", "hoe", "pickaxe", "shovel", "sword")
    for tier in ("wooden", "golden", "stone", "iron", "diamond")
]
OLD_NAMES = {name: name for name in [*_KEPT.split(), *_TOOLS]} | {
    "bricks": "brick_block",
    "grass_block": "grass",
    "oak_log": "log",
    "oak_planks": "planks",
    "snow_block": "snow",
    "stone_bricks": "stonebrick",
    "white_wool": "wool",
}
"""What a mission may hold. Malmo's grid does not report variants, so there is one block for each old name."""

_NEW_NAMES = {old: new for new, old in OLD_NAMES.items()} | {"flowing_water": "water", "flowing_lava": "lava"}


def old_name(name: str) -> str:
    """What Malmo calls a block or item."""
    if name not in OLD_NAMES:
        raise InputError(f"a Malmo mission cannot hold '{name}'; {suggest(name, OLD_NAMES)}")
    return OLD_NAMES[name]


def new_name(name: str) -> str:
    """What we call a block or item that Malmo reported."""
    return _NEW_NAMES.get(name, name)
