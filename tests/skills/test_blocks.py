import csv
import math

from cogagent.skills.blocks import MATERIALS, dig_seconds, fastest_tool
from cogagent.skills.view import OFFSETS, POSITIONS


def test_every_break_time_matches_the_oracle(data):
    with (data / "minecraft/dig-seconds-1.16.5.csv").open() as file:
        rows = {row.pop("block"): row for row in csv.DictReader(file)}
    assert set(rows) == {name for name, material in MATERIALS.items() if material.hardness}
    for block, row in rows.items():
        assert {tool: dig_seconds(block, tool) for tool in row} == {tool: float(time) for tool, time in row.items()}


def test_what_the_oracle_leaves_out():
    assert [dig_seconds(block) for block in ("poppy", "bedrock", "water", "air")] == [0, math.inf, math.inf, math.inf]
    assert dig_seconds("dirt", submerged=True) == 5 * dig_seconds("dirt")
    assert [fastest_tool(block, ["dirt", "iron_axe"]) for block in ("oak_log", "stone")] == ["iron_axe", None]


def test_codes_follow_the_games_compass():
    south, east = OFFSETS[0, 1], OFFSETS[1, 0]
    assert len(set(POSITIONS)) == 24
    assert (south["f1d1"], south["l1"], south["r1f1u2"]) == ((0, -1, 1), (1, 0, 0), (-1, 2, 1))
    assert (east["f2"], east["l1"]) == ((2, 0, 0), (0, 0, -1))
