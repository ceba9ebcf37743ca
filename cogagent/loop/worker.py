"""A process that holds worlds and answers calls to them. It is started again if it hangs or dies."""

import multiprocessing
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from cogagent.errors import Caveat, CogagentError, WorldFault, describe
from cogagent.worlds import World
from cogagent.worlds.world import together

START_SECONDS = 120.0
_COPIED = ("repeatable", "episodes", "skills", "cues", "privileges", "shows", "caveats", "lasting")


class WorldLost(WorldFault):
    """A world's process hung, died or raised. It costs one episode."""


@dataclass(slots=True)
class Call:
    """A call of one of a worker's worlds. Its ``answer`` may be an error."""

    seat: int
    method: str
    args: tuple[Any, ...] = ()
    answer: Any = None


@dataclass(slots=True)
class Seat:
    """What the parent knows of one world."""

    history: list[Call] = field(default_factory=list)
    """The calls that bring a new world to where this one is."""
    lost: str | None = None
    """Why it answers nothing until its next reset."""
    findings: dict[Any, Any] = field(default_factory=dict)


class Worker:
    """Runs ``count`` worlds in a child process, and gives each call ``deadline`` seconds.

    A failure loses the world that was being called. The others, if they are repeatable, are brought back to where
    they were in a new process, by making their calls again.
    """

    def __init__(self, make: Callable[[], World], count: int, deadline: float) -> None:
        self.make, self.deadline = make, deadline
        self.seats = [Seat() for _ in range(count)]
        self.news: list[tuple[Any, Any]] = []
        """Findings that the process has yet to absorb."""
        self.traits: dict[str, Any] = {}
        self._waiting: deque[tuple[Call, bool]] = deque()
        """The calls that were sent, and whether each is made for the first time."""
        self.process: Any = None
        self.pipe: Any = None
        self._spawn()

    def ready(self) -> None:
        """Wait until the worlds are built."""
        try:
            self.traits, error = self._receive(START_SECONDS)[:2]
            if error:
                raise error
        except CogagentError:
            self.stop()
            raise

    @property
    def idle(self) -> bool:
        """Whether there is a process, and it owes no answer."""
        return self.process is not None and not self._waiting

    def send(self, calls: Sequence[Call]) -> None:
        """Begin these calls, in one message."""
        if self._waiting:  # An earlier round was interrupted.
            self.stop()
        for call in calls:
            if reason := self.seats[call.seat].lost:
                call.answer = WorldLost(reason)
        sent = [(call, True) for call in calls if not self.seats[call.seat].lost]
        if not sent:
            return
        if self.process is None:
            self._spawn()
            self.ready()
            sent[:0] = [(call, False) for seat in self.seats if not seat.lost for call in seat.history]
        self._waiting.extend(sent)
        with suppress(OSError):  # If the process has gone, ``finish`` finds out.
            self.pipe.send((self.news, [(call.seat, call.method, call.args) for call, _ in sent]))
        self.news = []

    def finish(self) -> None:
        """Give each call that was begun its answer."""
        while self._waiting:
            call, new = self._waiting[0]
            try:
                answer, error, findings = self._receive(self.deadline)
            except WorldLost as loss:
                self._recover(call.seat, str(loss))
                continue
            self._waiting.popleft()
            if new:
                call.answer, seat = error or answer, self.seats[call.seat]
                seat.findings.update(findings)
                if len(self.seats) > 1 and self.traits["repeatable"] and not call.method.startswith("shared."):
                    seat.history.append(Call(call.seat, call.method, call.args))

    def stop(self) -> None:
        """End the process."""
        if self.process is not None:
            from loky.backend.utils import kill_process_tree

            kill_process_tree(self.process)
            self.pipe.close()
            self.process = None
        self._waiting.clear()

    def _recover(self, culprit: int, reason: str) -> None:
        rest = [call for call, new in self._waiting if new]
        self.stop()
        for number, seat in enumerate(self.seats):
            if number == culprit or not self.traits["repeatable"]:
                seat.lost = seat.lost or reason
        self.send(rest)

    def _receive(self, seconds: float) -> tuple[Any, Any, Any]:
        try:
            if not self.pipe.poll(seconds):
                raise WorldLost(f"the world gave no answer in {seconds:g} s")
            answer, error, findings = self.pipe.recv()
        except (EOFError, OSError):
            self.process.join(1)
            raise WorldLost(f"the world's process died, with status {self.process.exitcode}") from None
        if isinstance(error, WorldLost):
            raise error
        return answer, error, findings

    def _spawn(self) -> None:
        # loky's processes take classes from notebooks, and do not run the user's script again.
        from loky.backend.context import get_context

        # A cluster's workers are daemons, which Python forbids to have children lest they be orphaned. Ours are not.
        multiprocessing.current_process().daemon = False
        context = get_context("loky")
        self.pipe, theirs = context.Pipe()
        arguments = (self.make, len(self.seats), theirs, os.getpid())
        self.process = context.Process(target=_serve, args=arguments, daemon=True)
        self.process.start()
        theirs.close()


def follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent process, and exit when it has gone."""

    def watch() -> None:
        import psutil  # On Windows, ``os.getppid`` goes on naming a parent that has died.

        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _serve(make: Callable[[], World], count: int, pipe: Any, parent: int) -> None:
    follow_parent(parent)
    warnings.simplefilter("ignore", Caveat)  # The parent gets them, and each new worker would repeat them.
    with suppress(EOFError, OSError):
        try:
            worlds = together([make() for _ in range(count)])
        except Exception as error:
            pipe.send(_failure(error))
            return
        shared = worlds[0].shared
        pipe.send(({name: getattr(worlds[0], name) for name in _COPIED} | {"shared": shared is not None}, None, ()))
        while True:
            news, calls = pipe.recv()
            if news and shared:
                shared.settle(worlds, news)
            for seat, method, args in calls:
                _answer(worlds[seat], method, args, pipe)


def _answer(world: World, method: str, args: tuple[Any, ...], pipe: Any) -> None:
    """Each answer goes back as it is ready, so that the parent knows which call hung or crashed."""
    known = len(world.findings or ())
    try:
        answer = attrgetter(method)(world)(*args)
        pipe.send((answer, None, list(world.findings.items())[known:] if world.findings else ()))
    except Exception as error:
        pipe.send(_failure(error))


def _failure(error: Exception) -> tuple[None, CogagentError, tuple[()]]:
    return None, error if isinstance(error, CogagentError) else WorldLost(describe(error)), ()
