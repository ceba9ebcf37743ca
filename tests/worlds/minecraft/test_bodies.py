"""The contract of ``Body``, over every body."""

from contextlib import closing, contextmanager

import pytest

from cogagent.skills.minecraft import BRIDGE, MINE, STAIRS, STEP_AROUND, STEP_TO, Player
from cogagent.skills.view import HEADINGS
from cogagent.worlds.minecraft.course import Box, Course
from cogagent.worlds.minecraft.live import Stage
from cogagent.worlds.minecraft.malmo import MalmoBody, MalmoLink, MalmoStandIn, mission_xml
from cogagent.worlds.minecraft.minerl import MineRLLink, MineRLStandIn
from cogagent.worlds.minecraft.voxels import VoxelBody

START = (5, 8, 5)
ITEMS = {"cobblestone": 2, "iron_pickaxe": 1}
AHEAD, ABOVE_AHEAD, BELOW_AHEAD = (0, 0, 1), (0, 1, 1), (0, -1, 1)


@contextmanager
def embedded(request):
    yield lambda course: VoxelBody(course.blocks(), course.start, ITEMS)


@contextmanager
def malmo(request):
    with MalmoStandIn() as server, closing(MalmoLink(*server.address)) as link:
        yield lambda course: MalmoBody(link, mission_xml(course, ITEMS))


@contextmanager
def minerl(request):
    request.getfixturevalue("minerl_python")
    with MineRLStandIn() as server, closing(MineRLLink(server.address[1])) as link:
        yield lambda course: MalmoBody(link, mission_xml(course, ITEMS))


@contextmanager
def mineflayer(request):
    with closing(Stage()) as stage:
        yield lambda course: stage.stand(course, ITEMS)


@pytest.fixture(scope="module", params=[embedded, malmo, minerl, mineflayer])
def stand(request):
    """``stand(blocks)`` is a body on a stone floor, with these blocks at these offsets from its feet."""

    def among(blocks):
        boxes = [Box((0, 0, 0), (10, 7, 10), "stone"), Box((0, 8, 0), (10, 13, 10), "air")]
        for offset, block in blocks.items():
            place = tuple(map(sum, zip(START, offset, strict=True)))
            boxes.append(Box(place, place, block))
        return Tracked(enter(Course(11, (), tuple(boxes), START, START)))

    with request.param(request) as enter:
        yield among


class Tracked:
    """A body that knows how far it has come. A game may build the course anywhere."""

    def __init__(self, body):
        self.body, self.start = body, body.position

    def __getattr__(self, name):
        return getattr(self.body, name)

    @property
    def moved(self):
        return tuple(here - there for here, there in zip(self.body.position, self.start, strict=True))

    def block(self, offset):
        return self.body.sense((offset,))[0]


def test_a_new_body_is_unhurt_and_carries_its_items(stand):
    body = stand({})
    assert (body.health, body.touched_lava, dict(body.inventory)) == (20, False, ITEMS)


def test_sense_names_blocks_along_the_games_axes(stand):
    blocks = {
        (1, 0, 0): "oak_planks",
        (-2, 1, 0): "glass",
        (0, 0, 2): "grass_block",
        (0, 2, -1): "gold_block",
        (2, -1, 1): "water",
        (-2, -1, -2): "lava",
    }
    assert list(stand(blocks).sense((*blocks, (0, 0, 0), (0, -1, 0)))) == [*blocks.values(), "air", "stone"]


def test_a_move_goes_one_block_and_takes_time(stand):
    body = stand({(0, 0, 2): "glass"})
    began = body.time
    assert body.move(0, 1)
    assert (body.moved, body.block(AHEAD)) == ((0, 0, 1), "glass")
    assert body.time > began
    for dx, dz, moved in [(1, 0, (1, 0, 1)), (0, -1, (1, 0, 0)), (-1, 0, (0, 0, 0))]:
        assert body.move(dx, dz)
        assert body.moved == moved


def test_moves_that_the_game_forbids_change_nothing(stand):
    body = stand({AHEAD: "stone", (1, 1, 0): "stone"})
    assert [body.move(*step) for step in [(0, 1), (1, 0), (-1, -1), (0, -2), (0, 0)]] == [False] * 5
    assert body.moved == (0, 0, 0)


def test_a_move_ends_on_the_ground(stand):
    body = stand({BELOW_AHEAD: "air", (0, -2, 1): "air"})
    assert body.move(0, 1)
    assert (body.moved, body.health) == ((0, -2, 1), 20)


def test_a_player_sinks_in_water_and_jumps_out(stand):
    body = stand({BELOW_AHEAD: "water"})
    assert body.move(0, 1)
    assert (body.moved, body.block((0, 0, 0)), body.touched_lava) == ((0, -1, 1), "water", False)
    assert body.jump(0, 1)
    assert body.moved == (0, 0, 2)


