"""Walking and digging on any terrain, as a series of choices that are put to the policy."""

import math
import threading
import time
from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from cogagent.memory.words import name_cues
from cogagent.skills import Skill
from cogagent.skills.blocks import TIERS, is_solid
from cogagent.skills.body import Vector
from cogagent.skills.minecraft import MINE, STEP_AROUND, STEP_TO, Player
from cogagent.worlds.minecraft.live.body import LiveBody
from cogagent.worlds.minecraft.live.route import Goal, Move, Node, Planner
from cogagent.worlds.minecraft.live.tasks import TaskFailed
from cogagent.worlds.minecraft.live.terrain import Terrain
from cogagent.worlds.minecraft.tools import TOOLS

WAIT = Skill("wait")
SLACK = 0.6
"""The policy may choose a subgoal whose way back to the route costs up to this many seconds more."""
REJOIN_STEPS = 4
MOST_SLIPS = 12
"""Moves in one task that may go otherwise than planned without any progress in between."""
CHUNK_SECONDS = 10.0


class Offer(NamedTuple):
    """A choice for the policy. ``advice`` is the planner's own."""

    cues: tuple[str, ...]
    skills: tuple[Skill, ...]
    advice: Skill | None = None


Steps = Generator[Offer, Skill, None]
"""Work in progress: it yields each choice, and is sent the skill to carry out."""
Errand = Generator[Offer, Skill, str]
"""Steps that end by saying what was done."""


