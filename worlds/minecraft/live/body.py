"""A body in a running game, through mineflayer."""

import math
import sys
import time
from base64 import b64decode
from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cogagent.cache import in_cache
from cogagent.skills.blocks import LETTERS, TICK, dig_seconds, is_solid
from cogagent.skills.body import Body, Vector
from cogagent.skills.view import OFFSETS
from cogagent.worlds.minecraft.live.faults import LiveError, printable
from cogagent.worlds.minecraft.live.login import Allow, Login
from cogagent.worlds.minecraft.live.process import NodeProcess
from cogagent.worlds.minecraft.voxels import FEET_AND_HEAD, NEIGHBOURS, shifted, within_reach

JOIN_SECONDS = 30.0
STEP_SECONDS = 60.0
SETTLE_SECONDS = 20.0
LONGEST_DIG = 300.0
WELL_FED = 18
"""Sprinting makes a player hungry, and below this much food a player stops healing."""
QUICK = 0.75
"""The share of a bare hand's time within which a dig shows that its tool suits the block."""
THIN = 0.2
"""A block up to this high, such as a carpet, is walked over."""

_NEARBY = sorted({offset for offsets in OFFSETS.values() for offset in offsets.values()} | {*NEIGHBOURS})
_JOIN_HINTS = {
    "refused": "Check world.host and world.port, and that the server is running.",
    "version": "Leave out world.version to use the server's own, or set world.mineflayer: latest for a newer game.",
}


class BlockFacts(NamedTuple):
    """What the game's own data say of a kind of block."""

    id: int
    name: str
    height: float
    breakable: bool
    needs: Sequence[str]
    """The tools without one of which it drops nothing."""
    drops: Sequence[str]


class Survey(NamedTuple):
    """What is around the player, apart from blocks."""

    columns: Collection[tuple[int, ...]] = frozenset()
    """The columns of chunks (x, z) that were loaded or unloaded since the last survey."""
    blocks: Mapping[Vector, int] = {}
    """The id of each block that changed since then."""
    items: Sequence[Sequence[float]] = ()
    players: Mapping[str, Sequence[float]] = {}


