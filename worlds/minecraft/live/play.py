"""Free play: tasks on the user's server, or on the embedded server's natural terrain."""

import sys
import threading
import time
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, validate_call

from cogagent.errors import SettingError
from cogagent.files.validation import one_or_more
from cogagent.skills import Skill
from cogagent.skills.body import Vector
from cogagent.worlds import Metric, Observation, Outcome, World
from cogagent.worlds.minecraft.live.body import LiveBody
from cogagent.worlds.minecraft.live.diary import Diary, Footing
from cogagent.worlds.minecraft.live.errands import errand, time_limit
from cogagent.worlds.minecraft.live.faults import LiveError, plain_errors
from cogagent.worlds.minecraft.live.login import (
    EVERYTHING,
    Allow,
    Auth,
    Host,
    Login,
    Mineflayer,
    Port,
    Username,
    Version,
)
from cogagent.worlds.minecraft.live.orders import Orders
from cogagent.worlds.minecraft.live.pilot import WAIT, Offer, Pilot, Steps
from cogagent.worlds.minecraft.live.server import HOST
from cogagent.worlds.minecraft.live.session import Session
from cogagent.worlds.minecraft.live.sketch import sketch
from cogagent.worlds.minecraft.live.tasks import BlockName, Task, TaskFailed, TaskResult
from cogagent.worlds.minecraft.live.view import View, ViewSetting
from cogagent.worlds.minecraft.tools import TOOLS

KIT = {**dict.fromkeys(TOOLS.values(), 1), "cobblestone": 32}
MOST_REJOINS = 2
"""How often a task is taken up again after a lost connection or a crash."""

Items = dict[BlockName, Annotated[int, Field(ge=1, le=36 * 64)]]
Names = Annotated[tuple[str, ...], BeforeValidator(one_or_more)]


