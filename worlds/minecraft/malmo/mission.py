"""A course as Malmo mission XML."""

from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, indent, tostring

from cogagent.errors import InputError
from cogagent.skills.blocks import durability
from cogagent.skills.body import Vector
from cogagent.worlds.minecraft.course import Box, Course
from cogagent.worlds.minecraft.malmo.names import old_name

NAMESPACE = "http://ProjectMalmo.microsoft.com"
LIFT = 10
"""How far above its own coordinates a course is drawn, which keeps the flat world's bedrock out of view."""
GRID = "around"
GRID_LOW, GRID_HIGH = (-4, -4, -4), (4, 5, 4)
"""The corners of the block grid that each observation holds, from the feet."""
MARKER, MARKER_SLOTS = "feather", (34, 35)
"""The item that the body moves between the last two slots, to learn when the game has caught up."""
STACK = 64
PITCH = 15
"""The player's gaze at rest, in degrees below the horizon."""


def mission_xml(course: Course, inventory: Mapping[str, int] | None = None) -> str:
    """A mission that draws a course in a new flat world, and starts the player on it with the course's inventory."""
    mission = _node(
        "Mission",
        _node("About", _node("Summary", text="cogagent course")),
        _node("ServerSection", _conditions(), _server_handlers(course)),
        _node(
            "AgentSection",
            _node("Name", text="cogagent"),
            _agent_start(course.start, course.inventory if inventory is None else inventory),
            _agent_handlers(),
            mode="Survival",
        ),
        xmlns=NAMESPACE,
    )
    indent(mission)
    return tostring(mission, encoding="unicode")


def _node(tag: str, *children: Element, text: str | None = None, **attributes: object) -> Element:
    node = Element(tag, {name: str(value) for name, value in attributes.items()})
    node.text = text
    node.extend(children)
    return node


def _conditions() -> Element:
    return _node(
        "ServerInitialConditions",
        _node("Time", _node("StartTime", text="6000"), _node("AllowPassageOfTime", text="false")),
        _node("Weather", text="clear"),
        _node("AllowSpawning", text="false"),
    )


def _server_handlers(course: Course) -> Element:
    return _node(
        "ServerHandlers",
        _node("FlatWorldGenerator", generatorString="3;7;1;", forceReset="true"),
        _node("DrawingDecorator", *map(_cuboid, course.boxes)),
        _node("ServerQuitWhenAnyAgentFinishes"),
    )


def _cuboid(box: Box) -> Element:
    (x1, y1, z1), (x2, y2, z2), block = box
    return _node("DrawCuboid", x1=x1, y1=y1 + LIFT, z1=z1, x2=x2, y2=y2 + LIFT, z2=z2, type=old_name(block))


def _agent_start(start: Vector, inventory: Mapping[str, int]) -> Element:
    slots = dict(enumerate(_stacks(inventory)))
    if len(slots) > MARKER_SLOTS[0]:
        raise InputError(f"the inventory takes {len(slots)} slots, and a Malmo mission has {MARKER_SLOTS[0]}")
    slots[MARKER_SLOTS[0]] = (MARKER, 1)
    items = [_node("InventoryObject", slot=slot, type=item, quantity=count) for slot, (item, count) in slots.items()]
    x, y, z = start
    # Discrete moves work only from the centre of a block.
    placement = _node("Placement", x=x + 0.5, y=y + LIFT, z=z + 0.5, yaw=0, pitch=PITCH)
    return _node("AgentStart", placement, _node("Inventory", *items))


def _stacks(inventory: Mapping[str, int]) -> Iterator[tuple[str, int]]:
    for item, count in inventory.items():
        size = 1 if durability(item) else STACK
        for left in range(count, 0, -size):
            yield old_name(item), min(size, left)


def _agent_handlers() -> Element:
    corners = (_node(tag, x=x, y=y, z=z) for tag, (x, y, z) in (("min", GRID_LOW), ("max", GRID_HIGH)))
    return _node(
        "AgentHandlers",
        _node("ObservationFromFullStats"),
        _node("ObservationFromFullInventory", flat="false"),
        _node("ObservationFromGrid", _node("Grid", *corners, name=GRID)),
        # malmoenv needs a video frame for each step, though the agent never looks at it.
        _node("VideoProducer", _node("Width", text="320"), _node("Height", text="240"), want_depth="false"),
        _node("AbsoluteMovementCommands"),
        _node("DiscreteMovementCommands", autoFall="true"),
        _node("InventoryCommands"),
    )
