"""Advantage actor-critic with n-step returns (Mnih et al., 2016), on a batch of worlds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import Field
from torch import Tensor, nn

from cogagent.loop import Context, Decision, Transition
from cogagent.neural.device import send
from cogagent.neural.policy import Network, NeuralPolicy, Optimising, Weight, ends

View = TypeVar("View")
Choice = TypeVar("Choice")


class Training(Optimising):
    """An update follows each ``rollout`` steps of the whole batch. ``value`` and ``entropy`` weigh those losses."""

    rollout: Annotated[int, Field(ge=1, le=10_000)] = 8
    value: Weight = 9.0
    entropy: Weight = 0.03


class Judgement(NamedTuple):
    """For each step of a rollout: its choice's log-probability, its view's value, and the policy's entropy there."""

    log_probs: Tensor
    values: Tensor
    entropies: Tensor
    losses: Mapping[str, Tensor] = {}
    """Further losses, already weighted."""


class Step(NamedTuple):
    """One world's step in a rollout."""

    world: int
    view: Any
    choice: Any
    reward: float
    last: bool


class ActorCritic(NeuralPolicy[Network], ABC, Generic[Network, View, Choice]):
    """Acts without gradients, then works the whole rollout out again as one batch.

    A view is all that the network reads of a world. A choice is what was chosen, with the priors that it was chosen
    under, so that the loss uses the same ones. Both are plain data on the host.
    """

    def __init__(
        self,
        make: Callable[[], Network],
        rng: np.random.Generator,
        training: Training,
        device: str = "auto",
        load: Path | None = None,
        folder: Path | None = None,
    ) -> None:
        super().__init__(make, rng, training, device, load, folder)
        self.training = training
        self._rollout: list[Step] = []
        self._worlds, self._learning = 0, True
        self._seen: dict[int, tuple[int, View]] = {}
        self._chosen: dict[int, tuple[View, Choice]] = {}

    @abstractmethod
    def sense(self, contexts: Sequence[Context]) -> list[View]:
        """What each world shows now. After a resume it is called again for a step that it has seen."""

    @abstractmethod
    def choose(self, contexts: Sequence[Context], views: Sequence[View]) -> list[tuple[Decision, Choice]]:
        """Sample an action for each view. Gradients are off."""

    @abstractmethod
    def values(self, views: Sequence[View]) -> Tensor:
        """The critic's value of each view. Gradients are off."""

    @abstractmethod
    def judge(self, views: Sequence[View], choices: Sequence[Choice]) -> Judgement:
        """Work out earlier choices again, with gradients."""

    def remember(self, transition: Transition, view: View, choice: Choice, after: View | None) -> None:
        """Let a step of training teach the memory. ``after`` is the next view, or None at an episode's end."""

    def act(self, contexts: Sequence[Context]) -> list[Decision]:
        self._learning = contexts[0].learning
        with torch.no_grad():
            views = self._views(contexts)
            chosen = self.choose(contexts, views)
        for context, view, (_, choice) in zip(contexts, views, chosen, strict=True):
            self._chosen[context.index] = view, choice
        return [decision for decision, _ in chosen]

    def learn(self, transitions: Sequence[Transition]) -> None:
        super().learn(transitions)
        going = [each.context for each in transitions if not ends(each.outcome)]
        with torch.no_grad():
            after = dict(zip((context.index for context in going), self._views(going), strict=True))
        for each in transitions:
            world = each.context.index
            view, choice = self._chosen.pop(world)
            self._rollout.append(Step(world, view, choice, each.outcome.reward, world not in after))
            self.remember(each, view, choice, after.get(world))
        # The last few worlds take longer to fill a rollout. A small one would skew the running means and variances.
        self._worlds = max(self._worlds, len(transitions))
        if len(self._rollout) >= self.training.rollout * self._worlds:
            self._update()

    def state(self) -> dict[str, Any] | None:
        """None in the middle of a rollout."""
        return None if self._rollout and self._learning else {**(super().state() or {}), "worlds": self._worlds}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        self._worlds = state.get("worlds", 0)

    def end(self, context: Context) -> Mapping[str, Any] | None:
        self._seen.pop(context.index, None)
        own = [step for step in self._rollout if step.world == context.index]
        if own and not own[-1].last:  # The budget has cut the episode short, so it has no value ahead.
            self._rollout = [step for step in self._rollout if step.world != context.index]
        return super().end(context)

    def _views(self, contexts: Sequence[Context]) -> list[View]:
        seen = self._seen
        if new := [each for each in contexts if each.index not in seen or seen[each.index][0] != each.steps]:
            for context, view in zip(new, self.sense(new), strict=True):
                seen[context.index] = context.steps, view
        return [seen[context.index][1] for context in contexts]

    def _update(self) -> None:
        steps, self._rollout = self._rollout, []
        going = [world for world, step in {step.world: step for step in steps}.items() if not step.last]
        with torch.no_grad():
            ahead = self.values([self._seen[world][1] for world in going]).tolist() if going else []
        targets = send(returns(steps, dict(zip(going, ahead, strict=True)), self.training.discount), self.device)
        judged = self.judge([step.view for step in steps], [step.choice for step in steps])
        losses = {
            "policy": -(judged.log_probs * (targets - judged.values.detach())).mean(),
            "value": self.training.value * nn.functional.smooth_l1_loss(judged.values, targets),
            "entropy": -self.training.entropy * judged.entropies.mean(),
        }
        self.trainer.update({**losses, **judged.losses})


def returns(steps: Sequence[Step], ahead: Mapping[int, float], discount: float) -> NDArray[np.float32]:
    """Each step's discounted rewards up to the end of its episode, or else up to its world's value ``ahead``."""
    later, found = dict(ahead), []
    for step in reversed(steps):
        later[step.world] = step.reward + (0.0 if step.last else discount * later[step.world])
        found.append(later[step.world])
    return np.array(found[::-1], np.float32)
