"""A world in a process of its own, which is started again if it hangs or dies."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from cogagent.errors import CogagentError, WorldFault, describe
from cogagent.skills import Skill
from cogagent.worlds import Observation, Outcome, World

START_SECONDS = 120.0
_COPIED = ("repeatable", "episodes", "skills", "cues", "privileges", "shows")


class WorldLost(WorldFault):
    """A world's process hung, died or raised. It costs one episode."""


class IsolatedWorld(World):
    """Runs ``make()`` in a child process, and gives each call ``deadline`` seconds."""

    def __init__(self, make: Callable[[], World], deadline: float = 30.0) -> None:
        self.make, self.deadline = make, deadline
        self.process: Any = None
        self.lost = "the world was not started"
        self._start()

    def reset(self, seed: int) -> Observation:
        if self.process is None:
            self._start()
        self.call("__setattr__", "granted", self.granted)
        observation: Observation = self.call("reset", seed)
        return observation

    def step(self, skill: Skill) -> Outcome:
        outcome: Outcome = self.call("step", skill)
        return outcome

    def record(self) -> dict[str, Any]:
        return self._try("record") or {}

    def render(self) -> str:
        return self._try("render") or ""

    def show(self, skill: Skill, cues: Sequence[str], priors: Mapping[str, float] | None) -> None:
        self._try("show", skill, cues, priors)

    def close(self) -> None:
        self._try("close")
        self._stop("the world was closed")

    def call(self, method: str, *args: Any) -> Any:
        """Call one of the world's methods."""
        self.send(method, *args)
        return self.receive()

    def send(self, method: str, *args: Any) -> None:
        """Begin a call. If the process has gone, ``receive`` says so."""
        self.due = time.monotonic() + self.deadline
        if self.process is not None:
            with suppress(OSError):
                self.pipe.send((method, args))

    def receive(self) -> Any:
        """The answer to the call that was begun."""
        if self.process is None:
            raise WorldLost(self.lost)
        try:
            if not self.pipe.poll(max(0.0, self.due - time.monotonic())):
                raise self._stop(f"the world gave no answer in {self.deadline:g} s")
            answer, error = self.pipe.recv()
        except (EOFError, OSError):
            self.process.join(1)
            raise self._stop(f"the world's process died, with status {self.process.exitcode}") from None
        if error:
            raise self._stop(str(error)) if isinstance(error, WorldLost) else error
        return answer

    def _try(self, method: str, *args: Any) -> Any:
        with suppress(WorldLost):
            return self.call(method, *args)

    def _start(self) -> None:
        # loky's processes take classes from notebooks, and do not run the user's script again.
        from loky.backend.context import get_context

        # A cluster's workers are daemons, which Python forbids to have children lest they be orphaned. Ours are not.
        multiprocessing.current_process().daemon = False
        context = get_context("loky")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(self.make, theirs, os.getpid()), daemon=True)
        self.process.start()
        theirs.close()
        self.due = time.monotonic() + START_SECONDS
        try:
            vars(self).update(self.receive())
        except CogagentError:
            self._stop("the world did not start")
            raise

    def _stop(self, reason: str) -> WorldLost:
        if self.process is not None:
            from loky.backend.utils import kill_process_tree

            kill_process_tree(self.process)
            self.pipe.close()
            self.process, self.lost = None, reason
        return WorldLost(reason)


def follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent process, and exit when it has gone."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _serve(make: Callable[[], World], pipe: Any, parent: int) -> None:
    follow_parent(parent)
    world = None
    while True:
        try:
            if world is None:
                world = make()
                pipe.send(({name: getattr(world, name) for name in _COPIED}, None))
            method, args = pipe.recv()
            pipe.send((getattr(world, method)(*args), None))
        except Exception as error:
            with suppress(OSError):
                pipe.send((None, error if isinstance(error, CogagentError) else WorldLost(describe(error))))
            if world is None or os.getppid() != parent:
                return
