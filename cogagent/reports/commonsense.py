"""TextWorld Commonsense beside the published scores, and what the commonsense agent has learned and did."""

from collections.abc import Iterator, Mapping
from itertools import groupby, product
from typing import Any

from cogagent.experiments.cell import MEMORY_FILE
from cogagent.experiments.episodes import PHASES
from cogagent.experiments.result import Result
from cogagent.memory import AssociativeMemory
from cogagent.policies.commonsense import likeness, outcomes
from cogagent.reports.blocks import Listing, Section, Table
from cogagent.worlds.text.commonsense import OWN_SETS

SOURCE = "Murugesan, Chaudhury and Talamadupula (2022), Table 1"
AGENTS = ("Random", "Text", "SceneIT")
TABLE_1 = {
    "easy": ((0.52, 38.52, 0.51, 38.92), (0.82, 22.73, 0.75, 30.18), (0.96, 13.38, 0.88, 19.58)),
    "medium": ((0.49, 49.66, 0.54, 48.94), (0.74, 46.36, 0.69, 46.29), (0.70, 46.15, 0.78, 38.18)),
    "hard": ((0.49, 46.21, 0.31, 48.95), (0.62, 39.54, 0.41, 46.90), (0.77, 34.65, 0.59, 44.08)),
}
"""For each of the agents, the normalised score and the steps on the IN games, then on the OUT games."""
ADVANTAGES = (
    "Like every condition, it is given the admissible commands. Beyond that, it uses each as a verb and its objects. "
    "It has a pretrained sentence encoder, with weights for its evidence that were fitted on TextWorld Commonsense's "
    "training games and on model-labelled household things. It finds a room's name by TextWorld's layout of titles. It "
    "keeps a map and a record of its tries during an episode, and plans over them. Unprimed, it lacks only the encoder "
    "and the memory of which things go together."
)
ROWS = 25


def published(result: Result) -> Iterator[Section]:
    """The run's scores, then the published ones: of its level, or of every level if it was tested on a folder."""
    worlds = {name: each["world"] for name, each in result.conditions.items() if each["world"]["kind"] == "twc"}
    rows: list[list[str]] = []
    levels: set[str] = set()
    for name, world in worlds.items():
        games = world["test"] or world["game"] or "valid"
        level = world["level"] if games in ("valid", *OWN_SETS) else ""
        levels.update([level] if level else TABLE_1)
        if "normalised" in (metrics := result.summary["conditions"].get(name, {})):
            rows.append([name, level, games, *(f"{metrics[each]['mean']:.2f}" for each in ("normalised", "steps"))])
    for level, (split, at) in product((each for each in TABLE_1 if each in levels), (("IN", 0), ("OUT", 2))):
        for name, cells in zip(AGENTS, TABLE_1[level], strict=True):
            rows.append([f"{name}, published", level, split, *(f"{cell:.2f}" for cell in cells[at : at + 2])])
    columns = ("agent", "level", "test games", "normalised", "steps")
    tables: list[Table | str] = [Table(columns, rows, f"Published figures are from {SOURCE}.")]
    trained, tested = ({line.get("game") for line in result.episodes if line["phase"] == each} for each in PHASES)
    if both := (trained & tested) - {None}:
        tables.append(f"{len(both)} of the {len(tested)} test games were also trained on, unlike the paper's.")
    about = (
        "The paper's IN games are those called valid. Its OUT games have objects that training lacks; those called "
        "unseen and tuning are "
        "such games of cogagent's own, with model-labelled objects, and are not the paper's."
    )
    yield Section("Beside the published scores", [*tables, about])


def agent(result: Result) -> Iterator[Section]:
    """Its advantages, the first seed's memory, and the test episodes that were traced."""
    blocks: list[str | Table | Listing] = [ADVANTAGES]
    if (result.folder / MEMORY_FILE).exists():
        blocks += (table for table in _learned(result.memory) if table.rows)
    mine = {name for name, each in result.conditions.items() if each.get("policy", {}).get("kind") == "commonsense"}
    rows = (row for row in result.table("trace") if row["phase"] == "test" and row["condition"] in mine)
    episodes = groupby(rows, lambda row: (row["condition"], row["seed"], row["episode"]))
    for _, ((name, seed, episode), steps) in zip(range(ROWS), episodes, strict=False):
        blocks.append(Listing(f"{name}, seed {seed}, test episode {episode}", "\n".join(map(_line, steps))))
    yield Section("The commonsense agent", blocks)


def _learned(memory: AssociativeMemory) -> Iterator[Table]:
    links = [(weight, cue) for cue, outcome, weight in memory.links(outcomes.RELATION) if outcome == "gain"]
    best: dict[str, tuple[str, str, str]] = {}
    for weight, cue in sorted(links, reverse=True):
        command, _, read = cue.partition(outcomes.READ)
        if "_" in read and weight > 0:
            verb, _, other = command.partition(" | ")
            best.setdefault(read, (read, other.join(verb.rsplit("OBJ", 1)) if other else verb, f"{weight:.1f}"))
    caption = "The sentences that most prime a gain, each with its command. The thing that a sentence names is _."
    yield Table(("read", "primes", "strength"), list(best.values())[:ROWS], caption)
    partners: dict[str, list[str]] = {}
    for cue, partner, _ in sorted(memory.links(likeness.RELATION)):
        if cue.startswith("= "):
            partners.setdefault(partner, []).append(cue.removeprefix("= "))
    ranked = sorted(partners.items(), key=lambda entry: -len(entry[1]))[:ROWS]
    rows = [(partner, ", ".join(things[:ROWS])) for partner, things in ranked]
    yield Table(("second object", "first objects"), rows, "The things that have paid together.")


def _line(row: Mapping[str, Any]) -> str:
    action, aim = row["action"], row["notes"].get("for", "")
    remarks = (f"{row['priors'][action]:.2f}" if action in row["priors"] else "", f"for {aim}" if aim != action else "")
    return f"{action:<50} {'+' if row['reward'] > 0 else ' '} {'  '.join(remarks)}".rstrip()
