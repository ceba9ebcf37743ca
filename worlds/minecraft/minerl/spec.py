"""A MineRL environment spec for a course, and the mapping between its spaces and Malmo's commands and observations.

This runs in MineRL's Python, which may be as old as 3.8, and imports nothing from cogagent.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from lxml import etree
from minerl.herobraine.env_spec import EnvSpec
from minerl.herobraine.hero import handlers, spaces
from minerl.herobraine.hero.handler import Handler

SLOTS = 365
"""MineRL enlarges the inventory to 360 slots; armour and the off hand follow."""
_WAYS = ("north", "south", "east", "west")
_VERBS = {
    "DiscreteMovementCommands": dict.fromkeys(
        [*(go + way for go in ("move", "jump") for way in _WAYS), "attack", "use"], 1
    ),
    "AbsoluteMovementCommands": {"tp": 3, "setYaw": 1, "setPitch": 1},
    "InventoryCommands": {"swapInventoryItems": 2},
}
"""The commands of each of Malmo's handlers, with how many numbers each takes."""


class _Part(Handler):  # type: ignore[misc]
    """A handler whose XML is an element of the Malmo mission."""

    def __init__(self, element: Any, name: str = "", space: Any = None) -> None:
        self.element, self.space = element, space
        self.name = name or etree.QName(element).localname

    def to_string(self) -> str:
        return str(self.name)

    def xml(self) -> str:
        return str(etree.tostring(self.element, encoding="unicode", with_tail=False))


class _Command(_Part):
    """An action of one Malmo command: 1 and its numbers, or zeros, MineRL's no-op, for no command."""

    def __init__(self, element: Any, verb: str, count: int) -> None:
        limit = np.full(count, 3e7)
        super().__init__(element, verb, spaces.Box(np.r_[0, -limit], np.r_[1, limit], dtype=np.float64))

    def to_hero(self, value: Sequence[float]) -> str:
        # The mod ignores an unknown verb, but an empty line would hold back the commands after it.
        return " ".join([self.name, *(f"{number:.10g}" for number in value[1:])]) if value[0] else "none"


class _Names(spaces.Text):  # type: ignore[misc]
    """An array of block or item names. MineRL's ``Text`` fails to recognise one, and to sample when a step breaks."""

    def contains(self, names: Any) -> bool:
        return bool(names.shape == self.shape and names.dtype.kind == "U")

    __contains__ = contains

    def sample(self, bs: int | None = None) -> Any:
        return np.full(self.shape, "air")


class _Grid(_Part):
    """The blocks around the feet, indexed by y, z and x. They are empty until the game's server has sent them."""

    def __init__(self, element: Any) -> None:
        grid = element[0]
        low, high = grid
        shape = tuple(int(high.get(axis)) - int(low.get(axis)) + 1 for axis in "yzx")
        super().__init__(element, grid.get("name"), _Names(shape))

    def from_hero(self, info: Mapping[str, Any]) -> Any:
        return np.reshape(info[self.name], self.space.shape) if self.name in info else np.full(self.space.shape, "")


class _Slots(_Part):
    """What is in each slot, and which is in hand: −1 until the game's server has said."""

    def __init__(self, element: Any) -> None:
        counts, hand = spaces.Box(0, 64, (SLOTS,), np.int64), spaces.Box(-1, 8, (), np.int64)
        super().__init__(element, "slots", spaces.Dict({"item": _Names((SLOTS,)), "count": counts, "hand": hand}))

    def from_hero(self, info: Mapping[str, Any]) -> dict[str, Any]:
        items, counts = ["air"] * SLOTS, [0] * SLOTS
        for stack in info.get("inventory", ()):
            if stack["inventory"] == "inventory":
                items[stack["index"]], counts[stack["index"]] = stack["type"], stack["quantity"]
        return {
            "item": np.array(items),
            "count": np.array(counts),
            "hand": np.array(info.get("current_item_index", -1)),
        }


