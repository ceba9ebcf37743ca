"""The expert: the priming paper's advice for each obstacle, as rules over the same 24 blocks that the agent sees."""

from cogagent.skills import Skill
from cogagent.skills.minecraft import BRIDGE, MINE, STAIRS, STEP_AROUND, STEP_TO
from cogagent.skills.view import View


def advise(view: View) -> Skill:
    """Go round a wall or pool at its edge, and through it elsewhere. Build a stair before a wall two blocks high."""
    wall = "f1u1" in view.solid or ("f1" in view.solid and not view.open("f1u2", "u2"))
    pool = not wall and "f1" not in view.solid and view.kinds["f1d1"] in "WL"
    if wall or pool:
        if view.way_round("l1") or view.way_round("r1"):
            return STEP_AROUND
        return MINE if wall else BRIDGE
    if {"f1d1", "f2", "f2u1"} <= view.solid and view.open("f1", "f1u2", "f2u2", "u2"):
        return STAIRS
    return STEP_TO
