"""The priming paper's five subgoals, and ``dig``, written once against ``Body``."""

from collections.abc import Callable, Iterable

from cogagent.skills.blocks import fastest_tool
from cogagent.skills.body import Body, Vector
from cogagent.skills.skill import Skill, Verb
from cogagent.skills.view import OFFSETS, Heading, view_of

STEP_TO = Skill("step_to")
STEP_AROUND = Skill("step_around")
BRIDGE = Skill("bridge")
STAIRS = Skill("stairs")
MINE = Skill("mine")
SUBGOALS = (STEP_TO, STEP_AROUND, BRIDGE, STAIRS, MINE)

BUILDING_BLOCKS = ("cobblestone", "dirt", "stone", "netherrack", "andesite", "diorite", "granite", "oak_planks")
"""What the player builds with, in order of preference."""

_SENSED = {heading: tuple(offsets.values()) for heading, offsets in OFFSETS.items()}


class Player:
    """A body with a heading and a view, which carries out skills. Call ``look`` before choosing each one.

    ``choose_tool(block, carried)`` says what ``mine`` digs with. ``verbs`` may be added to.
    """

    def __init__(self, body: Body, choose_tool: Callable[[str, Iterable[str]], str | None] = fastest_tool) -> None:
        self.body = body
        self.choose_tool = choose_tool
        self.verbs = dict(VERBS)
        self.look((0, 1))

    def look(self, heading: Heading) -> None:
        """Take a heading, and sense the 24 blocks around."""
        self.heading = heading
        self.offsets = OFFSETS[heading]
        self.view = view_of(self.body.sense(_SENSED[heading]))

    def possible(self, skills: Iterable[Skill] = SUBGOALS) -> tuple[Skill, ...]:
        """The skills whose preconditions hold."""
        return tuple([skill for skill in skills if self.verbs[skill.verb].precondition(self, *skill.args)])

    def perform(self, skill: Skill) -> bool:
        """Carry out a skill, if it is possible."""
        verb = self.verbs.get(skill.verb)
        return verb is not None and verb.precondition(self, *skill.args) and verb.procedure(self, *skill.args)

    def block_at(self, position: str) -> str:
        """The name of the block at a relative position."""
        return self.body.sense((self.offsets[position],))[0]

    def building_block(self) -> str | None:
        """What the player would build with now."""
        inventory = self.body.inventory
        for block in BUILDING_BLOCKS:
            if inventory.get(block):
                return block
        return None

    def build(self, position: str) -> bool:
        """Place a building block."""
        return self.body.equip(self.building_block()) and self.body.place(self.offsets[position])

    def dig(self, offset: Vector, tool: str | None) -> bool:
        """Break a block with a tool, or by hand."""
        return self.body.equip(tool) and self.body.dig(offset)


def heading_to(position: Vector, target: Vector) -> Heading:
    """The heading that goes along z to the target's row, and then along x."""
    if position[2] != target[2]:
        return 0, 1 if target[2] > position[2] else -1
    return 1 if target[0] > position[0] else -1, 0


def _can_step(player: Player) -> bool:
    return player.view.open("f1", "f1u1") or player.view.open("f1u1", "f1u2", "u2")


def _step_to(player: Player) -> bool:
    """Go one block forward, whatever is underfoot there, with a jump if it is one block up."""
    go = player.body.jump if "f1" in player.view.solid else player.body.move
    return go(*player.heading)


def _can_step_around(player: Player) -> bool:
    return player.view.open("l1", "l1u1") or player.view.open("r1", "r1u1")


def _step_around(player: Player) -> bool:
    """Go one block sideways: to a side with a way forward if there is one, else to any open side. Left wins a tie."""
    view = player.view
    side = max(("l1", "r1"), key=lambda side: (view.open(side, f"{side}u1"), view.way_round(side)))
    dx, _, dz = player.offsets[side]
    return player.body.move(dx, dz)


def _can_bridge(player: Player) -> bool:
    return player.view.open("f1d1", "f1", "f1u1") and player.building_block() is not None


def _bridge(player: Player) -> bool:
    """Fill the gap in front and walk onto it."""
    return player.build("f1d1") and player.body.move(*player.heading)


def _can_build_stairs(player: Player) -> bool:
    room = player.view.open("f1", "f1u1", "f1u2", "u2")
    return room and "f1d1" in player.view.solid and player.building_block() is not None


def _stairs(player: Player) -> bool:
    """Put a block on the ground in front and jump onto it."""
    return player.build("f1") and player.body.jump(*player.heading)


def _can_mine(player: Player) -> bool:
    return not player.view.open("f1", "f1u1")


def _mine(player: Player) -> bool:
    """Dig out the two blocks in front, the upper one first, and walk in."""
    for position in ("f1u1", "f1"):
        if position in player.view.solid:
            tool = player.choose_tool(player.block_at(position), player.body.inventory)
            if not player.dig(player.offsets[position], tool):
                return False
    return player.body.move(*player.heading)


def _can_dig(player: Player, block: str, tool: str) -> bool:
    return player.block_at("f1") == block and (tool == "hand" or bool(player.body.inventory.get(tool)))


def _dig(player: Player, block: str, tool: str) -> bool:
    """Break the block in front with a carried item, or with "hand"."""
    return player.dig(player.offsets["f1"], None if tool == "hand" else tool)


VERBS = {
    STEP_TO.verb: Verb(_can_step, _step_to),
    STEP_AROUND.verb: Verb(_can_step_around, _step_around),
    BRIDGE.verb: Verb(_can_bridge, _bridge),
    STAIRS.verb: Verb(_can_build_stairs, _stairs),
    MINE.verb: Verb(_can_mine, _mine),
    "dig": Verb(_can_dig, _dig),
}
