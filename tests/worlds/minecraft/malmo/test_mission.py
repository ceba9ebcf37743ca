from xml.etree.ElementTree import fromstring

import pytest
from lxml import etree

from cogagent.errors import InputError
from cogagent.skills.blocks import MATERIALS
from cogagent.worlds.minecraft.course import Box, Course, make_course
from cogagent.worlds.minecraft.malmo import mission_xml
from cogagent.worlds.minecraft.malmo.mission import LIFT
from cogagent.worlds.minecraft.malmo.names import OLD_NAMES, new_name


@pytest.fixture(scope="module")
def schema(data):
    return etree.XMLSchema(file=str(data / "malmo" / "Mission.xsd"))


@pytest.mark.parametrize(("seed", "sections", "width"), [(0, 20, 5), (1, 1, 3), (2, 500, 31)])
def test_missions_validate_against_malmos_schema(schema, seed, sections, width):
    schema.assertValid(etree.fromstring(mission_xml(make_course(seed, sections, width))))


def test_the_schema_refuses_a_modern_block_name(schema):
    assert not schema.validate(etree.fromstring(mission_xml(make_course(0)).replace('"glass"', '"oak_planks"')))


def test_every_name_is_one_of_malmos_and_translates_back(schema):
    blocks = [name for name in OLD_NAMES if name in MATERIALS]
    course = Course(3, (), tuple(Box((0, 0, 0), (0, 0, 0), block) for block in blocks), (0, 1, 0), (0, 1, 0))
    for name in OLD_NAMES.keys() - {"air"}:
        schema.assertValid(etree.fromstring(mission_xml(course, {name: 1})))
        assert new_name(OLD_NAMES[name]) == name
    assert [new_name(name) for name in ("flowing_lava", "flowing_water")] == ["lava", "water"]


def test_the_player_starts_at_a_blocks_centre_with_full_stacks_and_single_tools():
    course = make_course(3)
    mission = fromstring(mission_xml(course, {"dirt": 130, "iron_axe": 2}))
    place = mission.find(".//{*}Placement")
    assert [float(place.get(axis)) for axis in "xyz"] == [course.start[0] + 0.5, course.start[1] + LIFT, 0.5]
    stacks = [(stack.get("type"), int(stack.get("quantity"))) for stack in mission.find(".//{*}Inventory")]
    assert stacks == [("dirt", 64), ("dirt", 64), ("dirt", 2), ("iron_axe", 1), ("iron_axe", 1), ("feather", 1)]


def test_what_malmo_cannot_hold_is_refused():
    with pytest.raises(InputError, match="cannot hold 'netherite_pickaxe'"):
        mission_xml(make_course(0), {"netherite_pickaxe": 1})
    with pytest.raises(InputError, match="takes 35 slots"):
        mission_xml(make_course(0), {"dirt": 34 * 64 + 1})
