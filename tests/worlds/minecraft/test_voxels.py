import pytest

from cogagent.worlds.minecraft.voxels import VoxelBody

AHEAD = (0, 0, 1)


def on_a_ledge(drop, filling="air", **items):
    """Ahead is a pit of this depth, with this in it."""
    blocks = {(0, y, z): "stone" for y in range(-30, 0) for z in (0, 1, 2)}
    return VoxelBody(blocks | {(0, -1 - depth, 1): filling for depth in range(drop)}, (0, 0, 0), items)


@pytest.mark.parametrize(
    ("drop", "filling", "health"), [(3, "air", 20), (4, "air", 19), (23, "air", 0), (23, "water", 20)]
)
def test_a_fall_hurts_beyond_three_blocks_unless_into_water(drop, filling, health):
    body = on_a_ledge(drop, filling)
    assert body.move(0, 1)
    assert (body.position, body.health) == ((0, -drop, 1), health)


def test_the_void_kills_and_the_dead_do_nothing():
    body = on_a_ledge(0)
    assert body.move(1, 0)
    assert (body.health, body.move(1, 0)) == (0, False)


def test_lava_burns_on_after_the_player_is_out():
    body = on_a_ledge(1, "lava")
    body.move(0, 1)
    assert body.touched_lava and body.health < 12
    assert body.jump(0, 1)
    health = body.health
    body.dig((0, -1, -2))
    assert body.health == pytest.approx(health - 7.5)


def test_under_water_digging_is_slow_and_breath_runs_out():
    body = on_a_ledge(2, "water", iron_pickaxe=1)
    body.move(0, 1)
    body.equip("iron_pickaxe")
    before = body.time
    body.dig(AHEAD)
    assert (body.time - before, body.health) == (pytest.approx(1.9), 20)
    body.equip(None)
    body.dig((0, 1, 1))
    assert body.health == 0


@pytest.mark.parametrize(("tool", "uses"), [("wooden_pickaxe", 59), ("shears", 238), ("golden_sword", 16)])
def test_a_tool_wears_out(tool, uses):
    body = on_a_ledge(0, **{tool: 1})
    body.equip(tool)
    for _ in range(uses):
        assert body.held == tool
        body.blocks[AHEAD] = "stone"
        body.dig(AHEAD)
    assert (body.held, body.inventory, body.equip(tool)) == (None, {}, False)


def test_placing_needs_a_block_room_and_support():
    body = on_a_ledge(0, dirt=1, iron_axe=1)
    assert body.equip("iron_axe") and not body.place(AHEAD)
    assert body.equip("dirt")
    assert not any(map(body.place, [(0, 0, 0), (0, -1, 1), (0, 1, 1), (0, -30, 3)]))
    assert body.place(AHEAD)
    assert (body.sense((AHEAD,)), body.inventory) == (["dirt"], {"iron_axe": 1})
