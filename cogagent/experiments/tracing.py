"""Turns a loop's decisions into the rows of a cell's ``trace`` table."""

from typing import Any

from cogagent.experiments.cell import Cell
from cogagent.loop import Context, Decision, Observer, Transition
from cogagent.skills.text import SLOT, spell
from cogagent.worlds import World


class Tracer(Observer):
    """Writes the episodes that the config's ``trace`` names, and shows every episode to the cell's watcher."""

    def __init__(self, cell: Cell) -> None:
        self.cell = cell
        self._rows: dict[int, dict[str, Any]] = {}

    def keeps(self, episode: int) -> bool:
        """Whether an episode's trace is stored."""
        trace = self.cell.condition.trace
        if trace == "first":
            return episode == 0 and self.cell.seed == self.cell.condition.seeds[0]
        return episode in trace if isinstance(trace, list) else trace == "all"

    def traces(self, episode: int) -> bool:
        return self.cell.watch is not None or self.keeps(episode)

    def decided(self, world: World, context: Context, decision: Decision) -> None:
        row = self._rows[context.index] = {
            "phase": "train" if context.learning else "test",
            "episode": context.episode,
            "step": context.steps,
            "time": context.observation.time,
            "frame": world.render() or context.observation.text or "",
            "cues": list(decision.cues or context.working.cues()),
            "priors": dict(decision.priors or {}),
            "choice": spell(decision.skill) if SLOT in decision.skill.verb else str(decision.skill),
            "notes": dict(decision.notes or {}),
        }
        if self.cell.watch:
            self.cell.watch({"condition": self.cell.condition.name, "seed": self.cell.seed, **row})

    def stepped(self, transition: Transition) -> None:
        row, outcome = self._rows.pop(transition.context.index), transition.outcome
        if self.keeps(transition.context.episode):
            result = {"reward": outcome.reward, "success": outcome.success, "fault": outcome.fault}
            self.cell.write("trace", row | {"action": outcome.action or row["choice"]} | result)
