"""A task as a config describes it: its trials, and the screens of each."""

from collections.abc import Collection, Mapping, Sequence
from math import isclose, prod
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from cogagent.errors import InputError, SettingError, placed, suggest
from cogagent.files.validation import Share
from cogagent.memory.chunk import Value
from cogagent.memory.declarative_settings import Switch
from cogagent.memory.expression import Term, evaluate, parse, parse_comparison, variables
from cogagent.memory.slot_table import Table
from cogagent.worlds.lab.experiment import Screen

MAX_TRIALS = 1_000_000
"""For one participant, in one phase."""
RESULTS = ("response", "rt", "correct", "payoff", "length")
COUNTERS = ("participant", "phase", "block", "trial")
_VERDICTS = {"correct": "$correct = 1", "wrong": "$correct = 0"}


class WrittenScreen(BaseModel):
    """Any value may use the trial's columns as $variables, and after the scored screen $response, $rt and $correct."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    show: dict[str, Any] = {}
    duration: Annotated[float, Field(ge=0)] | str | None = None
    until: Literal["response", "finish"] | None = None
    scored: Annotated[bool, Switch] = False
    when: str | None = None
    goal: dict[str, Any] | None = None
    reward: float | str | None = None


Factors = Mapping[str, Annotated[list[Any], Field(min_length=1)]]
Draws = Mapping[str, dict[Any, Share]]
Screens = Annotated[Sequence[WrittenScreen], Field(min_length=1)]
Flag = Annotated[bool, Switch]
UNTIL_FINISHED = (WrittenScreen(until="finish"),)


class Phase(BaseModel):
    """Each of ``blocks`` goes ``repeats`` times through the rows of ``trials``, crossed with the ``factors``."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    trials: Table | None = None
    factors: Factors = {}
    draw: Draws = {}
    screens: Screens = UNTIL_FINISHED
    answer: Any = None
    keys: Sequence[Any] = ()
    payoff: Mapping[Any, Any] = {}
    blocks: PositiveInt = 1
    repeats: PositiveInt = 1
    shuffle: Flag = False
    fresh: Flag = False

    def check(self) -> None:
        rows = len(self.trials.records) if self.trials else 1
        if self.blocks * self.repeats * rows * prod(map(len, self.factors.values())) > MAX_TRIALS:
            raise SettingError(f"a participant may have {MAX_TRIALS:,} trials in a phase at most", ("blocks",))
        for column, odds in self.draw.items():
            if not isclose(sum(odds.values()), 1, abs_tol=0.011):
                raise SettingError(f"the chances of {column} add up to {sum(odds.values()):g}, not 1", ("draw", column))
        if len(scored := [place for place, screen in enumerate(self.screens) if screen.scored]) > 1:
            raise SettingError("only one screen of a trial can be scored", ("screens", scored[1], "scored"))

    def scored_screen(self) -> int:
        """The screen whose response counts: the one marked so, or the first that waits for one, or the first."""
        ranks = [(screen.scored, bool(screen.until or screen.duration is None)) for screen in self.screens]
        return ranks.index(max(ranks))


def term_over(written: object, columns: Collection[str]) -> Term:
    """A value whose variables are all among the columns."""
    return _known(parse(written), columns)


def _known(term: Term, columns: Collection[str]) -> Term:
    for name in variables(term):
        if name not in columns:
            raise InputError(f"${name} is not a column at this point; {suggest(name, columns)}")
    return term


class ScreenPlan:
    """A written screen, parsed. It makes each distinct ``Screen`` once."""

    def __init__(self, written: WrittenScreen, columns: Collection[str]) -> None:
        self._until = written.until
        self._show = self._slots("show", written.show, columns)
        self._goal = None if written.goal is None else self._slots("goal", written.goal, columns)
        self._duration = self._number("duration", written.duration, columns)
        self._reward = self._number("reward", written.reward, columns)
        with placed("when"):
            self._when = written.when and _known(parse_comparison(_VERDICTS.get(written.when, written.when)), columns)
        terms = [*self._show.values(), *(self._goal or {}).values(), self._duration, self._reward, self._when]
        self._needs = tuple(dict.fromkeys(name for term in terms for name in variables(term)))
        self._made: dict[tuple[Value, ...], Screen | None] = {}

    def screen(self, trial: Mapping[str, Value]) -> Screen | None:
        """The screen in a trial, or None if its ``when`` is false."""
        key = tuple(map(trial.get, self._needs))
        if key not in self._made:
            if len(self._made) >= 10_000:
                self._made.clear()
            self._made[key] = self._make(dict(zip(self._needs, key, strict=True)))
        return self._made[key]

    def _make(self, trial: Mapping[str, Value]) -> Screen | None:
        if self._when and not evaluate(self._when, trial):
            return None
        return Screen(
            {field: evaluate(term, trial) for field, term in self._show.items()},
            evaluate(self._duration, trial),
            self._until,
            goal=None if self._goal is None else {slot: evaluate(term, trial) for slot, term in self._goal.items()},
            reward=evaluate(self._reward, trial),
        )

    @staticmethod
    def _slots(key: str, written: Mapping[str, Any], columns: Collection[str]) -> dict[str, Term]:
        terms = {}
        for slot, value in written.items():
            with placed(key, slot):
                terms[slot] = term_over(value, columns)
        return terms

    @staticmethod
    def _number(key: str, written: float | str | None, columns: Collection[str]) -> Term:
        with placed(key):
            term = term_over(written, columns)
            if isinstance(term, str):
                raise InputError(f"{key} must be a number or use a $column, not '{written}'")
            return term
