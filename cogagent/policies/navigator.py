"""A policy for text games whose plans may hold the long skill ``go_to(room)``."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from cogagent.loop import Context, Decision, Policy
from cogagent.memory.graph import KnowledgeGraph
from cogagent.memory.phrases import Vocabulary
from cogagent.skills import Skill
from cogagent.skills.text import spell

GO_TO = "go_to"
_WRITTEN = re.compile(rf"{GO_TO}\((.+)\)")


@dataclass(slots=True)
class _Journey:
    graph: KnowledgeGraph
    skills: Iterator[Skill]
    last: str | None = None


class Navigator(Policy):
    """Gives its ``commands`` in each episode, and then waits. A subclass may ``plan`` for itself instead.

    It maps the game as it plays. ``go_to(room)`` is carried out, counted and logged one move at a time.
    """

    def __init__(self, commands: tuple[str, ...] = ()) -> None:
        self.commands = commands
        self.graphs: dict[int, KnowledgeGraph] = {}
        """One for each world of the batch. Its map lasts from one episode to the next."""
        self._journeys: dict[int, _Journey] = {}

    def privileges(self, learning: bool) -> Collection[str]:
        return ("describe", "grammar")

    def plan(self, context: Context, graph: KnowledgeGraph) -> Iterable[Skill]:
        """The episode's skills. In a generator, ``context`` and ``graph`` are up to date after each one."""
        for command in self.commands:
            written = _WRITTEN.fullmatch(command.strip())
            yield Skill(GO_TO, (written[1],)) if written else Skill(command)

    def begin(self, context: Context) -> None:
        if context.index not in self.graphs:
            self.graphs[context.index] = KnowledgeGraph(Vocabulary.of(context.ask("grammar")))
        graph = self.graphs[context.index]
        self._journeys[context.index] = _Journey(graph, self._steps(context, graph))

    def decide(self, context: Context) -> Decision:
        journey = self._journeys[context.index]
        journey.graph.see(journey.last, context.observation.text or "", *context.ask("describe"))
        cues = context.working.buffers["percept"] = journey.graph.cues()
        skill = next(journey.skills, Skill("wait"))
        journey.last = spell(skill)
        return Decision(skill, cues)

    def _steps(self, context: Context, graph: KnowledgeGraph) -> Iterator[Skill]:
        for skill in self.plan(context, graph):
            yield from map(Skill, graph.go_to(str(skill.args[0]))) if skill.verb == GO_TO else (skill,)
