"""The priming paper's two offline studies, on the expert's decisions in the maze."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from cogagent.errors import SettingError
from cogagent.experiments.cell import MEMORY_FILE, Cell
from cogagent.experiments.condition import Condition
from cogagent.experiments.episodes import first_seed
from cogagent.experiments.study import Study
from cogagent.files.validation import Share
from cogagent.loop import Loop, Transition
from cogagent.memory.warm import warm_up
from cogagent.policies.imitator import Imitator
from cogagent.policies.simple import Expert
from cogagent.skills.minecraft import SUBGOALS
from cogagent.skills.view import CUES, KINDS
from cogagent.worlds import Metric

ANSWERS = [skill.verb for skill in SUBGOALS]
MIN_DECISIONS = 100
MAX_STEPS_A_DECISION = 500
"""How long to look for the rarest subgoal."""

Array = NDArray[Any]
Decisions = Annotated[int, Field(ge=MIN_DECISIONS, le=1_000_000)]
Folds = Annotated[int, Field(ge=2, le=100)]

_CUES = np.array(CUES, object)


class _Recorder(Expert):
    def __init__(self) -> None:
        self.views: dict[str, list[tuple[str, ...]]] = {answer: [] for answer in ANSWERS}

    def learn(self, transitions: Sequence[Transition]) -> None:
        for transition in transitions:
            self.views[transition.decision.skill.verb].append(transition.observation.cues)


def balanced_decisions(cell: Cell, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Equally many of the expert's decisions for each subgoal, shuffled, as indices into ``CUES`` and ``ANSWERS``."""
    count = min(count, max(MIN_DECISIONS, cell.condition.budget.steps or count))
    each, recorder = count // len(ANSWERS), _Recorder()
    with closing(cell.condition.world.build(phase="train")) as world:
        for _ in Loop([world], recorder, steps=count * MAX_STEPS_A_DECISION, seed=first_seed(cell, "train", world)):
            if min(map(len, recorder.views.values())) >= each:
                break
        else:
            rare = min(ANSWERS, key=lambda answer: len(recorder.views[answer]))
            raise SettingError(f"the expert hardly ever chooses {rare} in these courses", ("world",))
    codes = {cue: code for code, cue in enumerate(CUES)}
    drawn = [views[index] for views in recorder.views.values() for index in rng.permutation(len(views))[:each]]
    order = rng.permutation(len(drawn))
    return np.array([[codes[cue] for cue in cues] for cues in drawn])[order], order // each


def mutate(views: Array, rate: float, rng: np.random.Generator) -> Array:
    """Each feature is redrawn from the four kinds of block with the chance ``rate``, so it may stay as it was."""
    redrawn = views - views % len(KINDS) + rng.integers(len(KINDS), size=views.shape)
    return np.where(rng.random(views.shape) < rate, redrawn, views)


class _Learner:
    """A new policy with a new memory, taught and tested on coded decisions."""

    def __init__(self, cell: Cell, rng: np.random.Generator) -> None:
        self.cell, self.rng = cell, rng
        self.memory = cell.condition.memory.build()
        self.policy: Imitator = cell.condition.policy.build(memory=self.memory, rng=rng)

    def teach(self, views: Array, answers: Array) -> "_Learner":
        for cues, answer in zip(_CUES[views].tolist(), answers.tolist(), strict=True):
            self.policy.study(tuple(cues), ANSWERS[answer])
        self.policy.review()
        self.cell.record.steps += len(answers)
        return self

    def confusion(self, views: Array, answers: Array) -> Array:
        """How often each of the expert's answers (rows) met each choice (columns). Ties are broken at random."""
        ratings = self.policy.rate_all(list(map(tuple, _CUES[views].tolist())), ANSWERS)
        chosen = ((ratings == ratings.max(axis=1, keepdims=True)) * (1 + self.rng.random(ratings.shape))).argmax(axis=1)
        return np.bincount(answers * len(ANSWERS) + chosen, minlength=len(ANSWERS) ** 2).reshape(len(ANSWERS), -1)

    def save(self) -> None:
        if self.memory.relations:
            self.memory.save(self.cell.folder / MEMORY_FILE)


