"""The instance-based choice model as a policy for lab tasks."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated

from pydantic import Field, FiniteFloat

from cogagent.errors import SettingError
from cogagent.loop.policy import Context, Decision, Policy
from cogagent.memory.instances import InstanceAgent
from cogagent.rules.facts import WrittenSimilarities
from cogagent.worlds import World
from cogagent.worlds.lab.experiment import WAIT, Experiment, Scene

Positive = Annotated[FiniteFloat, Field(gt=0)]
NotNegative = Annotated[FiniteFloat, Field(ge=0)]
_NEEDS = "instance-based choice needs a lab task with keys, a screen that waits for a response, and rewards or a payoff"


class InstancePolicy(Policy):
    """Chooses among the task's keys on each screen that waits for one. The screen is the context of the choice.

    The outcome is the sum of the rewards until the next choice. The settings are those of ``InstanceAgent``.
    """

    starts_afresh = True

    def __init__(
        self,
        default_utility: FiniteFloat,
        noise: NotNegative = 0.25,
        decay: Positive = 0.5,
        temperature: Positive | None = None,
        mismatch_penalty: NotNegative | None = None,
        similarities: WrittenSimilarities | None = None,
    ) -> None:
        if not noise and not temperature:
            raise SettingError("without noise, blending needs a temperature", ("noise",))
        if similarities and mismatch_penalty is None:
            raise SettingError("similarities have no effect without a mismatch_penalty", ("similarities",))
        self._make = partial(
            InstanceAgent,
            noise=noise,
            decay=decay,
            temperature=temperature,
            default_utility=default_utility,
            mismatch_penalty=mismatch_penalty,
            similarities=similarities.function({}, 0.0) if similarities else None,
        )
        self._agents: dict[int, InstanceAgent] = {}
        self._outcomes: dict[int, float] = {}

    def check(self, world: World) -> Iterable[SettingError]:
        if not (isinstance(world, Experiment) and world.keys and world.gives_rewards):
            raise SettingError(_NEEDS, ("kind",))
        return ()

    def begin(self, context: Context) -> None:
        self._agents[context.index] = self._make(seed=(context.seed + 1) * 1_000_003 + context.steps)
        self._outcomes.pop(context.index, None)

    def decide(self, context: Context) -> Decision:
        scene, index = context.observation, context.index
        if not isinstance(scene, Scene):
            raise SettingError(_NEEDS, ("policy", "kind"))
        for screen in scene.appeared:
            if screen.fresh:
                self.begin(context)
            if screen.reward and index in self._outcomes:
                self._outcomes[index] += screen.reward
        if not scene.appeared or scene.appeared[-1].until != "response":
            if WAIT not in scene.skills:
                raise SettingError(_NEEDS, ("policy", "kind"))
            return Decision(WAIT)
        agent = self._agents[index]
        if index in self._outcomes:
            agent.respond(self._outcomes[index])
        self._outcomes[index] = 0.0
        return Decision(agent.choose([skill for skill in scene.skills if skill != WAIT], scene.appeared[-1].show.slots))
