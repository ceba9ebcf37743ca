"""A run of SceneIT: its scores beside its paper's on Jericho's games, and its pictures."""

from collections.abc import Iterator
from statistics import fmean

from cogagent.experiments.result import Result
from cogagent.reports import explanations, pictures
from cogagent.reports.blocks import Section, Table

TABLE_2 = {
    "detective": 317.7,
    "enchanter": 21.6,
    "inhumane": 15.83,
    "karn": 0.0,
    "snacktime": 20.0,
    "spellbrkr": 40.0,
    "zork1": 43.58,
    "zork3": 2.67,
}
"""SceneIT's scores in Murugesan et al., "Eye of the Beholder", 2022."""


def sections(result: Result) -> Iterator[Section]:
    """The table is left out of a run that played none of the paper's games."""
    if cells := [row for row in result.table("games") if row["known_as"] in TABLE_2]:
        rows = []
        for game in dict.fromkeys(cell["known_as"] for cell in cells):
            own = [cell for cell in cells if cell["known_as"] == game]
            scores = ([cell["score"] for cell in own if cell["condition"] == name] for name in result.conditions)
            ours = [f"{fmean(each):.1f}" if each else "" for each in scores]
            rows.append([game, own[0]["max_score"], f"{TABLE_2[game]:g}", *ours])
        caption = (
            "Table 2 of Murugesan et al. (2022) has means of ten full runs. Ours are from a short run of at most "
            f"{max(cell['steps'] for cell in cells):,} steps a game, with priors from the memory unless they are off."
        )
        table = Table(("game", "maximum", "Table 2", *result.conditions), rows, caption)
        yield Section("Beside SceneIT's published scores", [table])
    yield from pictures.sections(result)


def shakg_sections(result: Result) -> Iterator[Section]:
    """SHA-KG's explanations, unless a condition without pictures has brought them, and the count of pictures."""
    if all(own.get("policy", {}).get("kind") != "shakg" for own in result.conditions.values()):
        yield from explanations.sections(result)
    yield from pictures.sections(result)
