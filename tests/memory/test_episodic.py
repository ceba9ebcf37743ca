from collections import Counter

import numpy as np

from cogagent.memory.episodic import EpisodicMemory, Moment
from cogagent.memory.graph import Scene


def start():
    return Moment(None, ("", ()), "", "", Scene("hall", (), (), (), ""), 0, 0)


def step(before, command, room=None, score=None, held=None, feat=""):
    held = before.scene.held if held is None else held
    scene = before.scene._replace(room=room or before.scene.room, held=held)
    feats = before.feats | ({feat} if feat else set())
    score = before.score if score is None else score
    return Moment(before, (command, ()), command, "", scene, score, before.cost + 1, feat, feats)


def commands(moment):
    return [each.command for each in moment.way()]


def test_a_place_keeps_the_way_with_the_highest_score_and_then_the_shortest():
    memory, origin = EpisodicMemory(), start()
    memory.store(step(step(origin, "east", "yard"), "north", "attic"))
    memory.store(step(origin, "up", "attic"))
    memory.store(step(step(origin, "west", "shed"), "north", "attic"))
    assert commands(memory.places["attic", ""].moment) == ["up"]
    memory.store(step(step(origin, "pray", score=5), "up", "attic"))
    assert commands(memory.places["attic", ""].moment) == commands(memory.peak) == ["pray", "up"]
    assert commands(memory.places["attic", "score 0"].moment) == ["up"]


def test_a_thing_is_worth_a_detour_and_becomes_a_prize():
    memory, origin = EpisodicMemory(), start()
    taken = step(origin, "take lamp", held=("lamp",))
    for moment in (step(origin, "up", "attic"), taken, step(taken, "up", "attic")):
        memory.store(moment)
    assert commands(memory.places["attic", ""].moment) == ["take lamp", "up"]
    assert memory.prizes["thing", "lamp"].moment is taken


def test_a_feat_that_proves_commonplace_is_forgotten():
    memory, sung = EpisodicMemory(), step(start(), "sing", feat="nothing happens")
    memory.store(sung)
    assert memory.notable(sung) and ("hall", "nothing happens") in memory.places
    memory.dismiss("nothing happens")
    assert not memory.notable(sung) and ("hall", "nothing happens") not in memory.places
    assert memory.habits["hall"] == {}


def test_recall_prefers_high_scores_and_quiet_rooms_but_leaves_none_out():
    memory, origin, rng = EpisodicMemory(), start(), np.random.default_rng(0)
    for room, score in (("rich", 10), ("poor", 0), ("worn", 10)):
        memory.store(step(origin, room, room, score))
    memory.stays["worn"] = 200
    recalled = Counter(memory.recall(rng, 100, 2).scene.room for _ in range(300))
    assert recalled["rich"] > 1.5 * max(recalled["poor"], recalled["worn"])
    assert min(recalled["poor"], recalled["worn"]) > 10
