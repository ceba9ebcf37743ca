import pytest

import cogagent
from cogagent.errors import CogagentError, InputError
from cogagent.experiments.result import Result
from cogagent.memory import AssociativeMemory
from cogagent.worlds.minecraft.tools import best_tools
from cogagent.worlds.text.mine import draw_blocks

SMALL = {"seeds": 1, "seed": 3, "world.blocks": 6, "loop.worlds": 8, "budget.steps": 240}
SOURCE = {"world": {"blocks": 6}, "policy": {"kind": "bandit", "relation": "tool"}, "loop": {"worlds": 1}}
SOURCE |= {"budget": {"steps": 40}}
SMALL |= {f"conditions.reverse-{name}.study.source": SOURCE for name in ("primed", "blank")}
BANDIT = {"policy": {"kind": "bandit", "relation": "tool"}, "budget.steps": 20, "loop.worlds": 1}
BLOCKS = draw_blocks(6, 3)


def regret(result, name):
    return result.summary["conditions"][name]["regret"]["mean"]


def learned(result, name):
    memory = AssociativeMemory.load(result.folder / "cells" / name / "3" / "source")
    return {cue: item for cue, item, _ in memory.links("tool")}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return cogagent.run("transfer", SMALL, out=tmp_path_factory.mktemp("transfer"), workers=1)


@pytest.mark.parametrize("direction", ["", "reverse-"])
def test_priming_halves_the_regret(result, direction):
    assert regret(result, f"{direction}primed") < regret(result, f"{direction}blank") / 2
    assert regret(result, f"{direction}blank") > 0


def test_regret_counts_the_steps_that_were_no_right_dig(result):
    right = [f"dig {block.split('_')[-1]} with {best_tools(block)[0]}" for block in BLOCKS]
    lines = [line for line in result.episodes if (line["condition"], line["phase"]) == ("blank", "train")]
    assert sum(line["steps"] for line in lines) == 240
    wasted = 0
    for line in lines:
        ahead = list(right)
        for action in line["actions"]:
            if action == ahead[0]:
                ahead.pop(0)
            else:
                wasted += 1
    assert regret(result, "blank") == wasted


@pytest.mark.parametrize(("name", "field"), [("primed", "block"), ("reverse-primed", "game")])
def test_the_memory_comes_from_the_other_world_alone(result, name, field):
    source = result.folder / "cells" / name / "3" / "source"
    assert f'"{field}"' in (source / "episodes.jsonl").read_text()
    assert all(field not in line for line in result.episodes if line["condition"] == name)
    assert {block: learned(result, name)[block] for block in BLOCKS} == {
        block: best_tools(block)[0] for block in BLOCKS
    }
    assert not (result.folder / "cells" / name.replace("primed", "blank") / "3" / "source").exists()


def test_the_report_gives_each_directions_ratio(result):
    page = (result.folder / "report.html").read_text()
    assert f"<td>{regret(result, 'primed') / regret(result, 'blank'):.3f} [" in page
    assert "<td>reverse-primed</td><td>reverse-blank</td>" in page


def test_an_untraced_episode_is_replayed_with_its_priming(result):
    rows = Result(result.folder).trace("reverse-primed", episode=2)
    assert max(rows[0]["priors"], key=rows[0]["priors"].get) == best_tools(BLOCKS[2])[0]


def test_unseen_keeps_the_mines_blocks_out_of_minecraft(tmp_path):
    settings = SMALL | BANDIT | {"study.unseen": True, "study.source.world.tries": 5}
    result = cogagent.run("transfer", settings, only="primed", out=tmp_path, workers=1)
    lines = (result.folder / "cells/primed/3/source/episodes.jsonl").read_text()
    assert lines.count("\n") == 479 - len(BLOCKS)
    assert not any(f'"{block}"' in lines for block in BLOCKS)


@pytest.mark.parametrize(
    ("overrides", "error", "message"),
    [
        ({"study.source.policy.relaton": "tool"}, InputError, "study.source.policy.relaton.*did you mean 'relation'"),
        ({"study.source.world": {"kind": "minecraft-maze"}}, InputError, "one must be text-mine"),
        ({"study.source.policy": {"kind": "random"}}, CogagentError, "wrote nothing to the memory"),
        ({"memory.keep": "kept.safetensors"}, InputError, "starts from its source's memory"),
    ],
)
def test_a_transfer_that_cannot_work_is_refused(tmp_path, overrides, error, message):
    with pytest.raises(error, match=message):
        cogagent.run("transfer", SMALL | BANDIT | overrides, only="primed", out=tmp_path, workers=1)
