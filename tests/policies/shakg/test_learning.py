from statistics import fmean

import numpy as np
import pytest
import torch

from cogagent.memory import AssociativeMemory
from cogagent.policies.shakg import ShaKG
from cogagent.policies.shakg.drrn import DRRN
from cogagent.policies.shakg.priors import FAILED, RULES, WAY, name_of, shuffle
from cogagent.policies.shakg.tdqn import TDQN

QUICK = {"rate": 0.01, "rollout": 2}
PLAIN = {"priors": "none", "training": QUICK}
POLICIES = {
    "primed": {"training": QUICK},
    "plain": PLAIN,
    **{name: PLAIN | {"attention": name} for name in ("ungrouped", "no-high", "no-low", "none")},
    **{name: PLAIN | {"graphs": name} for name in ("no-relational", "no-temporal", "no-history")},
    "drrn": {"kind": DRRN, "training": {"rate": 0.005, "batch": 32}},
    "tdqn": {"kind": TDQN, "epsilon": 0.3, "training": {"rate": 0.005, "batch": 32}},
}


@pytest.mark.parametrize("name", POLICIES)
def test_each_policy_learns_a_tiny_game(name, agent, play):
    """A player that does not read the door's colour wins half of its episodes at most."""
    policy = agent(**POLICIES[name])
    play(policy, 3000, worlds=16 if "kind" in POLICIES[name] else 32, world={"prize": 10})
    assert fmean(play(policy, 400, worlds=32, seed=10**6, learning=False)) > 0.8


def test_priors_lead_a_slow_network_unless_they_are_shuffled(agent, play):
    slow = {"rate": 1e-5}
    scores = {
        each: fmean(play(agent(priors=each, training=slow), 1000)[-100:]) for each in ("memory", "none", "shuffled")
    }
    assert scores["memory"] > 0.8
    assert max(scores["none"], scores["shuffled"]) < 0.2


def test_a_saved_memory_leads_a_new_network_and_a_test_teaches_it_nothing(agent, play, tmp_path):
    memory = AssociativeMemory()
    play(agent(memory), 1200)
    memory.save(tmp_path / "memory")
    loaded = AssociativeMemory.load(tmp_path / "memory")
    assert fmean(play(agent(loaded), 400, learning=False)[-100:]) > 0.8
    np.testing.assert_equal(loaded.entries(), memory.entries())


def test_the_explorers_relations_and_a_relation_of_tools_prime_it(agent, play):
    memory = AssociativeMemory()
    for _ in range(10):
        memory.observe(["north"], ["no object", "north"], "template")
        for colour in ("red", "blue"):
            memory.observe([f"{colour} key"], [colour, "unlock"], "tool")

    def score(memory, **settings):
        return fmean(play(agent(memory, **settings), 1500, learning=False))

    tools = AssociativeMemory()
    tools.observe(["red key"], ["red", "unlock"], "tool")
    tools.observe(["blue key"], ["blue", "unlock"], "tool")
    assert score(None, consult="tool") + 0.2 < score(tools, consult="tool") < score(memory, consult="tool") - 0.1


def test_a_rewarded_tool_is_taught_to_the_named_relation(agent, play):
    memory = AssociativeMemory()
    play(agent(memory, relation="tool"), 500)
    assert [list(memory.prime([colour], relation="tool")) for colour in ("red", "blue")] == [["red key"], ["blue key"]]


def test_the_memory_holds_only_commands_that_were_played(agent, play):
    memory, played = AssociativeMemory(), set()
    policy = agent(memory)
    did = policy.senses.did
    policy.senses.did = lambda context, skill: (played.add(name_of(skill)), did(context, skill))
    play(policy, 3, worlds=1)
    held = {item for relation in RULES for _, item, _ in memory.links(relation)}
    assert set() < held <= played


def test_a_failed_command_counts_against_its_last_choice_alone(agent, play):
    policy = agent()
    play(policy, 100)
    template, door, key = policy.lexicon.find("unlock OBJ with OBJ", ["door", "red key"])
    lifts = {}
    for kind in (FAILED, WAY):
        priors, codes = [np.array([[kind, template, door, key, 1]], np.float32)], torch.tensor([[template, door, key]])
        decoding = policy.network.decoder(torch.zeros(1, 16), [{door, key}], priors, codes)
        slots = zip(decoding.primed, decoding.unprimed, codes[0], strict=True)
        lifts[kind] = [(primed - plain)[0, code].sign().item() for primed, plain, code in slots]
    assert lifts == {FAILED: [0, 0, -1], WAY: [1, 1, 1]}


def test_shuffling_keeps_the_activations_and_the_graph_mask():
    priors = np.array([[0, 3, 7, -1, 0.5], [1, 3, 9, 7, 1.0], [2, -1, 20, -1, 0.25]], np.float32)
    drawn = np.stack([shuffle(priors, {7, 9, 20}, 5, np.random.default_rng(seed)) for seed in range(50)])
    assert (drawn[:, :, [0, 4]] == priors[:, [0, 4]]).all()
    assert ((drawn == -1) == (priors == -1)).all()
    assert (drawn[:, 0, 1:3] == drawn[:, 1, [1, 3]]).all()
    assert (set(drawn[:, 0, 1]), set(drawn[:, 0, 2])) == ({0, 1, 2, 3, 4}, {7, 9, 20})


def test_the_last_worlds_of_a_batch_make_no_small_updates(agent, play, monkeypatch):
    """They would set the running means and variances by which the trained network plays."""
    policy, sizes, judge = agent(**PLAIN), [], ShaKG.judge
    monkeypatch.setattr(
        ShaKG, "judge", lambda self, views, choices: sizes.append(len(views)) or judge(self, views, choices)
    )
    play(policy, 10**6, worlds=8, episodes=24)
    assert 2 * 8 <= min(sizes) <= max(sizes) < 3 * 8
    assert 0 <= policy.trainer.curves.steps - sum(sizes) < 2 * 8