def test_lava_is_noticed(stand):
    body = stand({BELOW_AHEAD: "lava"})
    assert body.move(0, 1)
    assert body.touched_lava


def test_a_jump_goes_onto_one_block(stand):
    body = stand({(-1, 0, 0): "stone"})
    assert body.jump(-1, 0)
    assert body.moved == (-1, 1, 0)


def test_a_jump_needs_a_step_and_room(stand):
    body = stand({AHEAD: "stone", ABOVE_AHEAD: "stone", (1, 0, 0): "stone", (1, 2, 0): "stone"})
    assert [body.jump(*step) for step in [(0, 1), (1, 0), (-1, 0)]] == [False] * 3
    assert body.moved == (0, 0, 0)
    assert not stand({AHEAD: "stone", (0, 2, 0): "stone"}).jump(0, 1)


def test_only_what_is_carried_can_be_held(stand):
    body = stand({})
    assert [body.equip(item) for item in ("iron_pickaxe", None, "dirt", "cobblestone")] == [True, True, False, True]


def test_placing_uses_up_the_held_blocks(stand):
    body = stand({})
    assert body.equip("cobblestone")
    assert body.place(AHEAD)
    assert (body.block(AHEAD), body.inventory["cobblestone"]) == ("cobblestone", 1)
    assert body.place((1, 0, 0))
    assert not body.inventory.get("cobblestone")
    assert not body.place((-1, 0, 0))
    assert (body.block((-1, 0, 0)), body.moved) == ("air", (0, 0, 0))


def test_placing_that_the_game_forbids_changes_nothing(stand):
    body = stand({AHEAD: "glass"})
    for held in (None, "iron_pickaxe"):
        assert body.equip(held)
        assert not body.place((1, 0, 0))
    assert body.equip("cobblestone")
    taken, feet, floating, far = AHEAD, (0, 0, 0), (2, 2, 0), (4, 0, 4)
    assert [body.place(offset) for offset in (taken, feet, floating, far)] == [False] * 4
    assert list(body.sense((taken, feet, floating, far))) == ["glass", "air", "air", "air"]
    assert dict(body.inventory) == ITEMS


def test_digging_breaks_one_block_and_takes_time(stand):
    body = stand({AHEAD: "stone", ABOVE_AHEAD: "stone"})
    began = body.time
    assert body.equip("iron_pickaxe")
    assert body.dig(AHEAD)
    assert (list(body.sense((AHEAD, ABOVE_AHEAD))), body.moved) == (["air", "stone"], (0, 0, 0))
    assert body.time > began


def test_digging_underfoot_drops_the_player(stand):
    body = stand({})
    assert body.equip("iron_pickaxe")
    assert body.dig((0, -1, 0))
    assert body.moved == (0, -1, 0)


def test_digging_that_the_game_forbids_changes_nothing(stand):
    blocks = {AHEAD: "air", (1, -1, 0): "water", (4, 0, 4): "stone", (-1, 0, 0): "bedrock"}
    body = stand(blocks)
    assert body.equip("iron_pickaxe")
    assert [body.dig(offset) for offset in blocks] == [False] * 4
    assert list(body.sense(tuple(blocks))) == list(blocks.values())


@pytest.mark.parametrize("heading", HEADINGS)
def test_a_bridge_crosses_lava_with_nothing_but_the_bank_to_build_on(stand, heading):
    dx, dz = heading
    pool = [(x + 2 * dx, y, z + 2 * dz) for x in (-1, 0, 1) for y in (-1, -2) for z in (-1, 0, 1)]
    body = stand(dict.fromkeys(pool, "lava"))
    player = Player(body)
    player.look(heading)
    assert player.perform(BRIDGE)
    assert (body.moved, body.block((0, -1, 0)), body.touched_lava) == ((dx, 0, dz), "cobblestone", False)


@pytest.mark.parametrize(
    ("skill", "walls", "moved"),
    [
        (STEP_TO, [AHEAD], (0, 1, 1)),
        (STEP_AROUND, [AHEAD, ABOVE_AHEAD, (1, 0, 0)], (-1, 0, 0)),
        (STAIRS, [], (0, 1, 1)),
        (MINE, [AHEAD, ABOVE_AHEAD], (0, 0, 1)),
    ],
    ids=["step_to", "step_around", "stairs", "mine"],
)
def test_the_other_subgoals_end_in_the_same_place(stand, skill, walls, moved):
    body = stand(dict.fromkeys(walls, "stone"))
    assert Player(body).perform(skill)
    assert body.moved == moved
