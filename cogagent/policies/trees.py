"""The priming paper's two baselines: a batch decision tree and an incremental one."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from cogagent.memory.working import Cues
from cogagent.policies.imitator import Imitator

MAX_ATTRIBUTES = 10_000


class Tree(Imitator):
    """scikit-learn's decision tree, grown in full by information gain, with a column for each cue."""

    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__(rng)
        self.lessons: Counter[tuple[Cues, str]] = Counter()
        self.columns: dict[str, int] = {}
        self.tree: Any = None
        self._rated: dict[Cues, Any] = {}

    def study(self, cues: Cues, answer: str) -> None:
        self.lessons[cues, answer] += 1

    def review(self) -> None:
        from sklearn.tree import DecisionTreeClassifier

        names = dict.fromkeys(cue for cues, _ in self.lessons for cue in cues)
        if names:
            self.columns = {cue: column for column, cue in enumerate(names)}
            lines, answers = zip(*self.lessons, strict=True)
            self.tree = DecisionTreeClassifier(criterion="entropy", random_state=int(self.rng.integers(2**31)))
            self.tree.fit(self._table(lines), answers, sample_weight=list(self.lessons.values()))
            self._rated.clear()

    def rate(self, cues: Cues, among: Sequence[str]) -> dict[str, float]:
        if self.tree is None:
            return dict.fromkeys(among, 0.0)
        if cues not in self._rated:
            answers = self.tree.classes_.tolist()
            self._rated[cues] = dict(zip(answers, self.rate_all([cues], answers)[0].tolist(), strict=True))
        return {answer: self._rated[cues].get(answer, 0.0) for answer in among}

    def rate_all(self, lines: Sequence[Cues], among: Sequence[str]) -> Any:
        if self.tree is None:
            return np.zeros((len(lines), len(among)))
        return self.tree.predict_proba(self._table(lines)) @ (self.tree.classes_[:, None] == np.array(among))

    def _table(self, lines: Sequence[Cues]) -> Any:
        table = np.zeros((len(lines), len(self.columns)), np.float32)
        for row, cues in zip(table, lines, strict=True):
            row[[self.columns[cue] for cue in cues if cue in self.columns]] = 1
        return table


class Hoeffding(Imitator):
    """River's Hoeffding tree with its defaults. The nth cue is the value of the nth nominal attribute."""

    def __init__(self, rng: np.random.Generator) -> None:
        from river.tree import HoeffdingTreeClassifier

        super().__init__(rng)
        attributes: Any = range(MAX_ATTRIBUTES)
        self.tree: Any = HoeffdingTreeClassifier(nominal_attributes=attributes)

    def study(self, cues: Cues, answer: str) -> None:
        self.tree.learn_one(dict(enumerate(cues)), answer)

    def rate(self, cues: Cues, among: Sequence[str]) -> dict[str, float]:
        chances = self.tree.predict_proba_one(dict(enumerate(cues)))
        return {answer: chances.get(answer, 0.0) for answer in among}
