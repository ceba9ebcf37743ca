"""The maze and the tool bandit, built on the embedded server and played live."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field, validate_call

from cogagent.skills import Skill
from cogagent.worlds import Metric, Observation, Outcome, World
from cogagent.worlds.minecraft.course import GROUND, SECTIONS, Course
from cogagent.worlds.minecraft.live.body import LiveBody
from cogagent.worlds.minecraft.live.faults import LiveError
from cogagent.worlds.minecraft.live.login import Mineflayer, Version
from cogagent.worlds.minecraft.live.packages import installed
from cogagent.worlds.minecraft.live.server import VERSION
from cogagent.worlds.minecraft.live.stage import Stage
from cogagent.worlds.minecraft.live.view import View, ViewSetting
from cogagent.worlds.minecraft.maze import MazeWorld, SectionKinds, Width
from cogagent.worlds.minecraft.tools import TOOLS, Blocks, ToolWorld

WALKING_SPEED = 4.317
"""Blocks a second."""


class _Staged(World):
    """A world whose server starts when it is first needed, and again after a fault."""

    repeatable = False

    def _configure(self, version: str, mineflayer: str | None, view: ViewSetting) -> None:
        self.version, self.mineflayer, self.view = version, mineflayer, View(view)
        self.shows = self.view.wanted
        self.live: Stage | None = None

    def _on_stage(self, arrange: Callable[[Stage], LiveBody]) -> LiveBody:
        if self.live is not None:
            with suppress(LiveError):
                return arrange(self.live)
            self.close()
        installed(self.mineflayer, viewer=self.view.wanted)
        self.live = Stage(self.version, self.mineflayer)
        self.view.follow(self.live.body)
        return arrange(self.live)

    def show(self, skill: Skill, cues: Sequence[str], priors: Mapping[str, float] | None) -> None:
        self.view.show(skill, cues, priors, self._status())

    def _status(self) -> str:
        return ""

    def close(self) -> None:
        if self.live is not None:
            self.live.close()
            self.live = None


class LiveMazeWorld(_Staged, MazeWorld):
    """``courses`` new courses of the maze, in real time. Positions in an episode's line are the server's."""

    metrics = {  # noqa: RUF012
        "finished": MazeWorld.metrics["finished"],
        "seconds": Metric("seconds on the clock for a course", low=0),
        "pace": Metric("a course's seconds over those of a plain walk of its length", low=0),
        "steps": MazeWorld.metrics["steps"],
    }

    @validate_call
    def __init__(
        self,
        courses: Annotated[int, Field(ge=1)] = 3,
        sections: Annotated[int, Field(ge=1, le=500)] = 20,
        width: Width = 5,
        kinds: SectionKinds = tuple(SECTIONS),
        version: Version = VERSION,
        mineflayer: Mineflayer | None = None,
        view: ViewSetting = False,
    ) -> None:
        MazeWorld.__init__(self, sections, width, kinds)
        self._configure(version, mineflayer, view)
        self.episodes = courses

    def enter(self, course: Course) -> LiveBody:
        return self._on_stage(lambda stage: stage.stand(course))

    def reset(self, seed: int) -> Observation:
        observation = super().reset(seed)
        assert self.live is not None
        self._reported = {"start": self.live.reported(), "goal": self.live.server.above("gold_block")}
        self._began = self._ended = time.monotonic()
        return observation

    def step(self, skill: Skill) -> Outcome:
        outcome = super().step(skill)
        self._ended = time.monotonic()
        return outcome

    def record(self) -> dict[str, Any]:
        end = None
        with suppress(LiveError):
            end = self.live.reported() if self.live else None
        seconds = self._ended - self._began
        return super().record() | {
            **self._reported,
            "end": end,
            "finished": self.finished and end == self._reported["goal"],
            "seconds": round(seconds, 2),
            "pace": round(seconds * WALKING_SPEED / self.course.goal[2], 3),
        }

    def _status(self) -> str:
        return f"row {self.body.position[2]} of {self.goal[2]}"


class LiveToolWorld(_Staged, ToolWorld):
    """The tool bandit in real time. The reward is 1 if the measured dig time is well below a bare hand's.

    Dig times are the client's own: it works them out and waits that long, and flying-squid trusts it.
    """

    @validate_call
    def __init__(
        self,
        blocks: Blocks,
        tries: Annotated[int, Field(ge=1)] = 10,
        shuffle: bool = False,
        version: Version = VERSION,
        mineflayer: Mineflayer | None = None,
        view: ViewSetting = False,
    ) -> None:
        ToolWorld.__init__(self, blocks, tries, shuffle)
        self._configure(version, mineflayer, view)

    def stage(self, block: str) -> LiveBody:
        blocks = {(x, GROUND - 1, z): "bedrock" for x in range(-2, 3) for z in range(-2, 4)} | {(0, GROUND, 1): block}
        return self._on_stage(lambda stage: stage.set(blocks, (0, GROUND, 0), dict.fromkeys(TOOLS.values(), 1)))

    def reset(self, seed: int) -> Observation:
        observation = super().reset(seed)
        self.stage(self.blocks[self.name])  # a server that cannot start then ends the run, not each episode
        return observation

    def step(self, skill: Skill) -> Outcome:
        outcome = super().step(skill)
        outcome.reward = float(outcome.success and self.live is not None and self.live.body.dug_quickly)
        return outcome

    def _status(self) -> str:
        return self.render().partition("\n")[0]