class _Ticks(Handler):  # type: ignore[misc]
    """The game's clock. It comes with the position, and so needs no XML."""

    space = spaces.Box(0, 2**62, (), np.int64)

    def to_string(self) -> str:
        return "ticks"

    def xml(self) -> str:
        return ""

    def from_hero(self, info: Mapping[str, Any]) -> Any:
        return np.array(info.get("total_time", 0))


class CourseSpec(EnvSpec):  # type: ignore[misc]
    """The environment of one of cogagent's Malmo missions. Set ``mission`` before a reset to change the course."""

    def __init__(self, mission: str) -> None:
        self.mission = mission
        super().__init__("CogagentCourse-v0")

    def reset(self) -> None:
        self._root = etree.fromstring(self.mission)
        super().reset()

    def create_observables(self) -> list[Any]:
        self._grid = _Grid(self._find("ObservationFromGrid"))
        return [
            handlers.POVObservation((int(self._find("Width").text), int(self._find("Height").text))),
            handlers.ObservationFromCurrentLocation(),
            handlers.ObservationFromLifeStats(),
            _Ticks(),
            _Slots(self._find("ObservationFromFullInventory")),
            self._grid,
        ]

    def create_actionables(self) -> list[Any]:
        return [_Command(self._find(tag), *verb) for tag, verbs in _VERBS.items() for verb in verbs.items()]

    def create_agent_start(self) -> list[Any]:
        stacks = {int(stack.get("slot")): dict(stack.attrib) for stack in self._find("Inventory")}
        return [handlers.AgentStartPlacement(**self._find("Placement").attrib), handlers.InventoryAgentStart(stacks)]

    def create_server_initial_conditions(self) -> list[Any]:
        return [_Part(element) for element in self._find("ServerInitialConditions")]

    def create_server_world_generators(self) -> list[Any]:
        return [_Part(self._find("FlatWorldGenerator"))]

    def create_server_decorators(self) -> list[Any]:
        return [_Part(self._find("DrawingDecorator"))]

    def create_server_quit_producers(self) -> list[Any]:
        return [handlers.ServerQuitWhenAnyAgentFinishes()]

    def create_rewardables(self) -> list[Any]:
        """None: the maze works out its reward from position and health."""
        return []

    create_agent_handlers = create_monitors = create_rewardables

    def is_from_folder(self, folder: str) -> bool:
        return False

    def determine_success_from_rewards(self, rewards: list[float]) -> bool:
        return False

    def get_docstring(self) -> str:
        return "Reach the gold block at the end of an obstacle course."

    def actions(self, commands: Sequence[str]) -> Iterator[dict[str, Any]]:
        """Malmo commands as one action or more. MineRL sends an action's parts in the spec's order, each once."""
        order = [handler.to_string() for handler in self.actionables]
        action: dict[str, Any] = {}
        for verb, *numbers in map(str.split, commands):
            if any(order.index(earlier) >= order.index(verb) for earlier in action):
                yield action
                action = {}
            action[verb] = np.array([1, *numbers], dtype=np.float64)
        yield action

    def report(self, observation: Mapping[str, Any]) -> dict[str, Any]:
        """An observation under Malmo's keys, or nothing while MineRL is filling in defaults."""
        place, slots, grid = observation["location_stats"], observation["slots"], observation[self._grid.name]
        if slots["hand"] < 0 or not grid.flat[0]:
            return {}
        stacks = (
            (slot, slots["item"][slot], int(slots["count"][slot])) for slot in np.flatnonzero(slots["count"]).tolist()
        )
        return {
            **{f"{axis.upper()}Pos": float(place[f"{axis}pos"]) for axis in "xyz"},
            "Life": float(observation["life_stats"]["life"]),
            "TotalTime": int(observation["ticks"]),
            "currentItemIndex": int(slots["hand"]),
            "inventory": [{"index": slot, "type": item, "quantity": count} for slot, item, count in stacks],
            self._grid.name: grid.ravel().tolist(),
        }

    def _find(self, tag: str) -> Any:
        return self._root.find(f".//{{*}}{tag}")