class Pilot:
    """Carries out one task's moves. After each choice, ``success`` and ``reward`` say what came of it.

    ``poll`` is called often, and may set ``cancelled``.
    """

    def __init__(self, terrain: Terrain, cancelled: threading.Event, seconds: float, poll: Callable[[], None]) -> None:
        self.terrain, self.cancelled, self.seconds, self.poll = terrain, cancelled, seconds, poll
        self.body: LiveBody = terrain.body
        self.player = Player(self.body, lambda block, carried: self.body.held)
        self.success, self.reward = True, 0.0
        self.route: list[Node] = []
        self.goal: Goal | None = None
        self._deadline = time.monotonic() + seconds
        self.barred: set[tuple[Vector, Move]] = set()
        self._slips = 0
        self._nearest = math.inf
        self.terrain.survey()

    def check(self) -> None:
        """End the task if it was cancelled or has run out of time."""
        self.poll()
        if self.cancelled.is_set():
            raise TaskFailed("cancelled", "the task was cancelled")
        if time.monotonic() > self._deadline:
            raise TaskFailed("timeout", f"the task was not done within {self.seconds:g} s")

    def wait(self, seconds: float = 0.2) -> Steps:
        """Stand still for a moment."""
        self.check()
        yield Offer((), (WAIT,))
        self.body.wait(seconds)
        self.terrain.survey()

    def travel(self, goal: Goal, most_nodes: int | None = None) -> Steps:
        """Go to a goal. With ``most_nodes``, set out only if a whole route is found within so many."""
        while not goal.reached(self.body.position):
            yield from self.advance(goal, most_nodes)

    def advance(self, goal: Goal, most_nodes: int | None = None) -> Steps:
        """Make one move towards a goal."""
        self.check()
        planner = Planner(self.terrain, self.body.inventory, self.terrain.allow.place, self.barred)
        if goal != self.goal:
            self.goal, self.route, self._nearest = goal, [], math.inf
        if not self._route_holds(planner):
            yield from self._plan(planner, goal, most_nodes)
            if not self.route:
                return
        options = self._options(planner)
        advice, (first, *_) = next(iter(options.items()))
        assert first.move is not None
        self.player.look(first.move.heading)
        start = self.body.position
        for position in first.move.clear:
            yield from self._clear(position)
        self.player.look(first.move.heading)
        subgoal = yield Offer(self.player.view.cues, tuple(options), advice)
        yield from self._perform(subgoal)
        self.terrain.survey()
        self._follow_up(start, options[subgoal], goal)

    def _route_holds(self, planner: Planner) -> bool:
        if not self.route or (move := self.route[0].move) is None:
            return False
        after = planner.imagine(planner.start(self.body.position), move)
        return after is not None and after.position == self.route[0].position

    def _plan(self, planner: Planner, goal: Goal, most_nodes: int | None) -> Steps:
        here, waited = self.body.position, 0.0
        limit = {"most_nodes": most_nodes} if most_nodes else {}
        while True:
            self.route, end = planner.search(planner.start(here), goal, poll=self.check, **limit)
            if self.route or end != "edge":
                break
            if waited >= CHUNK_SECONDS:
                raise TaskFailed("unloaded", f"the server sent no terrain beyond {list(here)} for {CHUNK_SECONDS:g} s")
            yield from self.wait(0.5)
            waited += 0.5
        if end == "nearest" and not goal.buried:  # nothing is changed for the sake of a goal that may be out of reach
            self.route = list(takewhile(lambda node: not node.changes, self.route))
            if self.route and goal.distance(self.route[-1].position) >= goal.distance(here):
                self.route = []
        if end == "nearest" and (most_nodes or not self.route):
            self.route = []
            raise TaskFailed("unreachable", f"no safe way leads on from {list(here)}{self._handicaps(planner)}")
        if self.body.position != here:
            self.route = []

    def _handicaps(self, planner: Planner) -> str:
        allow = self.terrain.allow
        lacks = [
            *(["digging is not allowed"] if not allow.dig else []),
            *(["placing is not allowed"] if not allow.place else [] if planner.blocks else ["no blocks to build with"]),
        ]
        return f" ({'; '.join(lacks)})" if lacks else ""

    def _options(self, planner: Planner) -> dict[Skill, list[Node]]:
        """The subgoals that serve about as well as the planner's, which comes first, each with its route."""
        start = planner.start(self.body.position)
        first, *rest = self.route
        assert first.move is not None
        move = first.move
        if move.clear:
            return {move.subgoal: self.route}
        if move.subgoal == STEP_TO and rest and rest[0].move and rest[0].move.heading != move.heading:
            sidestep = planner.imagine(start, Move(rest[0].move.heading, STEP_AROUND))
            if sidestep and sidestep.position == first.position:
                first, move = sidestep, sidestep.move or move
        options = {move.subgoal: [first, *rest]}
        ahead = self.route[:REJOIN_STEPS]
        budget = sum(node.cost - node.parent.cost for node in ahead if node.parent) + SLACK
        rejoin = Goal(*ahead[-1].position, test=ahead[-1].position.__eq__)
        for subgoal in planner.possible(start, move.heading):
            after = None if subgoal in options else planner.imagine(start, Move(move.heading, subgoal))
            if after and after.cost <= budget and rejoin._replace(y=None).distance(after.position) < len(ahead):
                way, end = planner.search(after, rejoin, most_cost=budget, most_nodes=3 * REJOIN_STEPS)
                if end == "goal" and len(way) <= len(ahead) and way[-1].cost <= budget:
                    options[subgoal] = way + self.route[REJOIN_STEPS:]
        return options

    def _perform(self, subgoal: Skill) -> Steps:
        player = self.player
        if subgoal != MINE:
            self.success = player.perform(subgoal)
            return
        # The policy picks a tool for each block, which leaves the subgoal nothing to do but walk in.
        for position in ("f1u1", "f1"):
            yield from self._clear(position)
        player.look(player.heading)
        self.success &= player.view.open("f1", "f1u1") and player.verbs[MINE.verb].procedure(player)

    def _clear(self, position: str) -> Steps:
        if is_solid(self.player.block_at(position)):
            yield from self.dig(self.player.offsets[position])

    def _follow_up(self, start: Vector, route: list[Node], goal: Goal) -> None:
        """Go on along the route, or bar a move that did not lead where it should."""
        if (distance := goal.distance(self.body.position)) < self._nearest:
            self._nearest, self._slips = distance, 0
        if self.body.position == route[0].position:
            self.route = route[1:]
            return
        self.barred.update((start, node.move) for node in (route[0], self.route[0]) if node.move)
        self.route = []
        self._slips += 1
        if self._slips >= MOST_SLIPS:
            raise TaskFailed("stuck", f"{MOST_SLIPS} moves failed near {list(start)}; the server may be refusing them")

    def dig(self, offset: Vector, among: Collection[str] = ()) -> Steps:
        """Break a block with the tool that the policy picks, from those carried or those ``among`` them."""
        self.check()
        (block,) = self.body.names((offset,))
        tools = best_of_each_kind(item for item in self.body.inventory if not among or item in among)
        skill = yield Offer(name_cues(block), tuple(Skill("dig", (block, kind)) for kind in tools or ["hand"]))
        item = tools.get(str(skill.args[1]))
        # With every slot taken there is no empty hand to be had, and any item digs as a hand does.
        held = self.body.equip(item) or item is None
        self.check()
        self.success = held and self.body.dig(offset)
        self.check()
        self.reward = float(self.success and self.body.dug_quickly)


def best_of_each_kind(items: Iterable[str]) -> dict[str, str]:
    """The item of the highest tier for each of the five kinds of tool that is among some items."""
    tiers: Sequence[str] = list(TIERS)
    ranked = sorted(items, key=lambda item: tiers.index(tier) if (tier := item.partition("_")[0]) in tiers else -1)
    best = {item.rpartition("_")[2]: item for item in ranked}
    return {kind: best[kind] for kind in TOOLS if kind in best}
