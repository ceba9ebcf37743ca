"""What the agent tries in training, beyond what it expects to pay."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from cogagent.policies.commonsense.likeness import Encoder
from cogagent.policies.commonsense.notes import BLANK
from cogagent.policies.commonsense.outcomes import Outcomes, cues_of, read_cue
from cogagent.policies.commonsense.plans import Goal, Planner
from cogagent.skills import Skill
from cogagent.skills.text import spell

FAMILIAR = 0.03
"""How much less likely a random command is if its outcome is known."""
COMMON = 3
"""A sentence is worth an experiment once it has been read in this many cases."""
EXPERIMENT_WORTH = 0.7


def at_random(offered: Sequence[Skill], planner: Planner, training: bool, rng: np.random.Generator) -> Skill:
    """Rather a command that is safe and untried, and whose verb has few commands on offer."""
    notes, outcomes, verbs, weights = planner.notes, planner.outcomes, Counter(skill.verb for skill in offered), []
    for skill in offered:
        cues = cues_of(skill, notes, planner.pending)
        new = notes.could_pay(skill) and not (training and Outcomes.case(skill, cues, notes) in outcomes.cases)
        safe = 1.01 - outcomes.expect(cues).loss
        weights.append((1 if new else FAMILIAR) * safe**2 / verbs[skill.verb] ** 0.5)
    return offered[int(rng.choice(len(offered), p=np.array(weights) / sum(weights)))]


def experiment(planner: Planner, meanings: Encoder | None) -> Goal | None:
    """A command that might be what a sentence asks for: of those never tried with it, the one most like it."""
    if not (guesses := list(_guesses(planner))):
        return None
    closeness = np.zeros(len(guesses))
    if meanings:
        commands = [spell(Skill(goal.skill.verb, ("it", goal.skill.args[1]))) for _, goal in guesses]
        sentences = [sentence.replace(BLANK, "thing") for sentence, _ in guesses]
        closeness = (meanings.vectors(commands) * meanings.vectors(sentences)).sum(axis=1)
    return guesses[int(closeness.argmax())][1]._replace(chance=EXPERIMENT_WORTH)


def _guesses(planner: Planner) -> Iterator[tuple[str, Goal]]:
    """For the things that have paid, each common sentence that no command answers, with each untried command."""
    notes, outcomes = planner.notes, planner.outcomes
    puzzles = {
        thing: [each for each in notes.read_about(thing) if BLANK in each and outcomes.puzzling(each, COMMON)]
        for thing in notes.gains
        if thing in notes.things
    }
    for goal in planner.reachable(planner.abilities.pair_verbs, [thing for thing in puzzles if puzzles[thing]]):
        thing, other = map(str, goal.skill.args)
        if not planner.abilities.is_open(goal.skill.verb):
            for sentence in puzzles[thing]:
                met, paid = outcomes.record_of(read_cue(goal.skill.verb, other, sentence))
                if met == paid:
                    yield sentence, goal
