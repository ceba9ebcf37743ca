import numpy as np
import pytest
import torch
from torch import nn

from cogagent.errors import CogagentError
from cogagent.neural.a2c import Step, returns
from cogagent.neural.choices import masked, sample
from cogagent.neural.gate import PriorGate
from cogagent.neural.replay import Experience, Replay, Replaying
from cogagent.neural.standard import Standardiser
from cogagent.neural.trainer import Trainer


def test_returns_stop_at_an_episodes_end_and_else_take_the_value_ahead():
    played = [(0, 1, False), (1, 0, False), (0, 2, True), (1, 4, False), (0, 8, False)]
    steps = [Step(world, None, None, reward, last) for world, reward, last in played]
    assert returns(steps, {0: 16, 1: 100}, 0.5).tolist() == [2, 27, 2, 54, 16]


def test_samples_follow_the_softmax_and_never_leave_the_mask():
    logits, allowed = torch.tensor([9.0, 0.0, 9.0, 1.0, 9.0]), torch.tensor([False, True, False, True, False])
    drawn = sample(masked(logits, allowed).expand(20_000, -1), np.random.default_rng(0))
    assert set(drawn.tolist()) == {1, 3}
    assert (drawn == 3).float().mean().item() == pytest.approx(np.e / (1 + np.e), abs=0.01)


def test_the_gate_starts_open_and_learns_to_shut_out_a_prior_that_misleads():
    torch.manual_seed(0)
    gate, states = PriorGate(4, [2.0, 2.0]), torch.randn(8, 4)
    priors = torch.tensor([[1.0, 0, 0], [0, 1.0, 0]]).expand(8, -1, -1)
    assert gate(states, priors)[0].tolist() == [2, 2, 0]
    trainer = Trainer(gate, rate=0.1, clip=10)
    for _ in range(50):
        trainer.update({"choice": -gate(states, priors).log_softmax(1)[:, 0].mean()})
    helps, misleads = gate.gains(states).mean(0).tolist()
    assert misleads < 0.5 < 3.5 < helps


def test_a_state_is_standardised_alike_in_acting_and_in_the_loss():
    standardise, states = Standardiser(3), (5 + 2 * torch.randn(500, 3)).requires_grad_()
    for _ in range(20):
        with torch.no_grad():
            acted = standardise(states)
        judged = standardise(states)
        assert torch.equal(acted, judged)
    plain = nn.functional.batch_norm(states, None, None, training=True, eps=0.01)
    torch.testing.assert_close(judged, plain, atol=1e-3, rtol=0)
    weights = torch.randn(500, 3)
    grads = [torch.autograd.grad((each * weights).sum(), states) for each in (judged, plain)]
    torch.testing.assert_close(*grads, atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    ("loss", "named"), [(lambda w: w.sum() * float("inf"), "size loss"), (lambda w: (0 * w).sqrt().sum(), "gradient")]
)
def test_what_is_not_finite_changes_no_weight(loss, named):
    layer = nn.Linear(2, 2)
    trainer = Trainer(layer, rate=0.1, clip=1)
    before = trainer.state()
    with pytest.raises(CogagentError, match=f"the {named} is"):
        trainer.update({"size": loss(layer.weight)})
    np.testing.assert_equal(trainer.state(), before)


def test_a_restored_trainer_goes_on_alike_with_paces_buffers_and_any_layout():
    def build():
        network = nn.Sequential(nn.Conv2d(3, 4, 2), nn.BatchNorm2d(4), nn.Conv2d(4, 1, 1))
        network[0].pace = 0.1
        return Trainer(network.to(memory_format=torch.channels_last), rate=0.1, clip=10)

    def step(trainer):
        trainer.update({"size": (trainer.network(pictures) - 1).square().mean()})

    pictures, first, second = torch.randn(2, 3, 4, 4), build(), build()
    before = first.weights()
    step(first)
    moved = [np.abs(first.weights()[name] - before[name]).max() for name in ("weights/0.weight", "weights/2.weight")]
    assert moved == pytest.approx([0.01, 0.1], rel=1e-3)
    second.restore(first.state())
    step(first)
    step(second)
    np.testing.assert_equal(second.state(), first.state())


def test_replay_draws_rewarded_steps_more_often_and_keeps_the_latest():
    replay = Replay(Replaying(batch=8, kept=100, rewarded=0.25))
    for number in range(300):
        replay.add(Experience(number, (0,), float(number < 5), None))
    drawn = [step.before for step in replay.draw(np.random.default_rng(0))]
    assert [number < 5 for number in drawn] == [True] * 2 + [False] * 6
    assert min(drawn[2:]) >= 200
