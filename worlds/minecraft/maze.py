"""The priming paper's maze: reach the gold block by choosing among five subgoals."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any

from pydantic import AfterValidator, Field, validate_call

from cogagent.errors import CogagentError, InputError, suggest
from cogagent.skills import Body, Skill, Verb
from cogagent.skills.minecraft import SUBGOALS, VERBS, Player, heading_to
from cogagent.skills.view import CUES, View
from cogagent.worlds import Metric, Observation, Outcome, World
from cogagent.worlds.minecraft.course import SECTIONS, Course, make_course
from cogagent.worlds.minecraft.expert import advise
from cogagent.worlds.minecraft.sketch import sketch
from cogagent.worlds.minecraft.voxels import FULL_HEALTH, VoxelBody

PATIENCE = 3
"""A course must be finished within this many times the expert's steps."""


def _known_section(name: str) -> str:
    if name not in SECTIONS:
        raise InputError(f"there is no section '{name}'; {suggest(name, SECTIONS)}")
    return name


Sections = Annotated[int, Field(ge=1, le=2000)]
Width = Annotated[int, Field(ge=3, le=31)]
SectionKinds = Annotated[tuple[Annotated[str, AfterValidator(_known_section)], ...], Field(min_length=1)]


class MazeWorld(World):
    """A new course for each seed: ``sections`` obstacles of the given ``kinds``, in a corridor ``width`` lanes wide.

    The reward is 1 at the goal, less a twentieth for each point of damage. Death or a touch of lava ends the episode.
    """

    metrics = {  # noqa: RUF012
        "finished": Metric("share of courses finished alive, within three times the expert's steps", 0, 1, lost=0),
        "steps": Metric("subgoals in a course, finished or not", low=0),
        "damage": Metric("health lost in a course, of 20", low=0, high=FULL_HEALTH),
    }
    skills = SUBGOALS
    verbs: Mapping[str, Verb] = VERBS
    cues = CUES
    privileges = frozenset({"expert"})

    @validate_call
    def __init__(self, sections: Sections = 20, width: Width = 5, kinds: SectionKinds = tuple(SECTIONS)) -> None:
        self.sections, self.width, self.kinds = sections, width, kinds

    def enter(self, course: Course) -> Body:
        """A body at the course's start, with its inventory. Live worlds override this.

        Only changes of the body's position matter, so the course may be built anywhere.
        """
        return VoxelBody(course.blocks(), course.start, course.inventory)

    def reset(self, seed: int) -> Observation:
        self.course = make_course(seed, self.sections, self.width, self.kinds)
        self.body = self.enter(self.course)
        self.player = Player(self.body)
        self.player.verbs.update(self.verbs)
        self.start = self.body.position
        self.shift = [here - there for here, there in zip(self.start, self.course.start, strict=True)]
        x, y, z = (there + shift for there, shift in zip(self.course.goal, self.shift, strict=True))
        self.goal = (x, y, z)
        self.started = self.body.time
        self.path = [self.start]
        self.choices: Counter[tuple[View, Skill]] = Counter()
        self.damage = 0.0
        self.finished = False
        return self._observe()

    def step(self, skill: Skill) -> Outcome:
        body = self.body
        time, health = body.time, body.health
        self.choices[self.player.view, skill] += 1
        success = self.player.perform(skill)
        self.path.append(body.position)
        harm = max(0.0, health - body.health)
        self.damage += harm
        lost = body.health <= 0 or body.touched_lava
        self.finished = not lost and body.position == self.goal
        ended = lost or self.finished
        reward = self.finished - harm / FULL_HEALTH
        return Outcome(self._observe(), reward, success, body.time - time, ended, not ended and self._out_of_steps())

    def record(self) -> dict[str, Any]:
        confusion = [[0] * len(SUBGOALS) for _ in SUBGOALS]
        for (view, skill), count in self.choices.items():
            if skill in SUBGOALS:
                confusion[SUBGOALS.index(advise(view))][SUBGOALS.index(skill)] += count
        return {
            "finished": self.finished,
            "damage": round(self.damage, 2),
            "seconds": round(self.body.time - self.started, 2),
            "start": list(self.start),
            "end": list(self.body.position),
            "goal": list(self.goal),
            "course": {"sections": self.sections, "width": self.width, "kinds": list(self.kinds)},
            "lanes": [x - self.shift[0] for x, _, _ in self.path],
            "rows": [z - self.shift[2] for _, _, z in self.path],
            "confusion": confusion,
        }

    def render(self) -> str:
        dx, dy, dz = self.shift
        return sketch(self.course, [(x - dx, y - dy, z - dz) for x, y, z in self.path], self.body.health)

    def _observe(self) -> Observation:
        player = self.player
        player.look(heading_to(self.body.position, self.goal))
        privileged = {"expert": advise(player.view)} if self.granted else None
        time = self.body.time - self.started
        return Observation(player.view.cues, player.possible(self.skills), time, None, None, privileged)

    def _out_of_steps(self) -> bool:
        # The expert takes at least a step a row, so its count is only needed once an episode has run long.
        steps = len(self.path) - 1
        return steps >= PATIENCE * self.course.goal[2] and steps >= PATIENCE * expert_steps(self.course)


@lru_cache(maxsize=64)
def expert_steps(course: Course) -> int:
    """How many subgoals the expert needs for a course."""
    body = VoxelBody(course.blocks(), course.start, course.inventory)
    player = Player(body)
    for steps in range(course.width * course.goal[2]):
        if body.position == course.goal:
            return steps
        player.look(heading_to(body.position, course.goal))
        player.perform(advise(player.view))
    raise CogagentError(f"the expert cannot finish the course of {', '.join(course.sections)}")