class _SubgoalStudy(Study):
    def check(self, condition: Condition) -> None:
        if tuple(getattr(condition.world.factory, "cues", ())) != CUES:
            raise SettingError(f"the {condition.study.kind} study needs a maze, such as minecraft-maze", ("world",))
        policy = condition.policy.build(memory=condition.memory.build(), rng=np.random.default_rng(0))
        if not isinstance(policy, Imitator):
            raise SettingError("this study needs a policy that learns from an expert, such as primed", ("policy",))
        if given := sorted(condition.budget.model_dump(exclude_none=True, exclude={"steps"})):
            raise SettingError("this study plays no episodes; study.decisions sets its size", ("budget", given[0]))
        if condition.memory.keep:
            raise SettingError("each fold has a new memory, so there is none to keep", ("memory", "keep"))

    def prepare(self, condition: Condition) -> None:
        warm_up()


def _report(cell: Cell, confusion: Array, **fields: Any) -> float:
    error = float(1 - confusion.trace() / confusion.sum())
    cell.write("errors", {**fields, "error": error, "confusion": confusion})
    return error


class Incremental(_SubgoalStudy):
    """Cross-validation in ``folds``, with a test after each of ``increments`` shares of the training data."""

    def __init__(
        self, decisions: Decisions = 1500, folds: Folds = 10, increments: Annotated[int, Field(ge=1, le=50)] = 10
    ) -> None:
        self.decisions, self.folds, self.increments = decisions, folds, increments

    def metrics(self, condition: Condition) -> Mapping[str, Metric]:
        return {"error": Metric("share of held-out decisions that differ from the expert's, over all increments", 0, 1)}

    def run(self, cell: Cell) -> Mapping[str, float]:
        views, answers = balanced_decisions(cell, self.decisions, cell.rng("memory"))
        rng = cell.rng("policy")
        confusions = np.zeros((self.increments, len(ANSWERS), len(ANSWERS)), int)
        for fold in range(self.folds):
            held = np.arange(len(answers)) % self.folds == fold
            learner = _Learner(cell, rng)
            for confusion, lines in zip(
                confusions, np.array_split(np.flatnonzero(~held), self.increments), strict=True
            ):
                confusion += learner.teach(views[lines], answers[lines]).confusion(views[held], answers[held])
            cell.progress((fold + 1) / self.folds)
        learner.save()
        errors = [_report(cell, each, share=(step + 1) / self.increments) for step, each in enumerate(confusions)]
        return {"error": float(np.mean(errors))}


class Noise(_SubgoalStudy):
    """Trains on each one of ``folds`` and tests on the rest, with either side mutated at each of ``rates``.

    The metrics are those at the rate ``reported``.
    """

    def __init__(
        self,
        decisions: Decisions = 1500,
        folds: Folds = 20,
        rates: tuple[Share, ...] = (0.1, 0.2, 0.3, 0.4, 0.5),
        reported: Share = 0.2,
    ) -> None:
        self.decisions, self.folds, self.reported = decisions, folds, reported
        self.rates = sorted({0.0, reported, *rates})

    def metrics(self, condition: Condition) -> Mapping[str, Metric]:
        return {
            "error_clean": Metric("share of test decisions that differ from the expert's, with no mutation", 0, 1),
            "error_noisy_test": Metric(f"the same, with {self.reported:.0%} of the test's features redrawn", 0, 1),
            "error_noisy_train": Metric(f"the same, with {self.reported:.0%} of the training features redrawn", 0, 1),
        }

    def run(self, cell: Cell) -> Mapping[str, float]:
        data, rng = cell.rng("memory"), cell.rng("policy")
        views, answers = balanced_decisions(cell, self.decisions, data)
        confusions = {
            (side, rate): np.zeros((len(ANSWERS),) * 2, int) for side in ("test", "train") for rate in self.rates
        }
        for fold in range(self.folds):
            taught = np.arange(len(answers)) % self.folds == fold
            clean = _Learner(cell, rng).teach(views[taught], answers[taught])
            for rate in self.rates:
                mutated = mutate(views, rate, data)
                misled = _Learner(cell, rng).teach(mutated[taught], answers[taught]) if rate else clean
                confusions["test", rate] += clean.confusion(mutated[~taught], answers[~taught])
                confusions["train", rate] += misled.confusion(views[~taught], answers[~taught])
            cell.progress((fold + 1) / self.folds)
        clean.save()
        errors = {key: _report(cell, each, mutated=key[0], rate=key[1]) for key, each in confusions.items()}
        noisy = {f"error_noisy_{side}": errors[side, self.reported] for side in ("test", "train")}
        return {"error_clean": errors["test", 0.0], **noisy}
