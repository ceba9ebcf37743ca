"""The knowledge graph and the priors, as text for a prompt."""

import re
from collections.abc import Iterator
from contextlib import suppress

from cogagent.errors import InputError
from cogagent.memory import AssociativeMemory
from cogagent.memory.graph import KnowledgeGraph
from cogagent.policies.habits import TEMPLATE, cues_of, reinforce
from cogagent.skills import Skill
from cogagent.skills.text import SLOT, spell

SUGGESTIONS = 10


class Knowledge:
    """Follows one episode. A command that changes the world teaches the memory."""

    def __init__(self, memory: AssociativeMemory) -> None:
        self.memory, self.graph = memory, KnowledgeGraph()

    def reinforce(self, command: str) -> None:
        """Learn from a command that worked in the scene last seen."""
        things = "|".join(map(re.escape, sorted(self._things(), key=len, reverse=True)))
        pattern, command = re.compile(rf"(?<= )(?:{things or '(?!)'})\b"), command.lower()
        if len(objects := tuple(pattern.findall(command))) <= 2:
            reinforce(self.memory, self.graph.scene, pattern.sub(SLOT, command), objects)

    def way(self, answer: str) -> Iterator[str]:
        """The commands for an answer such as "go_to(Kitchen)". There are none if the map has no such room."""
        if asked := re.fullmatch(r"go_to\((.+)\)", answer):
            with suppress(InputError):
                yield from self.graph.go_to(asked[1].strip("'\" "))

    def priors(self) -> dict[str, float]:
        """The commands that the scene primes most, with their activations."""
        things, scene = self._things(), self.graph.scene
        groups = [(), *((each,) for each in things), *((a, b) for a in scene.held for b in things if a != b)]
        active = {
            spell(Skill(template, objects)): activation
            for objects in groups
            for template, activation in self.memory.prime(cues_of(scene, objects), relation=TEMPLATE).items()
            if template.count(SLOT) == len(objects)
        }
        return dict(sorted(active.items(), key=lambda entry: -entry[1])[:SUGGESTIONS])

    def _things(self) -> list[str]:
        return list(dict.fromkeys((*self.graph.present(self.graph.scene), *self.graph.scene.held)))


def priors_prompt(priors: dict[str, float]) -> str:
    """Priors as lines of text. It is empty while the memory knows nothing."""
    lines = [f"{command} ({activation:.2f})" for command, activation in priors.items()]
    return "\n".join(["Commands that have worked in scenes like this, the likeliest first:", *lines]) if lines else ""
