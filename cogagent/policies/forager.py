"""Free play in Minecraft: priming picks the subgoals, and the bandit picks the tools."""

from collections.abc import Collection, Sequence

import numpy as np

from cogagent.loop import Context, Decision, Policy, Transition
from cogagent.memory import AssociativeMemory
from cogagent.policies.bandit import Bandit
from cogagent.policies.simple import on_offer

COURSES, TERRAIN, TOOL = "subgoal", "terrain", "tool"


class Forager(Policy):
    """Takes the subgoal on offer that is primed most by the courses and the terrain met so far.

    It learns the route planner's choices under a relation of its own, as they follow from more than the 24 cues and
    would blur the courses' lessons. ``priors`` and ``consult`` are the bandit's.
    """

    def __init__(
        self,
        memory: AssociativeMemory,
        rng: np.random.Generator,
        priors: dict[str, dict[str, float]] | None = None,
        consult: str | None = None,
    ) -> None:
        self.memory = memory
        if TOOL not in memory.relations:
            memory.configure(TOOL, rule="error", rate=8)
        if TERRAIN not in memory.relations:
            memory.configure(TERRAIN, rule="error", pairs=True)
        self.bandit = Bandit(memory, rng, priors=priors, relation=TOOL, consult=consult)

    def privileges(self, learning: bool) -> Collection[str]:
        return ("expert",)

    def decide(self, context: Context) -> Decision:
        skills, cues = on_offer(context), context.observation.cues
        if skills[0].verb == "dig":
            return self.bandit.decide(context)
        context.working.buffers["goal"] = ()
        among = [skill.verb for skill in skills]
        courses, terrain = (self.memory.prime(cues, among, relation) for relation in (COURSES, TERRAIN))
        priors = {verb: courses[verb] + terrain[verb] for verb in among}
        return Decision(max(skills, key=lambda skill: priors[skill.verb]), cues, priors)  # the planner's wins a tie

    def learn(self, transitions: Sequence[Transition]) -> None:
        for transition in transitions:
            observation = transition.observation
            if not transition.outcome.success:
                continue  # a dig that was refused or cut short says nothing of its tool
            if transition.decision.skill.verb == "dig":
                self.bandit.learn([transition])
                self.bandit.end(transition.context)  # into the memory now, which may be saved at any moment
            elif advice := (observation.privileged or {}).get("expert"):
                self.memory.observe([advice.verb], observation.cues, TERRAIN)
