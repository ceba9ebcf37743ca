from random import Random

import pytest

from cogagent.skills import Skill
from cogagent.skills.text import spell


def commands(world):
    return set(map(spell, world.valid("recalled")))


@pytest.mark.parametrize("game", ["zork1", "detective"])
def test_recalled_commands_make_most_changes_of_the_exact_ones_for_far_fewer_probes(game, played):
    world, oracle, rng = played(game), played(game), Random(0)
    found = wanted = spent = exact = 0
    for step in range(600):
        before, skills = world.shared.probes, world.valid("recalled")
        spent += world.shared.probes - before
        if step % 60 == 59:
            oracle.restore(world.snapshot())
            before, state = oracle.shared.probes, world.turn.state
            ours, theirs = (
                world.emulator.probe(state, list(map(spell, each)))[:, 1] for each in (skills, oracle.valid())
            )
            found, wanted = found + len(set(ours) & set(theirs)), wanted + len(theirs)
            exact += oracle.shared.probes - before
        outcome = world.step(rng.choice(skills or [Skill("wait")]))
        if outcome.terminated or outcome.truncated:
            world.reset(0)
    assert found / wanted > 0.85
    assert spent / 600 < exact / 10 / 10


def test_a_door_that_opens_changes_the_answer_though_the_room_was_searched(played):
    world = played("zork1", "north", "east")
    assert "west" not in commands(world)
    world.step(Skill("open window"))
    assert {"west", "close window"} <= commands(world)
    world.step(Skill("close window"))
    assert "west" not in commands(world)


def test_a_thing_carried_to_a_known_room_can_be_dropped_there(played):
    world = played("zork1", "north")
    commands(world)
    for command in ("west", "open mailbox", "take leaflet"):
        world.step(Skill(command))
        commands(world)
    world.step(Skill("north"))
    assert any(skill.args == ("leaflet",) for skill in world.valid("recalled"))
