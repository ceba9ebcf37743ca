"""Trains and tests an agent on one text game or on a list of them, and sets the scores beside published ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import update_wrapper
from math import inf
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from cogagent.errors import SettingError
from cogagent.experiments import text_scores
from cogagent.experiments.cell import Cell
from cogagent.experiments.condition import Condition
from cogagent.experiments.episodes import Episodes, Session, world_class
from cogagent.experiments.study import Conclusion
from cogagent.files.validation import one_or_more
from cogagent.loop import Context, Decision
from cogagent.loop.loop import FalseStarts
from cogagent.policies.explorer import Explorer
from cogagent.reports.latex import latex
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds import Metric, World
from cogagent.worlds.text.jericho import JerichoWorld
from cogagent.worlds.text.story import StoryPath

CURVE_MEAN = Metric("mean normalised score of all training episodes", high=1)
_Games = Annotated[tuple[StoryPath, ...], BeforeValidator(one_or_more), Field(min_length=1)]


class JerichoGames(JerichoWorld):
    """The ``jericho`` world for a list of games, of which the ``text-games`` study gives one to each agent."""

    def __init__(self, game: Sequence[Path], **settings: Any) -> None:
        if len(game) > 1:
            raise SettingError("a list of games needs study: {kind: text-games}", ("game",))
        super().__init__(game[0], **settings)

    # Its settings are read from its signature, which is JerichoWorld's but for the type of ``game``.
    update_wrapper(__init__, JerichoWorld.__init__)
    __init__.__annotations__ = __init__.__annotations__ | {"game": _Games}


class TextGames(Episodes):
    """Episodes of a text game, or of each of a list of games with an agent of its own. Metrics are means over games."""

    def parts(self, condition: Condition) -> Sequence[str | None]:
        games = condition.world.settings.get("game")
        return list(map(str, games)) if isinstance(games, tuple) and len(games) > 1 else (None,)

    def check(self, condition: Condition) -> list[SettingError]:
        games = self.parts(condition)
        if len(games) > 1 and condition.memory.keep:
            raise SettingError("several games cannot keep their memories in one file", ("memory", "keep"))
        if len(games) > 1 and condition.policy.settings.get("load"):
            raise SettingError("a trained policy belongs to one game, and world.game lists several", ("policy", "load"))
        for number, game in enumerate(games):
            if game in games[:number]:
                raise SettingError(f"{game} is listed twice", ("world", "game", number))
        found = list(super().check(_with_game(condition, games[0])) or ())
        for game in games[1:]:  # One that Jericho knows can fail no check that the first has passed.
            if world_class(condition).fragile((own := _with_game(condition, game)).world.settings):
                found += super().check(own) or ()
        return found

    def metrics(self, condition: Condition) -> Mapping[str, Metric]:
        return {**super().metrics(condition), "curve_mean": CURVE_MEAN}

    def run(self, cell: Cell) -> Mapping[str, float]:
        cell.condition = _with_game(cell.condition, cell.part)
        session = _GameSession(cell)
        try:
            session.live()
        except FalseStarts as error:
            if cell.part is None:
                raise
            cell.write("given_up", {"why": f"{cell.part} was given up: {error}"})
        lines = [{**line, "actions": None} for line in cell.read("episodes")]
        metrics = world_class(cell.condition).summarise(lines) | text_scores.curve_mean(lines)
        session.describe(lines, metrics)
        return metrics

    def conclude(self, condition: Condition, cells: Sequence[Cell]) -> Conclusion:
        conclusion = super().conclude(condition, cells)
        rows = text_scores.table([row for cell in cells for row in cell.read("games")])
        advantages = text_scores.advantages(condition, cells[0].record.privileges)
        conclusion.failure = "; ".join(row["why"] for cell in cells for row in cell.read("given_up")) or None
        conclusion.files["scores.csv"] = text_scores.with_advantages(rows, advantages)
        printed = text_scores.beside_published(rows, condition.name, advantages)
        conclusion.files[f"scores-{condition.name}.tex"] = latex(printed)
        return conclusion


class _GameSession(Session):
    """Names the game in what it writes, and tells an explorer how long its training will last."""

    def __init__(self, cell: Cell) -> None:
        super().__init__(cell)
        self.game = Path(str(one_or_more(cell.condition.world.settings.get("game", "game"))[0])).stem
        if isinstance(self.policy, Explorer):
            budget = cell.condition.budget
            self.policy.expect(budget.steps or inf, budget.train or inf)

    def decided(self, world: World, context: Context, decision: Decision) -> None:
        super().decided(world, context, replace(decision, skill=Skill(spell(decision.skill))))
        self._rows[context.index]["game"] = self.game

    def describe(self, lines: Sequence[Mapping[str, Any]], metrics: Mapping[str, float]) -> None:
        """Write the small tables that the report reads in place of the episodes."""
        most = next((line["max_score"] for line in lines if line.get("max_score")), None)
        known = next((line["game"] for line in lines if "game" in line), self.game)
        steps = sum(line["steps"] for line in lines if line["phase"] == "train")
        self.cell.write("games", {"game": self.game, "known_as": known, "max_score": most, **metrics, "steps": steps})
        curve = text_scores.curve(lines, self.cell.condition.loop.worlds) if "score" in metrics else ()
        for table, rows in (("curve", curve), ("graph", self._triples())):
            for row in rows:
                self.cell.write(table, {"game": self.game, **row})

    def _triples(self) -> Iterator[dict[str, Any]]:
        if not isinstance(self.policy, Explorer) or self.policy.episodic.peak is None:
            return
        graph = self.policy.graph
        walked = {(step.origin.scene.room, step.scene.room) for step in self.policy.episodic.peak.way() if step.moved}
        for subject, relation, target in graph.triples():
            leads = graph.exits.get(subject, {}).get(relation) == target
            kind = {"exit": leads, "on_best_way": leads and (subject, target) in walked}
            yield {"subject": subject, "relation": relation, "object": target, **kind}


def _with_game(condition: Condition, game: str | None) -> Condition:
    return condition if game is None else condition.vary({"world.game": game})
