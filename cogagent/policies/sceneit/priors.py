"""SHA-KG's priors, for a policy that chooses among the commands on offer."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cogagent.memory import AssociativeMemory
from cogagent.policies.shakg.encoder import View
from cogagent.policies.shakg.priors import GENERAL, IN_VIEW, WAY, Primer, cues_of
from cogagent.policies.shakg.senses import NOTHING, Lexicon
from cogagent.skills.text import spell

OPENING = {"way": 3.5, "general": 1.5, "untried": 4.0}
"""The kinds of prior, and what the gate starts by adding to a logit for an activation of 1."""


class CommandPrimer(Primer):
    """The memory primes the ``way`` to reward from a scene, and templates and objects in ``general``.

    SHA-KG's other priors tell which commands are possible, which the world tells this policy. A command is ``untried``
    by 1 / (1 + the times that this episode has given it in this scene).
    """

    def __init__(self, memory: AssociativeMemory, lexicon: Lexicon) -> None:
        super().__init__(memory, lexicon, (), None)
        self.tries: dict[int, dict[str, dict[str, int]]] = {}

    def of_commands(self, world: int, view: View) -> NDArray[np.float32]:
        """Kinds × the commands on offer. Where several rows of a kind prime a command, the highest counts."""
        rows, codes = self.prime(world, view, ()), np.array(view.sight.codes)
        # SHA-KG lifts the things in view over those in other rooms. Here that would lift a command over "go east".
        rows = rows.copy()
        rows[(rows[:, 0] == GENERAL) & (rows[:, 1] == NOTHING), 4] -= IN_VIEW
        priors = np.empty((len(OPENING), len(codes)), np.float32)
        for own, kind in zip(priors, (WAY, GENERAL), strict=False):
            chosen = rows[rows[:, 0] == kind][:, None]
            fits = ((chosen[..., 1:4] == codes) | (chosen[..., 1:4] == NOTHING)).all(2)
            own[:] = (fits * chosen[..., 4]).max(0, initial=0)
        tries = self._tries(world, view)
        priors[-1] = [1 / (1 + tries.get(spell(skill), 0)) for skill in view.sight.valid]
        return priors

    def chose(self, world: int, view: View, choice: int) -> None:
        """Note a command in working memory, in training and in a test alike."""
        skill, tries = view.sight.valid[choice], self._tries(world, view)
        self.did(world, view, skill)
        tries[spell(skill)] = tries.get(spell(skill), 0) + 1

    def end(self, world: int) -> None:
        """Forget a world's episode."""
        self.tries.pop(world, None)
        self.trails.pop(world, None)

    def state(self) -> dict[str, Any]:
        return super().state() | {"tries": list(self.tries.items())}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        self.tries = dict(state["tries"])

    def _tries(self, world: int, view: View) -> dict[str, int]:
        return self.tries.setdefault(world, {}).setdefault(cues_of(view.sight, view.score).scene, {})
