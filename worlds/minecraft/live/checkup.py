"""Tries out joining, jumping and digging on a server."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from cogagent.skills.blocks import fastest_tool
from cogagent.worlds.minecraft.live.gathering import nearest, stance
from cogagent.worlds.minecraft.live.login import Allow
from cogagent.worlds.minecraft.live.pilot import Pilot, Steps
from cogagent.worlds.minecraft.live.route import Goal
from cogagent.worlds.minecraft.live.session import Session
from cogagent.worlds.minecraft.live.tasks import TaskFailed
from cogagent.worlds.minecraft.live.terrain import GROUND, SHUNNED, Terrain

CHECK_SECONDS = 60.0
NEARBY = 400
"""Places searched for a step or a block to try."""
CORRECTION_SECONDS = 0.5
"""How long the server is given to undo something."""


class Finding(NamedTuple):
    """``passed`` is None for what was not tried."""

    name: str
    passed: bool | None
    detail: str


def check_up(session: Session) -> Iterator[Finding]:
    """Each finding as it is made. It breaks one block of natural ground if the session allows digging."""
    body = session.join(seed=0).body
    terrain = Terrain(body, Allow())
    yield Finding("join", True, f"Minecraft {body.version}, as {body.username}, at {list(body.position)}")
    for name, check in (("jump", _jump), ("step up", _step_up), ("dig", _dig)):
        try:
            yield Finding(name, *check(Pilot(terrain, threading.Event(), CHECK_SECONDS, lambda: None)))
        except TaskFailed as failure:
            yield Finding(name, False, str(failure))


def _as_advised(steps: Steps) -> None:
    with suppress(StopIteration):
        offer = next(steps)
        while True:
            offer = steps.send(offer.advice or offer.skills[0])


def _jump(pilot: Pilot) -> tuple[bool | None, str]:
    body = pilot.body
    x, y, z = body.position
    if pilot.terrain.at((x, y - 1, z)) == SHUNNED:
        return None, "the player stands on something that a jump might harm, such as farmland"
    teleports = body.teleports
    rose = body.hop()
    body.wait(CORRECTION_SECONDS)
    if body.teleports > teleports:
        return False, "the server moved the player back"
    return rose, "left the ground and landed" if rose else "the player did not leave the ground"


def _step_up(pilot: Pilot) -> tuple[bool | None, str]:
    """Some servers' movement checks leave a bot stuck at a step one block high."""
    body = pilot.body
    x, y, z = body.position
    try:
        _as_advised(pilot.travel(Goal(x, None, z, test=lambda place: place[1] > y), NEARBY))
    except TaskFailed as failure:
        if failure.reason == "unreachable" and not pilot.barred:
            return None, "there is no step nearby"
        return False, "the player could not get onto a block"
    body.wait(CORRECTION_SECONDS)
    return body.position[1] > y, f"from height {y} to {body.position[1]}"


def _dig(pilot: Pilot) -> tuple[bool | None, str]:
    body = pilot.body
    if not body.allow.dig:
        return None, "add --dig to let it break one block of natural ground"
    if (target := nearest(pilot, [name for name in GROUND if name in body.facts], ())) is None:
        return False, "there is no natural ground in sight"
    _as_advised(pilot.travel(stance(pilot, target), NEARBY))
    offset = body.offset_to(target)
    (block,) = body.names([offset])
    body.equip(fastest_tool(block, body.inventory))
    began = body.time
    broke, seconds = body.dig(offset), body.time - began
    body.wait(CORRECTION_SECONDS)
    if broke and body.names([body.offset_to(target)]) != [block]:
        return True, f"broke {block} at {list(target)} in {seconds:.2f} s"
    return False, f"the server kept {block} at {list(target)}; the place may be protected, as spawn often is"
