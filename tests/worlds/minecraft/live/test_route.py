"""The route planner, on made-up terrain."""

from collections import deque
from random import Random

import pytest

from cogagent.skills.minecraft import BRIDGE, MINE, STAIRS, STEP_TO
from cogagent.worlds.minecraft.live.route import Goal, Move, Planner
from cogagent.worlds.minecraft.live.terrain import FIXED, SHUNNED, UNLOADED

KIT = {"iron_pickaxe": 1, "dirt": 2}


class Hills:
    """Columns of one kind of block, by their heights, with other blocks on top. Beyond them are walls."""

    def __init__(self, heights, block=FIXED, others=None, beyond=SHUNNED):
        self.heights, self.block, self.others, self.beyond = heights, block, others or {}, beyond

    def at(self, place):
        x, y, z = place
        if (x, z) not in self.heights:
            return self.beyond
        return self.others.get(place) or (self.block if y < self.heights[x, z] else "air")

    def holds_back(self, place):
        return self.at((place[0], place[1] + 1, place[2])) == "water"


def lane(heights, **options):
    return Hills({(0, z): height for z, height in enumerate(heights)}, **options)


def search(hills, goal, items=KIT, builds=True, barred=()):
    planner = Planner(hills, items, builds, barred)
    return planner.search(planner.start((0, hills.heights[0, 0], 0)), goal)


def along(hills, **options):
    """The subgoals that lead to the end of a lane, or None."""
    route, end = search(hills, Goal(0, None, len(hills.heights) - 1), **options)
    return [node.move.subgoal for node in route] if end == "goal" else None


def test_a_drop_of_three_is_taken_and_one_of_four_is_not():
    assert along(lane([9, 6, 6]), builds=False) == [STEP_TO, STEP_TO]
    assert along(lane([9, 5, 5]), builds=False) is None


def test_water_breaks_a_fall_and_is_crossed_at_its_surface():
    water = {(0, y, z): "water" for y in (2, 3, 4) for z in (1, 2)}
    route, _ = search(lane([12, 2, 2, 5], others=water), Goal(0, None, 3), builds=False)
    assert [node.position for node in route] == [(0, 4, 1), (0, 4, 2), (0, 5, 3)]


def test_lava_is_bridged_while_the_blocks_last():
    def pool(length):
        return lane([5, *[4] * length, 5], others={(0, 4, z + 1): "lava" for z in range(length)})

    assert along(pool(2)) == [BRIDGE, BRIDGE, STEP_TO]
    assert along(pool(3)) is None
    assert along(pool(2), builds=False) is None


def test_a_wall_is_climbed_or_mined_as_allowed():
    assert along(lane([5, 5, 7, 7])) == [STAIRS, STEP_TO, STEP_TO]
    assert along(lane([5, 5, 20, 5], block="stone"), builds=False) == [STEP_TO, MINE, STEP_TO]
    assert along(lane([5, 5, 20, 5])) is None


def test_a_wall_that_holds_water_back_is_left_alone():
    assert along(lane([5, 7, 5], block="stone", others={(0, 7, 1): "water"}), builds=False) is None


def test_a_cliff_is_dug_into_steps_both_ways():
    for heights, y in (([5, *[12] * 8], 12), ([12] * 9, 6)):
        route, end = search(lane(heights, block="stone"), Goal(0, y, 8), builds=False)
        assert end == "goal"
        assert any(node.move.clear for node in route)


def test_a_barred_move_is_not_planned_again():
    assert along(lane([5, 5]), barred={((0, 5, 0), Move((0, 1), STEP_TO))}, builds=False) is None


def test_a_route_stops_short_of_unloaded_terrain():
    hills = Hills({(x, z): 5 for x in range(-9, 10) for z in range(-9, 21)}, beyond=UNLOADED)
    route, end = search(hills, Goal(0, None, 500))
    assert (end, route[-1].position) == ("edge", (0, 5, 18))


@pytest.mark.parametrize("seed", range(30))
def test_a_way_through_cliffs_and_dead_ends_is_found_whenever_there_is_one(seed):
    rng = Random(seed)
    heights = {(x, z): rng.choice([5, 5, 5, 6, 6, 7, 10]) for x in range(12) for z in range(12)}

    def walkable(here, there):
        return -3 <= heights[there] - heights[here] <= 1

    reached, queue = {(0, 0)}, deque([(0, 0)])
    while queue:
        x, z = here = queue.popleft()
        for there in ((x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)):
            if there in heights and there not in reached and walkable(here, there):
                reached.add(there)
                queue.append(there)
    route, end = search(Hills(heights), Goal(11, None, 11), builds=False)
    assert (end == "goal") == ((11, 11) in reached)
    columns = [(0, 0), *(node.position[::2] for node in route)]
    assert all(map(walkable, columns, columns[1:]))
