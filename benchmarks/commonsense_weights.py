"""Fits the weights of the commonsense agent's evidence, and compares encoders and pictures.

An agent plays the `tuning` games and the training games. Each placement that paid is then a choice among the house's
furniture, given what had been tried before it and the memory of one level's training. A conditional logit is fitted to
these choices. No game's metadata is read. Half of the `tuning` games are set in the houses of `valid`.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from timing import need, print_table, sized

from cogagent import data
from cogagent.loop import Loop
from cogagent.memory import AssociativeMemory
from cogagent.neural.meanings import MINILM, Meanings
from cogagent.policies.commonsense import Commonsense
from cogagent.policies.commonsense.likeness import Likeness
from cogagent.policies.commonsense.looks import Looks
from cogagent.policies.commonsense.policy import MPNET
from cogagent.worlds.text.commonsense import Tidying

LEVELS = sized(("easy", "medium", "hard"), ("easy",))
PENALTY = 0.05


class Diarist(Commonsense):
    """Ends an episode's line with the pairs that it tried and the furniture that it saw."""

    def begin(self, context):
        super().begin(context)
        self.furniture = set()

    def decide(self, context):
        self.furniture |= {skill.args[1] for skill in context.observation.skills if len(skill.args) == 2}
        return super().decide(context)

    def end(self, context):
        episode = self.episodes[context.index]
        if episode.unseen:
            episode.notes.see(episode.unseen, context.observation)
        super().end(context)
        return {"pairs": list(episode.notes.pairs.items()), "furniture": sorted(self.furniture)}


def trained(level):
    agent = Diarist(AssociativeMemory(), np.random.default_rng(0))
    list(Loop([Tidying(level)], agent, episodes=sized(40, 5)))
    return agent


def choices(plays, memories, *encoders):
    """For each choice, its evidence (furniture × kinds) and the furniture that paid."""
    for level, memory in memories.items():
        likeness = Likeness(memory, *encoders)
        for line in (line for source, lines in plays.items() if source != (level, "train") for line in lines):
            for at, ((thing, place), paid) in enumerate(line["pairs"]):
                if paid:
                    earlier = {pair: result for pair, result in line["pairs"][:at] if pair[0] != thing}
                    yield likeness.evidence([thing], line["furniture"], earlier), line["furniture"].index(place)


def fit(rows):
    """The weights by name, the mean loss, and how many wrong places are ranked above the right one."""
    arrays = [np.concatenate(list(evidence.values())).T for evidence, _ in rows]
    widest, right = max(map(len, arrays)), (np.arange(len(rows)), [place for _, place in rows])
    table = np.array([np.pad(array, ((0, widest - len(array)), (0, 0))) for array in arrays])
    absent = -1e9 * (np.arange(widest) >= np.array([[len(array)] for array in arrays]))

    def loss(weights):
        scores = table @ weights + absent
        return (logsumexp(scores, axis=1) - scores[right]).sum() + PENALTY * weights @ weights

    best = minimize(loss, np.zeros(table.shape[2]))
    scores = table @ best.x + absent
    wrong = (scores > scores[right][:, None]).sum(axis=1).mean()
    return dict(zip(rows[0][0], best.x.round(1).tolist(), strict=True)), best.fun / len(rows), float(wrong)


def main():
    need("twc", "mulberry")
    agents, plays = {level: trained(level) for level in LEVELS}, {}
    for level in LEVELS:
        for name, phase in (("train", "train"), ("tuning", "test")):
            world = Tidying(level, test="tuning", steps=100, phase=phase)
            plays[level, name] = list(Loop([world], agents[LEVELS[-1]], episodes=world.episodes, learning=False))
    memories = {level: agent.memory for level, agent in agents.items()}
    designs = {name: [Meanings(name)] for name in (MINILM, MPNET)}
    designs["that, and pictures"] = [Meanings(MPNET), Looks(data.find("mulberry"), "auto")]
    fits = {name: fit(list(choices(plays, memories, *encoders))) for name, encoders in designs.items()}
    print_table("Encoders", ("encoder", "loss", "wrong places first"), [(name, *own[1:]) for name, own in fits.items()])
    words, pictures = (fits[name][0] for name in list(fits)[-2:])
    rows = [(name, words.get(name, ""), weight) for name, weight in pictures.items()]
    print_table("Weights", ("evidence", "words alone", "with pictures"), rows)


if __name__ == "__main__":
    main()
