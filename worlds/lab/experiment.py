"""The base of lab tasks: a script of timed screens, and the responses to them."""

from abc import abstractmethod
from collections.abc import Collection, Generator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import inf
from random import Random
from typing import Any, Literal, NamedTuple

from cogagent.errors import InputError
from cogagent.memory.chunk import Chunk, Value, is_number
from cogagent.skills import Skill
from cogagent.worlds.world import Observation, Outcome, World

WAIT = Skill("wait")
"""Let time pass until the screen changes. ``wait(until)`` stops at a given time."""


class Screen:
    """What a participant sees, for ``duration`` seconds or ``until`` their first response or their ``finish``.

    As the screen appears, ``fresh`` wipes a model's memory, ``goal`` replaces its goal and ``reward`` reaches it.
    """

    __slots__ = ("cues", "fresh", "goal", "milliseconds", "reward", "show", "until")

    def __init__(
        self,
        show: Mapping[str, Value],
        duration: float | None = None,
        until: Literal["response", "finish"] | None = None,
        *,
        goal: Mapping[str, Value] | None = None,
        reward: float | None = None,
        fresh: bool = False,
    ) -> None:
        if duration is not None and not (is_number(duration) and 0 <= duration < inf):
            raise InputError(f"a screen's duration is a number of seconds, 0 or more, not {duration}")
        if reward is not None and not is_number(reward):
            raise InputError(f"a reward is a number, not {reward}")
        self.show = Chunk(show)
        self.cues = tuple(f"{field}={value}" for field, value in self.show.slots.items())
        self.milliseconds = inf if duration is None else round(duration * 1000)
        self.until = until or ("response" if duration is None else None)
        self.goal = None if goal is None else Chunk(goal)
        self.reward, self.fresh = reward, fresh


class Response(NamedTuple):
    """A key, a spoken word or an output, and the seconds since its screen appeared."""

    value: Value
    rt: float


Session = Generator[Screen, list[Response], None]


@dataclass(slots=True)
class Scene(Observation):
    """An observation that also says when the screen is due to change."""

    appeared: tuple[Screen, ...] = ()
    """The screens that came since the last observation. All but the last took no time."""
    deadline: float = inf
    """In milliseconds."""


class Experiment(World):
    """Write ``session``: yield screens, receive each one's responses, and append a row to ``trials`` for each trial.

    The skills are ``press(key)``, ``say(word)``, ``finish(outputs..., time)`` and ``wait``. The first two may add a
    time, and after that, on a screen of fixed duration, the word "wait", which saves a step.
    """

    fields: Collection[str] | None = None
    """All that screens can show, for checking a model's slots. None means unknown."""
    goal_slots: Collection[str] = ()
    """The slots of any goals that screens set."""
    columns: Collection[str] | None = None
    """The columns of ``trials``, for checking a study's measures. None means unknown."""
    keys: Collection[Value] = ()
    """The keys on offer, for policies that choose among skills. Any key can be pressed."""
    gives_rewards: bool = True
    trials: list[dict[str, Value]]

    @abstractmethod
    def session(self, random: Random) -> Session:
        """One participant's screens. All chance comes from ``random``."""

    @cached_property
    def _offered(self) -> tuple[tuple[Skill, ...], tuple[Skill, ...]]:
        presses = tuple(Skill("press", (key,)) for key in self.keys)
        return presses, (*presses, WAIT)

    def reset(self, seed: int) -> Observation:
        self.trials = []
        self._session = self.session(Random(seed))
        self._now: float = 0
        outcome = self._next_screen(None, 0)
        if outcome.terminated:
            raise InputError("the task has no screen that lasts any time")
        return outcome.observation

    def step(self, skill: Skill) -> Outcome:
        verb, args = skill
        before = self._now
        if verb == "wait" and not args and self._deadline < inf:
            self._now = self._deadline
            return self._next_screen(self._responses, before)
        waits = len(args) == 3 and args[2] == "wait" and self._screen.until is None
        values, time = self._timed(verb, args[:2] if waits else args)
        if values is None or not before <= time <= self._deadline:
            return Outcome(self._scene(()), success=False)
        self._now = self._deadline if waits else time
        for value in values:
            self._responses.append(Response(value, (time - self._onset) / 1000))
        until = self._screen.until
        if self._now == self._deadline or (until and verb == "finish") or (until == "response" and values):
            return self._next_screen(self._responses, before)
        return Outcome(self._scene(()), 0.0, True, (time - before) / 1000)

    def record(self) -> dict[str, Any]:
        """The trials by column, which is a third of their size by row."""
        columns = dict.fromkeys(chain.from_iterable(self.trials))
        return {"trials": {column: [trial.get(column) for trial in self.trials] for column in columns}}

    def render(self) -> str:
        return f"{self._now / 1000:9.3f} s   {self._screen.show}"

    def _timed(self, verb: str, args: tuple[Any, ...]) -> tuple[tuple[Value, ...] | None, float]:
        """A skill's responses and their time, or None if the skill is not one of ours."""
        if verb in ("press", "say") and len(args) == 1:
            return args, self._now
        if args and is_number(args[-1]) and (verb == "finish" or len(args) == _ARGUMENTS.get(verb)):
            time = round(args[-1] * 1000)
            return args[:-1], min(time, self._deadline) if verb == "wait" else time
        return None, self._now

    def _scene(self, appeared: tuple[Screen, ...]) -> Scene:
        deadline = self._deadline
        offered = self._offered[deadline < inf]
        return Scene(self._screen.cues, offered, self._now / 1000, None, None, None, appeared, deadline)

    def _next_screen(self, responses: Any, before: float) -> Outcome:
        appeared: tuple[Screen, ...] = ()
        reward, over = 0.0, False
        try:
            while not appeared or not appeared[-1].milliseconds:
                self._screen = screen = self._session.send(responses)
                appeared += (screen,)
                self._responses: list[Response] = []
                responses = self._responses
                if screen.reward:
                    reward += screen.reward
        except StopIteration:
            over = True
            self._screen = _END
        self._onset, self._deadline = self._now, self._now + self._screen.milliseconds
        return Outcome(self._scene(appeared), reward, True, (self._now - before) / 1000, over)


_ARGUMENTS = {"press": 2, "say": 2, "wait": 1}
_END = Screen({}, 0)