class LiveBody(Body):
    """Joins a server. It changes no block that ``allow`` does not cover. One that ``swims`` stays at the surface.

    ``time`` adds up how long the actions took. With ``heeds``, names in lower case, it hears only those players, so
    that others cannot crowd their lines out. Any call may raise ``LiveError``.
    """

    def __init__(
        self, packages: Path, login: Login, allow: Allow, swims: bool = False, heeds: Collection[str] | None = None
    ) -> None:
        self.allow, self.swims, self.heeds = allow, swims, heeds
        self.time = 0.0
        self.waited = 0.0
        """Seconds spent on digs beyond their own time: to land first, and for the server to confirm them."""
        self.dug_quickly = False
        """Whether the last dig's measured time was well below a bare hand's."""
        self.chat: deque[tuple[str, str]] = deque(maxlen=100)
        """Who said what, oldest first."""
        self._columns: set[tuple[int, ...]] = set()
        self._blocks: dict[Vector, int] = {}
        self.process = NodeProcess(Path("bot.js"), packages, "the mineflayer bridge", self._hear)
        try:
            joined = self._join(login)
        except BaseException:
            self.close()
            raise
        self.version: str = joined["version"]
        self.username: str = joined["username"]
        self.facts = {block["name"]: BlockFacts(**block) for block in joined["facts"]}
        self._as_air = {name: "air" for name, facts in self.facts.items() if facts.height < THIN and is_solid(name)}
        self._update(joined)

    def _join(self, login: Login) -> Any:
        tokens = in_cache("sign-in")
        if login.auth == "microsoft":
            tokens.mkdir(mode=0o700, parents=True, exist_ok=True)
        settings = {**login.model_dump(), "tokens": str(tokens), "seconds": JOIN_SECONDS, "swims": self.swims}
        try:
            return self.process.call("join", JOIN_SECONDS, nearby=_NEARBY, **settings)
        except LiveError as error:
            kind = "version" if "version" in error.message.lower() else error.kind
            raise LiveError(kind, f"could not join {login}: {error}. {_JOIN_HINTS.get(kind, '')}".strip()) from None

    def _hear(self, event: Mapping[str, Any]) -> None:
        if event["event"] == "chat" and (self.heeds is None or event["sender"].lower() in self.heeds):
            self.chat.append((event["sender"], printable(event["text"])))
        elif event["event"] == "sign_in":
            self.process.grace = event["seconds"]
            print(f"To sign in, open {event['address']} and enter the code {event['code']}", file=sys.stderr)

    def _update(self, state: Mapping[str, Any]) -> None:
        x, y, z = state["position"]
        self.position = (x, y, z)
        # Each reply brings the surroundings, so that a step takes one exchange. They serve for half a tick.
        self._near: dict[Vector, str] = dict(zip(_NEARBY, state["near"] or (), strict=False))
        self._fresh_until = time.monotonic() + TICK / 2
        self._columns.update(map(tuple, state["columns"]))
        self._blocks.update(((x, y, z), block) for x, y, z, block in state["blocks"])
        self._around = Survey(self._columns, self._blocks, state["items"], state["players"])
        self.exact: list[float] = state["exact"]
        self.health = float(state["health"])
        self.touched_lava = state["lava"]
        self.food: int = state["food"]
        self.held: str | None = state["held"]
        self._free_slots: int = state["free_slots"]
        self._open_stacks: list[str] = state["open_stacks"]
        self.teleports: int = state["teleports"]
        self._items: dict[str, int] = state["inventory"]

    def _act(self, op: str, within: float = 0.0, **request: Any) -> bool:
        reply = self.process.call(op, within, **request)
        self._update(reply)
        self.time += reply["seconds"]
        self.waited += reply["lasted"] - reply["seconds"]
        if "by_hand" in reply:
            self.dug_quickly = reply["seconds"] < QUICK * reply["by_hand"]
        return bool(reply["done"])

    @property
    def inventory(self) -> Mapping[str, int]:
        return self._items

    def offset_to(self, place: Vector) -> Vector:
        """The offset of a place from the feet."""
        x, y, z = self.position
        return place[0] - x, place[1] - y, place[2] - z

    def has_room(self, items: Iterable[str]) -> bool:
        """Whether one more of any of these items could be picked up."""
        return self._free_slots > 0 or not set(items).isdisjoint(self._open_stacks)

    def names(self, offsets: Sequence[Vector]) -> list[str]:
        """The game's own name for the block at each offset."""
        if time.monotonic() < self._fresh_until and all(offset in self._near for offset in offsets):
            return [self._near[offset] for offset in offsets]
        places = [axis for offset in offsets for axis in shifted(self.position, offset)]
        found: list[str] = self.process.call("names", places=places)
        return found

    def sense(self, offsets: tuple[Vector, ...]) -> list[str]:
        """A block that is walked through or over, but that the skills would take for solid, is given as air."""
        return [self._as_air.get(name, name) for name in self.names(offsets)]

    def section(self, at: Vector) -> NDArray[np.uint16] | None:
        """The block ids of a cube of side 16, indexed by x, y and z, or None if it is not loaded."""
        ids = self.process.call("section", at=at)
        return None if ids is None else np.frombuffer(bytearray(b64decode(ids)), np.uint16).reshape(16, 16, 16)

    def survey(self) -> Survey:
        """Look around, and bring the body's own state up to date."""
        if time.monotonic() >= self._fresh_until:
            self.wait(0)
        self._columns, self._blocks = set(), {}
        around, self._around = self._around, self._around._replace(columns=self._columns, blocks=self._blocks)
        return around

    def move(self, dx: int, dz: int) -> bool:
        if abs(dx) + abs(dz) != 1 or any(map(is_solid, self.sense(((dx, 0, dz), (dx, 1, dz))))):
            return False
        return self._act("step", STEP_SECONDS, start=self.position, dx=dx, dz=dz, sprint=self.food >= WELL_FED)

    def jump(self, dx: int, dz: int) -> bool:
        step, *room = self.sense(((dx, 0, dz), (dx, 1, dz), (dx, 2, dz), (0, 2, 0)))
        if abs(dx) + abs(dz) != 1 or not is_solid(step) or any(map(is_solid, room)):
            return False
        return self._act("step", STEP_SECONDS, start=self.position, dx=dx, dz=dz, jump=True)

    def hop(self) -> bool:
        """Jump on the spot."""
        return self._act("step", STEP_SECONDS, start=self.position, dx=0, dz=0, jump=True)

    def equip(self, item: str | None) -> bool:
        return item == self.held or self._act("equip", item=item)

    def place(self, offset: Vector) -> bool:
        if not self.allow.place or self.held not in self.facts or not within_reach(offset) or offset in FEET_AND_HEAD:
            return False
        sides = tuple(shifted(offset, side) for side in NEIGHBOURS)
        there, *around = self.sense((offset, *sides))
        supports = [side for side, block in zip(sides, around, strict=True) if is_solid(block)]
        if is_solid(there) or not supports:
            return False
        return self._act("place", position=shifted(self.position, offset), against=shifted(self.position, supports[0]))

    def dig(self, offset: Vector) -> bool:
        (block,) = self.names((offset,))
        if not within_reach(offset) or not self.allow.digs(block) or not self._breaks(block):
            return False
        # Under water and off the ground, digging takes 25 times as long.
        within = min(LONGEST_DIG, 25 * dig_seconds(block, self.held))
        done = self._act("dig", within, position=shifted(self.position, offset))
        if done and offset == (0, -1, 0):
            self.settle()
        return done

    def _breaks(self, block: str) -> bool:
        return self.facts[block].breakable and not block.endswith("air") and LETTERS.get(block) not in ("W", "L")

    def settle(self, teleports: int = 0) -> bool:
        """Wait until the player is still, and has been teleported this many times since joining."""
        return self._act("settle", SETTLE_SECONDS, teleports=teleports, seconds=SETTLE_SECONDS)

    def wait(self, seconds: float) -> None:
        """Let the game run."""
        self._act("wait", seconds, seconds=seconds)

    def say(self, text: str) -> None:
        """Say one line in chat, which is never taken for a command."""
        self.process.call("say", text=printable(text).lstrip("/ ").replace("§", "")[:250])

    def interrupt(self) -> None:
        """Break off a dig that another thread is waiting for."""
        self.process.tell("stop")

    def close(self) -> None:
        self.process.close()


def cell_of(exact: Sequence[float]) -> Vector:
    """The block that holds something which rests at a point. One on a slab counts as above it."""
    return math.floor(exact[0]), math.floor(exact[1] + 0.5), math.floor(exact[2])
