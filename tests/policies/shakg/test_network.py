"""The network against the paper's equations, written out for one state at a time."""

import numpy as np
import pytest
import torch

from cogagent.loop import Observer
from cogagent.neural.attention import GroupedAttention, top_sums
from cogagent.policies.shakg import ShaKG
from cogagent.policies.shakg.decoder import valid_loss
from cogagent.policies.shakg.encoder import score_bits
from cogagent.policies.shakg.graphs import EpisodeGraph
from cogagent.skills import Skill


def weights(layer):
    return [each.detach().double().numpy() for each in layer.parameters()]


def level(layer, query, channels):
    """Equations 4 to 6, or 7 to 9. ``channels`` is size × channels. b_A is arbitrary, as it must make no difference."""
    w_i, w_q, b_q, w_a = weights(layer)
    hidden = np.tanh(w_i @ channels + (w_q @ query + b_q)[:, None])
    scores = np.exp(w_a @ hidden + np.linspace(-1, 1, len(w_a))[:, None])
    alpha = scores / scores.sum(axis=1, keepdims=True)
    return query + sum(alpha[:, i] * channels[:, i] for i in range(channels.shape[1])), alpha


class Recording(ShaKG):
    def remember(self, transition, view, choice, after):
        vars(self).setdefault("met", []).append((view, choice))
        super().remember(transition, view, choice, after)


@pytest.mark.parametrize("attention", ["stacked", "ungrouped"])
def test_the_state_follows_equations_3_to_9(attention, agent, play):
    policy = agent(kind=Recording, attention=attention)
    play(policy, 300)
    encoder, views = policy.network.encoder, [view._replace(score=-5) for view, _ in policy.met[-12:]]
    with torch.no_grad():
        encoding = encoder(views)
        for row, view in enumerate(views):
            graphs = encoder.graphs([view.graphs])[0].numpy()
            texts = np.stack([gru([text])[0] for gru, text in zip(encoder.texts, view.texts, strict=True)], axis=1)
            (w_init, b_init), (w_low, b_low) = weights(encoder.query), weights(encoder.narrow)
            q_high = w_init @ np.concatenate([graphs[0], [1, 1, 0, 1] + [0] * 12]) + b_init
            q_low, alpha_high = level(encoder.high, q_high, texts)
            state, alpha_low = level(encoder.low, w_low @ q_low + b_low, graphs[1:].T)
            state = (state - encoder.standardise.mean.numpy()) / np.sqrt(encoder.standardise.variance.numpy() + 0.01)
            assert (len(graphs), texts.shape[1]) == (5, 4)
            for ours, theirs in zip(encoding, (state, alpha_high.T, alpha_low.T), strict=True):
                np.testing.assert_allclose(ours[row], theirs, atol=1e-4)


def test_the_summary_of_attention_is_a_softmax_of_top_25_sums():
    alpha = GroupedAttention(60)(torch.randn(1, 60), 5 * torch.randn(1, 4, 60))[1][0].detach()
    sums = np.exp([sum(sorted(channel)[-25:]) for channel in alpha.tolist()])
    np.testing.assert_allclose(top_sums(alpha), sums / sums.sum(), rtol=1e-4)


def test_the_valid_action_loss_is_a_binary_cross_entropy():
    log_probs, valid = torch.randn(5, 9).log_softmax(1), torch.rand(5, 9) < 0.3
    expected = torch.nn.functional.binary_cross_entropy(log_probs.exp(), valid.float(), reduction="none").sum(1)
    torch.testing.assert_close(valid_loss(log_probs, valid), expected, atol=1e-4, rtol=1e-4)


def test_scores_up_to_the_largest_games_have_their_own_bits():
    assert len({bits.tobytes() for bits in score_bits(range(-1000, 10_001))}) == 11_001


@pytest.mark.parametrize("priors", ["memory", "shuffled"])
def test_the_loss_has_the_probabilities_that_were_acted_on_though_the_memory_has_changed(priors, agent, play):
    policy = agent(kind=Recording, priors=priors, training={"rollout": 1000})
    acted = []
    hook = policy.network.decoder.register_forward_hook(lambda _, given, decoding: acted.append(decoding))
    play(policy, 320)
    hook.remove()
    views, choices = zip(*policy.met, strict=True)
    # The first steps had fewer templates to choose from.
    later = [each for each in acted if each.primed[0].shape[1] == 3]
    with_priors, without = (torch.cat([each.log_probs(primed) for each in later]) for primed in (True, False))
    torch.testing.assert_close(policy.judge(views, choices).log_probs[-len(without) :], with_priors, atol=1e-4, rtol=0)
    assert (with_priors - without).abs().max() > 0.5


