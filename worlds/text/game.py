"""What all text games share as worlds: the protocol of an episode, its line, and a run's scores."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, ClassVar

from cogagent.worlds.world import Metric, World

LAST_EPISODES = 100
SEEDS = 2**31
CHOOSES_AMONG = "chooses among the valid actions"
"""An advantage, which a world or a policy may bring."""


class TextGame(World):
    """A world whose skills are commands. ``Observation.arrays`` has the game's ``score`` and ``max_score``."""

    metrics: ClassVar[Mapping[str, Metric]] = {
        "score": Metric(f"mean final score of the last {LAST_EPISODES} training episodes"),
        "best": Metric("highest final score of a training episode"),
        "normalised": Metric("score over the game's maximum", high=1),
        "score_new_seeds": Metric("mean final score on game seeds never trained on, with learning off"),
        "normalised_new_seeds": Metric("score_new_seeds over the game's maximum", high=1),
        "steps": Metric("commands in an episode", low=0),
        "probes": Metric("commands tried on the emulator outside play, in all", low=0, total=True),
    }
    lasting = ("game", "game_seed", "max_score")

    @classmethod
    def summarise(cls, episodes: Sequence[Mapping[str, Any]]) -> dict[str, float]:
        """An episode that the budget cut short counts towards means only if none was whole."""
        summary = {"probes": float(sum(line.get("probes", 0) for line in episodes))}
        trained, tested = ([line for line in episodes if line["phase"] == phase] for phase in ("train", "test"))
        for lines, suffix in ((trained or tested, ""), (tested if trained else [], "_new_seeds")):
            whole = [line for line in lines if not line.get("cut")] or lines
            scored = whole[-LAST_EPISODES:] if lines is trained else whole
            for name in ("score", "normalised") if suffix else ("score", "normalised", "steps"):
                if values := [line[name] for line in scored if line.get(name) is not None]:
                    summary[name + suffix] = fmean(values)
        if not episodes or not is_scored(episodes):
            return {name: summary[name] for name in ("probes", "steps") if name in summary}
        return summary | {"best": float(max(line["score"] for line in trained or tested))}


def is_scored(episodes: Sequence[Mapping[str, Any]]) -> bool:
    """Whether the lines' scores are the game's. Jericho gives a maximum of 0 where it cannot read the score."""
    return any(line["score"] for line in episodes) or all(line.get("max_score") != 0 for line in episodes)


def scored(score: float, max_score: float | None) -> dict[str, Any]:
    """The fields of an episode's line that give its score."""
    return {"score": score, "max_score": max_score} | ({"normalised": score / max_score} if max_score else {})


def jericho_seed(seed: int) -> int:
    """The number that plays this seed in plain Jericho, which takes 0 for the walkthrough's and −1 for the clock.

    Only a seed's low 31 bits reach a game.
    """
    return seed % SEEDS or -SEEDS


def screen(command: str, text: str, status: str) -> str:
    """A turn as a player sees it."""
    return "\n".join(filter(None, (command and f"> {command}", text.strip(), f"[{status}]")))
