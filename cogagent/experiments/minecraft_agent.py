"""A player in Minecraft who takes tasks from Python, one at a time."""

import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from cogagent.errors import CogagentError, InputError
from cogagent.experiments.playing import default_memory
from cogagent.loop import Loop, Observer
from cogagent.memory import AssociativeMemory
from cogagent.memory.keeping import Keeper
from cogagent.memory.warm import warm_up
from cogagent.policies.forager import Forager
from cogagent.worlds.minecraft.live.faults import LiveError
from cogagent.worlds.minecraft.live.play import PlayWorld
from cogagent.worlds.minecraft.live.tasks import Task, TaskResult


def _keeper_near(path: Path) -> Keeper:
    """The keeper of a file or, while other players have that, of NAME-2, NAME-3 and so on."""
    if keeper := Keeper.claim(path):
        return keeper
    keeper = next(filter(None, (Keeper.claim(path.with_stem(f"{path.stem}-{number}")) for number in count(2))))
    print(f"warning: another player is keeping {path}, so this one keeps {keeper.path}", file=sys.stderr)
    return keeper


class Job:
    """A task in progress."""

    def __init__(self, world: PlayWorld) -> None:
        self._world, self._cancelled = world, world.cancelled
        self._future: Future[TaskResult] = Future()

    def done(self) -> bool:
        """Whether the task has ended, well or not."""
        return self._future.done()

    def cancel(self) -> TaskResult:
        """Stop the task, and return its result. One that has already ended keeps the result that it had."""
        if not self.done() and self._world.cancelled is self._cancelled:
            self._world.cancel()
        return self.result()

    def result(self, timeout: float | None = None) -> TaskResult:
        """Wait for the end. After ``timeout`` seconds it raises ``TimeoutError``, and the task goes on."""
        return self._future.result(timeout)


class MinecraftAgent(Observer):
    """A player in the game, who takes one task at a time. ``settings`` are those of the ``minecraft-play`` world.

    ``memory`` is a file that is read if it exists and saved as the player learns, or a memory of your own, which is
    not saved. ``seed`` shapes the embedded server's terrain, and breaks ties between tools.
    """

    def __init__(
        self, memory: str | PathLike[str] | AssociativeMemory | None = None, seed: int = 0, **settings: Any
    ) -> None:
        if "tasks" in settings:
            raise InputError("give tasks one at a time, to do() or start()")
        self.world = PlayWorld.of({"quiet": True, **settings})
        self.seed = seed
        self.last_episode: dict[str, Any] = {}
        """The last task's line, as in a run's episodes.jsonl: its actions, path and positions."""
        self._job: Job | None = None
        self._keeper: Keeper | None = None
        self._closed = False
        try:
            self.memory = memory if isinstance(memory, AssociativeMemory) else self._recall(memory)
            self.policy = Forager(self.memory, np.random.default_rng(seed))
            warm_up()
            self._save()  # a file that cannot be written is found before anything is learned
            self.world.session.join(seed)
        except BaseException:
            self.close()
            raise

    def _recall(self, file: str | PathLike[str] | None) -> AssociativeMemory:
        path = default_memory() if file is None else Path(file).expanduser()
        self._keeper = _keeper_near(path)
        source = next((known for known in (self._keeper.path, path) if known.exists()), None)
        return AssociativeMemory.load(source) if source else AssociativeMemory()

    @property
    def path(self) -> Path | None:
        """Where the memory is saved."""
        return self._keeper.path if self._keeper else None

    def start(self, task: Task | str | dict[str, Any]) -> Job:
        """Begin a task in the background."""
        task = Task.of(task)
        if self._closed:
            raise CogagentError("the agent has been closed")
        if self._busy:
            raise CogagentError(f"the agent is busy with '{self.world.tasks[0]}': wait for its result, or cancel it")
        self.world.tasks, self.world.cancelled, self.world.kick = [task], threading.Event(), None
        self._job = Job(self.world)
        threading.Thread(target=self._work, args=(task, self._job._future), daemon=True).start()
        return self._job

    def do(self, task: Task | str | dict[str, Any]) -> TaskResult:
        """Do a task, and say how it ended. Ctrl-C cancels it."""
        job = self.start(task)
        try:
            return job.result()
        finally:
            job.cancel()

    def status(self) -> dict[str, Any]:
        """The player's state as JSON values, for a planner. It may be asked for while a task runs."""
        if (terrain := self.world.session.terrain) is None:
            return {"connected": False}
        body = terrain.body
        if not self._busy:
            try:
                terrain.survey()
            except LiveError:
                return {"connected": False}
        players = {name: [round(axis, 1) for axis in at] for name, at in terrain.around.players.items()}
        state = {"position": list(body.position), "health": body.health, "food": body.food}
        task = str(self.world.tasks[0]) if self._busy else None
        return {"connected": True, **state, "inventory": dict(body.inventory), "players": players, "task": task}

    def close(self) -> None:
        """Cancel any task, leave the game, and stop the embedded server."""
        self._closed = True
        try:
            if self._job is not None:
                with suppress(CogagentError):  # whoever asked for the result has been told
                    self._job.cancel()
        finally:
            self.world.close()
            if self._keeper:
                self._keeper.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def _busy(self) -> bool:
        return self._job is not None and not self._job.done()

    def _work(self, task: Task, future: "Future[TaskResult]") -> None:
        try:
            future.set_result(self._play(task))
        except BaseException as error:
            future.set_exception(error)

    def _play(self, task: Task) -> TaskResult:
        try:
            (self.last_episode,) = Loop([self.world], self.policy, episodes=1, seed=self.seed, observer=self)
            return self.world.results[0]
        except LiveError as error:
            return TaskResult(str(task), False, error.kind, str(error), None, 0.0)
        finally:
            self._save()

    def tick(self, loop: Loop) -> None:
        if self._keeper:
            self._keeper.save_if_due(self.memory)

    def _save(self) -> None:
        if self._keeper:
            self._keeper.save(self.memory)