def test_both_objects_count_in_a_commands_probability_and_come_from_the_graph(agent, play):
    policy = agent(kind=Recording, priors="none", training={"rollout": 1000})
    play(policy, 320)
    assert all({*choice.code[1:]} <= view.objects for view, choice in policy.met)
    view = next(view for view, _ in policy.met if len(view.sight.valid) == 3)
    slots, allowed = policy.lexicon.slots(), sorted(view.objects)
    codes = [
        [t, a, b] for t, n in enumerate(slots) for a in allowed[: 99 if n else 1] for b in allowed[: 99 if n else 1]
    ]
    choices = [policy.met[0][1]._replace(code=code) for code in codes]
    assert policy.judge([view] * len(codes), choices).log_probs.exp().sum().item() == pytest.approx(1, abs=1e-4)


HALL, KITCHEN = "Hall\nA rug is here.", "Kitchen\nThere is a cup on the table."
MAP, RUG = {("Hall", "north", "Kitchen")}, {("rug", "in", "Hall")}
ROOM = {("cup", "in", "Kitchen"), ("table", "in", "Kitchen"), ("cup", "on", "table")}
HELD, YOU = {("you", "have", "lamp")}, {("you", "in", "Kitchen")}
PAST = MAP | RUG | ROOM
DIVISIONS = {
    "all": [PAST | HELD | YOU, MAP, ROOM, HELD, PAST],
    "no-relational": [PAST | HELD | YOU, MAP, ROOM | HELD, PAST],
    "no-temporal": [PAST | HELD | YOU, MAP, PAST, PAST | HELD],
    "no-history": [ROOM | HELD | YOU, ROOM, HELD],
}


@pytest.mark.parametrize("division", DIVISIONS)
def test_the_sub_graphs_hold_this_steps_facts(division, agent):
    policy = agent(graphs=division)
    graph, lamp = EpisodeGraph(policy.cartographer), "You are carrying:\n  a lamp"
    graph.see(policy.senses.sight(f"{HALL} A lamp is here.", "You are empty-handed.", (Skill("north"),)), "")
    graph.see(policy.senses.sight(HALL, lamp, ()), "take lamp")
    graph.see(policy.senses.sight(KITCHEN, lamp, ()), "north")
    parts = graph.triples().values()
    assert [{tuple(name.split(" #")[0] for name in triple) for triple in part} for part in parts] == DIVISIONS[division]
    assert graph.graphs == tuple(map(policy.cartographer.edges, parts))
    named = {policy.lexicon.things.listed[thing] for thing in graph.objects}
    assert named == {"cup", "table", "lamp"} | (set() if division == "no-history" else {"rug"})


class Notes(Observer):
    def __init__(self):
        self.decisions = []

    def traces(self, episode):
        return True

    def decided(self, world, context, decision):
        self.decisions.append(decision)


def test_a_huge_description_loses_no_thing(agent, play):
    policy, notes = agent(), Notes()
    play(policy, 24, worlds=2, world={"filler": 1500}, observer=notes)
    rooms = [decision.notes["graphs"]["room"]["triples"] for decision in notes.decisions]
    assert {f"thing{number}" for number in range(1500)} <= {thing for thing, _, _ in max(rooms, key=len)}
    assert policy.trainer.updates == 1


def test_tracing_changes_nothing_and_gives_the_share_from_priors(agent, play):
    for priors, most in (("memory", pytest.approx(0.75, abs=0.25)), ("none", 0)):
        notes = Notes()
        assert play(agent(priors=priors), 160, worlds=4, observer=notes) == play(agent(priors=priors), 160, worlds=4)
        assert max(decision.notes["prior_share"] for decision in notes.decisions) == most
        for shares in notes.decisions[-1].notes["attention"].values():
            assert (len(shares), sum(shares.values())) == (4, pytest.approx(1, abs=1e-3))


def test_a_subclass_adds_a_channel_to_the_high_level(agent, play):
    class Constant(torch.nn.Linear):
        def forward(self, views):
            return super().forward(torch.ones(len(views), 1))

    class Seeing(ShaKG):
        def channels(self):
            return {"picture": Constant(1, self.shape.high)}

    policy, notes = agent(kind=Seeing), Notes()
    before = policy.network.encoder.channels["picture"].weight.clone()
    play(policy, 20, worlds=2, observer=notes)
    assert list(notes.decisions[0].notes["attention"]["text"])[-2:] == ["action", "picture"]
    assert not torch.equal(before, policy.network.encoder.channels["picture"].weight)