class PlayWorld(World):
    """An episode is the list of ``tasks``, and then ``listen`` seconds of orders in chat from the players in ``obey``.

    With no ``host`` it starts a server, where the player carries ``items`` and may change anything. On another
    server the player changes nothing beyond ``allow``. Each task's result is printed as it comes, unless ``quiet``.
    A run's ``journal`` lets it go on from the task at which it was stopped.
    """

    metrics = {  # noqa: RUF012
        "finished": Metric("share of episodes in which every task was done", low=0, high=1),
        "seconds": Metric("seconds on the clock for the tasks", low=0),
        "steps": World.metrics["steps"],
    }
    repeatable = False
    privileges = frozenset({"expert"})

    @validate_call
    def __init__(
        self,
        tasks: Annotated[Sequence[Task], Field(max_length=10_000)] = (),
        host: Host | None = None,
        port: Port | None = None,
        version: Version | None = None,
        username: Username = "cogagent",
        auth: Auth = "offline",
        allow: Allow | None = None,
        obey: Names = (),
        listen: Annotated[float, Field(ge=0)] = 0.0,
        items: Items | None = None,
        mineflayer: Mineflayer | None = None,
        view: ViewSetting = False,
        quiet: bool = False,
        journal: Path | None = None,
    ) -> None:
        if host is None and (port is not None or auth != "offline"):
            raise SettingError("this is for your own server: set host too", at=("port" if port else "auth",))
        if host is not None and items is not None:
            raise SettingError("on your own server the player makes do with what it carries", at=("items",))
        if listen and not obey:
            raise SettingError("name the players to listen to in obey", at=("listen",))
        login = Login(host=host or HOST, port=port or 25565, version=version, username=username, auth=auth)
        allow = allow or (Allow() if host else EVERYTHING)
        self.orders = Orders(obey)
        items = KIT if items is None else items
        self.session = Session(login, host is None, allow, items, mineflayer, View(view), self.orders.players)
        self.shows = self.session.view.wanted
        self.tasks, self.listen, self.quiet = list(tasks), listen, quiet
        self.diary = Diary(journal)
        self.episodes = 1
        self.cancelled = threading.Event()
        self.results: list[TaskResult] = []
        self.task: Task | None = None
        self.kick: LiveError | None = None
        """Once set, it ends any further episode, so that the player does not come back unasked."""
        self._task_began: float | None = None
        self._pilot: Pilot | None = None
        self._goal: list[int | None] | None = None
        self._path: list[Vector] = []
        self._fault: str | None = None
        """Why the game is over for good."""

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """A world from its settings, or an ``InputError`` that says what is wrong with them."""
        with plain_errors():
            return cls(**settings)

    def reset(self, seed: int) -> Observation:
        if self.kick:
            raise self.kick
        self._seed, self._task_began = seed, None
        results, start, latest, in_task = self.diary.progress(seed)
        self.results, self._goal, self._fault, self._path = list(results), None, None, []
        if latest and self.session.terrain is None:
            self.session.place, self.session.items = latest
        self.session.join(seed).body.chat.clear()
        self._start = list(start) if start else self.session.position()
        self._began = time.monotonic() - sum(result.seconds for result in results)
        self._steps = self._episode(latest if in_task else None)
        return self._observe(next(self._steps))

    def step(self, skill: Skill) -> Outcome:
        if skill not in self._offer.skills:
            return Outcome(self._observe(self._offer), success=False)
        began, pilot = time.monotonic(), self._pilot
        if pilot is not None:
            pilot.success, pilot.reward = True, 0.0
        try:
            offer, over = self._steps.send(skill), False
        except StopIteration:
            offer, over = Offer((), (WAIT,)), True
        reward, success = (pilot.reward, pilot.success) if pilot else (0.0, True)
        if self._pilot is not None and self._path[-1:] != [self._pilot.body.position]:
            self._path.append(self._pilot.body.position)
        return Outcome(self._observe(offer), reward, success, time.monotonic() - began, over, fault=self._fault)

    def cancel(self) -> None:
        """End the task in progress, from any thread."""
        self.cancelled.set()
        if (terrain := self.session.terrain) is not None:
            terrain.body.interrupt()

    def _observe(self, offer: Offer) -> Observation:
        self._offer = offer
        advice = {"expert": offer.advice} if self.granted else None
        return Observation(offer.cues, offer.skills, time.monotonic() - self._began, privileged=advice)

    def _episode(self, begun: Footing | None) -> Steps:
        yield Offer((), (WAIT,))  # an episode has at least one step, even if its tasks need none
        for task in self.tasks[len(self.results) :]:
            if not self._fault:
                yield from self._attempt(task, begun)
                self.diary.note(self._seed, self._footing(), self.results[-1])
                begun = None
        until = time.monotonic() + self.listen
        while not self._fault and (self.orders.waiting or time.monotonic() < until):
            if self.orders.waiting:
                yield from self._attempt(self.orders.waiting.popleft())
                self._say(str(self.results[-1]))
            else:
                yield from self._idle()

    def _idle(self) -> Steps:
        """Wait a moment for orders."""
        self.task = None
        yield Offer((), (WAIT,))
        joined = self.session.terrain is not None
        try:
            self.session.join(self._seed).body.wait(0.5)
            self._hear()
        except LiveError as error:
            self._lose(error, for_good=not joined or error.kind == "kicked")

    def _lose(self, error: LiveError, for_good: bool) -> None:
        self.session.leave()
        self._fault = str(error) if for_good else None
        self.kick = error if error.kind == "kicked" else None

    def _footing(self) -> Footing | None:
        terrain = self.session.terrain
        return None if terrain is None else Footing(terrain.body.position, dict(terrain.body.inventory))

    def _attempt(self, task: Task, begun: Footing | None = None) -> Steps:
        """Do a task, or the rest of one that an earlier run had ``begun``, and note its result."""
        self.task, self._task_began = task, time.monotonic()
        try:
            reason, message = None, (yield from self._persist(task, begun))
        except TaskFailed as failure:
            reason, message = failure.reason, str(failure)
        except LiveError as error:
            reason, message = error.kind, str(error)
            self._lose(error, for_good=error.kind not in ("died", "unloaded"))
        self.cancelled.clear()
        self._note(reason, message)

    def _note(self, reason: str | None, message: str) -> None:
        """End the task in progress."""
        assert self._task_began is not None
        position = self._pilot.body.position if self._pilot else None
        seconds, self._task_began = round(time.monotonic() - self._task_began, 2), None
        self.results.append(TaskResult(str(self.task), reason is None, reason, message, position, seconds))
        if not self.quiet:
            print(self.results[-1], file=sys.stderr)

    def _persist(self, task: Task, begun: Footing | None) -> Generator[Offer, Skill, str]:
        """Do a task, and take it up again where it was after a passing fault."""
        rejoins, first = 0, None
        while True:
            terrain = self.session.join(self._seed)
            try:
                self._pilot = Pilot(terrain, self.cancelled, time_limit(task), self._hear)
                first = first or self._begin(terrain.body, begun)
                if task.go_to:
                    self._goal = list(task.place(first[0]))
                message = yield from errand(task, self._pilot, *first)
                if task.go_to and self._goal and self._goal[1] is None:
                    self._goal[1] = terrain.body.position[1]
                return message
            except LiveError as error:
                rejoins += 1
                if not error.passing or rejoins > MOST_REJOINS:
                    raise
                self.session.leave()

    def _begin(self, body: LiveBody, begun: Footing | None) -> Footing:
        """What a task counts from. Items that were lost since it was ``begun`` need not be made up for."""
        if begun:
            had = {item: min(count, body.inventory.get(item, 0)) for item, count in begun.inventory.items()}
            return Footing(begun.position, had)
        footing = Footing(body.position, dict(body.inventory))
        if len(self.results) < len(self.tasks):
            self.diary.note(self._seed, footing)
        return footing

    def _hear(self) -> None:
        if (terrain := self.session.terrain) is not None and self.orders.hear(terrain.body.chat) and self.task:
            self.cancelled.set()

    def _say(self, text: str) -> None:
        if self.session.terrain is not None:
            with suppress(LiveError):
                self.session.terrain.body.say(text)

    def show(self, skill: Skill, cues: Sequence[str], priors: Mapping[str, float] | None) -> None:
        if skill != WAIT:
            self.session.view.show(skill, cues, priors, str(self.task or ""))

    def record(self) -> dict[str, Any]:
        seconds = round(time.monotonic() - self._began, 2)
        if self._task_began is not None:
            self._note("timeout", "the run's budget of steps ran out")
        return {
            "finished": len(self.results) >= len(self.tasks) and all(self.results) and not self._fault,
            "seconds": seconds,
            "start": self._start,
            "end": self.session.position(),
            "goal": self._goal,
            "path": self._path,
            "tasks": [asdict(result) for result in self.results],
        }

    def render(self) -> str:
        lines = [*map(str, self.results[-5:]), f"{self.task or 'waiting'}"]
        if self._pilot is not None and self.session.terrain is not None:
            with suppress(LiveError):
                lines = [sketch(self._pilot), *lines]
        return "\n".join(lines)

    def close(self) -> None:
        self.session.close()
