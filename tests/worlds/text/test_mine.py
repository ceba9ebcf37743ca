import json
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds.minecraft.tools import TOOLS, ToolWorld, best_tools
from cogagent.worlds.text.mine import MAX_BLOCKS, TextMine, draw_blocks

BLOCKS = {"oak_door": "axe", "light_gray_wool": "shears", "end_stone": "pickaxe", "sand": "shovel"}


@pytest.fixture
def mine():
    return TextMine(list(BLOCKS))


def test_it_has_minecrafts_cues_skills_and_rewards(mine):
    minecraft, seen = ToolWorld(list(BLOCKS)), mine.reset(0)
    for number, tool in enumerate(BLOCKS.values()):
        there = minecraft.reset(number)
        assert (seen.cues, seen.skills) == (there.cues, there.skills)
        for skill in sorted(seen.skills, key=lambda skill: skill.args[1] == tool):
            outcome = mine.step(skill)
            theirs = minecraft.step(skill)
            assert (outcome.reward, outcome.success) == (theirs.reward, theirs.success) == (skill.args[1] == tool, True)
        seen = outcome.observation
    assert outcome.terminated
    assert "out of the mine" in seen.text
    assert (mine.record()["regret"], mine.record()["won"]) == (16, True)


def test_nothing_that_can_be_read_gives_the_tool_away(mine):
    views = set()
    for number, (block, tool) in enumerate(BLOCKS.items()):
        noun = block.split("_")[-1]
        replies = [mine.step(Skill(f"examine {thing}")).observation.text for thing in (noun, *TOOLS)]
        wrong = {mine.step(skill).observation.text for skill in mine.valid() if skill.args[1] != tool}
        text = repr([mine.describe(), replies, wrong, list(map(spell, mine.valid()))])
        text = text.replace(" an ", " a ")
        views.add(text.replace(block.replace("_", " "), "X").replace(noun, "X").replace(f"Gallery {number + 1}", ""))
        assert mine.step(Skill(f"dig {noun} with {tool}")).reward == 1
    assert len(views) == 1


def test_plain_textworld_plays_it_alike(mine):
    import textworld

    env = textworld.start(mine.record()["game"], textworld.EnvInfos(admissible_commands=True, score=True))
    state, seen, rng, done = env.reset(), mine.reset(0), Random(0), False
    while not done:
        digs = [f"dig {block.replace('_', ' ')} with {tool}" for _, (block, tool) in seen.skills]
        assert state.admissible_commands == [*sorted(digs), "inventory", "look"]
        outcome = mine.step(rng.choice(seen.skills))
        (state, score, done), seen = env.step(outcome.action), outcome.observation
        assert (score, done) == (mine.record()["score"], outcome.terminated)
    assert state.won


def test_every_command_that_breaks_nothing_is_regret(mine):
    for command in ("look", "drop axe", "xyzzy", "dig axe with door"):
        assert not mine.step(Skill(command)).success
    mine.step(Skill("dig oak_door axe"))
    line = json.loads(json.dumps(mine.record()))
    assert (line["score"], line["regret"]) == (1, 4)
    lines = [line | {"phase": phase, "steps": 5} for phase in ("train", "train", "test")]
    assert TextMine.summarise(lines)["regret"] == 8


@given(st.integers(1, 30), st.integers(0, 10**6))
def test_no_tool_is_right_more_often_than_another(count, seed):
    blocks = draw_blocks(count, seed)
    counts = Counter(tool for block in blocks for tool in best_tools(block))
    assert len(set(blocks)) == counts.total() == count
    assert max(counts.values()) - min(counts[tool] for tool in TOOLS if tool != "hoe") <= 1


@pytest.mark.parametrize(
    ("blocks", "message"),
    [("[snad]", "did you mean 'sand'"), ("[glass]", "no single fastest tool"), (MAX_BLOCKS + 1, str(MAX_BLOCKS))],
)
def test_a_mine_that_cannot_be_made_is_refused(cli, tmp_path, blocks, message):
    (tmp_path / "mine.yaml").write_text(
        f"world: {{kind: text-mine, blocks: {blocks}}}\npolicy: random\nbudget: {{train: 1}}"
    )
    done = cli("check", "mine.yaml")
    assert done.status == 2
    assert message in done.err
