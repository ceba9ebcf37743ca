import re

import pytest

import cogagent
from cogagent.experiments.explanation import Graph
from cogagent.loop import Decision, Policy
from cogagent.registry import find
from tests.toys import KEYS

HOSTILE = "<script>[/x]$a^$\x1b[2J"
CHAIN = [(f"room {number}", "north", f"room {number + 1}") for number in range(40)]


class Talker(Policy):
    def __init__(self, levels: tuple[str, ...] = ("text", "graphs")):
        self.levels = levels

    def decide(self, context):
        attention = {"text": {"description": 0.75, "feedback": 0.25}, "graphs": {"rooms": 0.125, "held": 0.875}}
        held = [("you", "have", HOSTILE)] * (context.steps == 1)
        notes = {
            "attention": {level: attention[level] for level in self.levels},
            "graphs": {"rooms": {"triples": CHAIN, "top": {"room 30": 0.5}}, "held": {"triples": held, "top": {}}},
            "prior_share": context.steps / 10,
        }
        return Decision(KEYS[0], notes=notes)


@pytest.fixture(autouse=True)
def registered():
    cogagent.register("policy", "talker", Talker)
    cogagent.register("report", "talker", find("report", "shakg"))


def run(folder, **policy):
    config = {"world": "lights", "policy": {"kind": "talker", **policy}, "budget": {"train": 1, "test": 1}}
    return cogagent.run(config, out=folder, workers=1)


def test_a_cut_graph_keeps_what_is_nearest_to_its_top_nodes():
    graph = Graph([*CHAIN, ("far", "in", "away")], {"room 30": 1.0})
    assert sorted(graph.nearest(4)) == CHAIN[28:32]
    assert sorted(graph.nearest(100)) == sorted(graph.triples)


def test_the_report_and_replay_explain_each_step(tmp_path, cli):
    result = run(tmp_path / "run")
    page, steps = (result.folder / "report.html").read_text(), result.episodes[-1]["steps"]
    assert "Explanations: default, test episode 0" in page
    assert re.findall(r"priors&#39; share (\d+)%", page) == [str(10 * step) for step in range(steps)]
    assert page.count("text: description 0.75, feedback 0.25") == page.count("top of rooms: room 30 0.50") == steps
    assert page.count("+ you | have | &lt;script") == page.count("- you | have | &lt;script") == 1
    assert "<script>" not in page
    assert "rooms: 0.12 (12 of 40 triples)" in next(result.folder.glob("figures/graphs-0-*.svg")).read_text()
    shown = cli("replay", result.folder, "--step", 1).out
    assert re.search(r"priors' share +10%", shown)
    assert re.search(r"held +0.875 █{21} ", shown)
    assert "room 30 0.50" in shown
    assert "34 more" in shown
    assert "<script>[/x]$a^$?[2J" in shown


def test_a_level_that_the_network_lacks_is_left_out(tmp_path):
    plot = (run(tmp_path, levels=["graphs"]).folder / "figures/attention-0.svg").read_text()
    assert "sub-graphs" in plot
    assert "description" not in plot
