"""A lab task written in YAML."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from random import Random
from typing import Any

from pydantic import PositiveInt

from cogagent.errors import InputError, SettingError, placed
from cogagent.memory.chunk import Value
from cogagent.memory.expression import evaluate, symbol
from cogagent.memory.slot_table import Table
from cogagent.worlds.lab.design import (
    COUNTERS,
    RESULTS,
    UNTIL_FINISHED,
    Draws,
    Factors,
    Flag,
    Phase,
    ScreenPlan,
    Screens,
    term_over,
)
from cogagent.worlds.lab.experiment import Experiment, Response, Screen, Session

Trial = dict[str, Value]
_FRESH_START = Screen({}, 0, fresh=True)
_NONE: Mapping[Any, Any] = {}


class Task(Experiment):
    """One ``Phase``, written in place, or several named ``phases``. Each trial gives a row of results."""

    def __init__(
        self,
        trials: Table | None = None,
        factors: Factors = _NONE,
        draw: Draws = _NONE,
        screens: Screens = UNTIL_FINISHED,
        answer: Any = None,
        keys: Sequence[Any] = (),
        payoff: Mapping[Any, Any] = _NONE,
        blocks: PositiveInt = 1,
        repeats: PositiveInt = 1,
        shuffle: Flag = False,
        fresh: Flag = False,
        phases: Mapping[str, Phase] = _NONE,
    ) -> None:
        given = (trials, factors, draw, screens, answer, tuple(keys), payoff, blocks, repeats, shuffle, fresh)
        alone = Phase.model_construct(None, **dict(zip(Phase.model_fields, given, strict=True)))
        if phases and (beside := [name for name, value in alone if value != Phase.model_fields[name].default]):
            raise SettingError(f"with phases, {beside[0]} belongs inside each phase", (beside[0],))
        self._phases = [_Script(name, phase, ("phases", name)) for name, phase in phases.items()]
        self._phases = self._phases or [_Script(None, alone, ())]
        screens = [screen for script in self._phases for screen in script.phase.screens]
        self.fields = {field for screen in screens for field in screen.show}
        self.goal_slots = {slot for screen in screens for slot in screen.goal or ()}
        self.columns = list(dict.fromkeys(column for script in self._phases for column in script.columns))
        self.keys = list(dict.fromkeys(key for script in self._phases for key in script.keys))
        self.gives_rewards = any(each.payoff for each in self._phases) or any(
            screen.reward is not None for screen in screens
        )

    def session(self, random: Random) -> Session:
        for script in self._phases:
            for trial in script.trials(random):
                if script.phase.fresh:
                    yield _FRESH_START
                for place, plan in enumerate(script.plans):
                    try:
                        screen = plan.screen(trial)
                    except InputError as error:
                        raise SettingError(
                            f"in trial {trial['trial']}, {error}", ("world", *script.at, "screens", place)
                        ) from error
                    responses = [] if screen is None else (yield screen)
                    if place == script.scored:
                        script.score(trial, responses)
                        if script.payoff and trial["payoff"] is not None:
                            yield Screen({}, 0, reward=trial["payoff"])
                self.trials.append(trial)


class _Script:
    """One phase, parsed and checked."""

    def __init__(self, name: str | None, phase: Phase, at: tuple[str, ...]) -> None:
        self.name, self.phase, self.at, self.scored = name, phase, at, phase.scored_screen()
        with placed(*at):
            phase.check()
            self.rows = _crossed(phase)
            given = self._given_columns()
            self._parse_scoring(given)
            self.plans = []
            for place, written in enumerate(phase.screens):
                with placed("screens", place):
                    known = self.columns if place > self.scored else given
                    self.plans.append(ScreenPlan(written, known))

    def _given_columns(self) -> list[str]:
        with placed("draw"):
            self.draws = [(c, list(map(symbol, odds)), list(odds.values())) for c, odds in self.phase.draw.items()]
        own = [*self.rows[0], *self.phase.draw]
        if taken := [column for column in own if column in (*COUNTERS, *RESULTS) or own.count(column) > 1]:
            raise SettingError(f"the task already has a column named '{taken[0]}'; rename this one", ("trials",))
        return [*(COUNTERS[1:] if self.name else COUNTERS[2:]), *own]

    def _parse_scoring(self, given: list[str]) -> None:
        phase = self.phase
        written = "$answer" if phase.answer is None and "answer" in given else phase.answer
        self.serial = isinstance(written, list) or phase.screens[self.scored].until == "finish"
        with placed("answer"):
            listed = written if isinstance(written, list) else [] if written is None else [written]
            self.answer = [term_over(each, given) for each in listed]
        with placed("payoff"):
            self.payoff = {symbol(key): term_over(value, given) for key, value in phase.payoff.items()}
        with placed("keys"):
            self.keys = [*map(symbol, phase.keys), *self.payoff]
        self.places = [f"correct_{place + 1}" for place in range(len(listed))] if isinstance(written, list) else []
        optional = {"correct": self.answer, "payoff": self.payoff, "length": self.serial}
        self.columns = [*given, *(column for column in RESULTS if optional.get(column, True)), *self.places]

    def trials(self, random: Random) -> Iterator[Trial]:
        phase, number = self.phase, 0
        named = {"phase": self.name} if self.name else {}
        for block in range(1, phase.blocks + 1):
            for _ in range(phase.repeats):
                for row in sorted(self.rows, key=lambda _: random.random()) if phase.shuffle else self.rows:
                    number += 1
                    trial = {**named, "block": block, "trial": number, **row}
                    for column, values, odds in self.draws:
                        trial[column] = random.choices(values, odds)[0]
                    yield trial

    def score(self, trial: Trial, responses: list[Response]) -> None:
        """Add the results. A list of responses is right if it is the answer, item for item."""
        trial["response"], trial["rt"] = responses[0] if responses else (None, None)
        given = [response.value for response in responses] if self.serial else [trial["response"]]
        try:
            if self.answer:
                answer = [evaluate(term, trial) for term in self.answer]
                trial["correct"] = int(given == answer)
            if self.payoff:
                trial["payoff"] = evaluate(self.payoff.get(trial["response"]), trial)
        except InputError as error:
            raise SettingError(f"in trial {trial['trial']}, {error}", ("world", *self.at, "answer")) from error
        if self.serial:
            trial["length"] = len(given)
            if len(given) > 1:
                trial["response"], trial["rt"] = " ".join(map(str, given)), responses[-1].rt
            for place, column in enumerate(self.places):
                trial[column] = int(given[place : place + 1] == [answer[place]])


def _crossed(phase: Phase) -> list[Trial]:
    records: list[dict[str, Any]] = phase.trials.records if phase.trials else [{}]
    blank = dict.fromkeys(column for record in records for column in record)
    if twice := [column for column in phase.factors if column in blank]:
        raise SettingError(f"{twice[0]} is also a column of the trials", ("factors", twice[0]))
    with placed("factors"):
        levels = [[(column, symbol(level)) for level in each] for column, each in phase.factors.items()]
    return [{**blank, **record, **dict(combination)} for record in records for combination in product(*levels)]
