"""Choosing and learning among five subgoals from 24 cues, beside River's Hoeffding tree and scikit-learn's tree.

The data are the expert's decisions, on courses that nothing was tuned on.
"""

from functools import partial

import numpy as np
from river.tree import HoeffdingTreeClassifier
from sklearn.tree import DecisionTreeClassifier
from timing import print_table, race, sized

from cogagent.loop import Loop
from cogagent.memory import AssociativeMemory, Batch
from cogagent.policies.primed import Primed
from cogagent.skills.minecraft import SUBGOALS
from cogagent.skills.view import CUES, KINDS, POSITIONS
from cogagent.worlds.minecraft.maze import MazeWorld

DECISIONS = sized(10_000, 500)
CHOICES = sized(200_000, 5000)
SEED = 9_000_000
AMONG = [skill.verb for skill in SUBGOALS]
RULES = {"paper's rule": {}, "error rule": {"rule": "error"}, "error rule, pairs": {"rule": "error", "pairs": True}}


def expert_decisions():
    """A balanced, shuffled stream, as in the paper's studies."""
    world, seed, found = MazeWorld(), SEED, {answer: [] for answer in AMONG}
    world.granted = frozenset({"expert"})
    while min(map(len, found.values())) < DECISIONS // len(AMONG):
        observation, seed, over = world.reset(seed), seed + 1, False
        while not over:
            skill = observation.privileged["expert"]
            found[skill.verb].append(list(observation.cues))
            outcome = world.step(skill)
            observation, over = outcome.observation, outcome.terminated
    pairs = [(cues, answer) for answer, views in found.items() for cues in views[: DECISIONS // len(AMONG)]]
    return zip(*(pairs[index] for index in np.random.default_rng(0).permutation(len(pairs))), strict=True)


def river(rows, answers, **settings):
    tree = HoeffdingTreeClassifier(**settings)
    for row, answer in zip(rows, answers, strict=True):
        tree.predict_one(row)
        tree.learn_one(row, answer)


def singly(rule, lines, answers):
    memory = AssociativeMemory(**rule)
    for cues, answer in zip(lines, answers, strict=True):
        memory.choose(cues, AMONG)
        memory.observe([answer], cues)


def batched(rule, lines, items):
    AssociativeMemory(**rule).choose_and_learn(lines, items, AMONG)


def play(policy, learning):
    for _ in Loop([MazeWorld()], policy, steps=DECISIONS, seed=SEED, learning=learning):
        pass


def choose_and_learn(lines, answers):
    nominal = [{cue[:-1]: cue[-1] for cue in cues} for cues in lines]
    coded = [{position: KINDS.index(kind) for position, kind in row.items()} for row in nominal]
    items = [[answer] for answer in answers]
    contestants = {
        "River, nominal": partial(river, nominal, answers, nominal_attributes=list(POSITIONS)),
        "River, integer-coded": partial(river, coded, [AMONG.index(answer) for answer in answers]),
    }
    for name, rule in RULES.items():
        contestants[f"single calls, {name}"] = partial(singly, rule, lines, answers)
        contestants[f"batch of strings, {name}"] = partial(batched, rule, lines, items)
        contestants[f"coded batch, {name}"] = partial(batched, rule, Batch(lines), Batch(items))
    agent = Primed(AssociativeMemory(rule="error", pairs=True), np.random.default_rng(0), rehearsals=4000)
    play(agent, learning=True)
    contestants["whole loop and world: the agent's test"] = partial(play, agent, False)
    for name, rule in RULES.items():
        contestants[f"whole loop and world: learning, {name}"] = lambda rule=rule: play(
            Primed(AssociativeMemory(**rule), np.random.default_rng(0)), True
        )
    times = race(contestants, rounds=5)
    peers = [times["River, nominal"], times["River, integer-coded"]]
    rows = [[name, 1e6 * took / DECISIONS, *(peer / took for peer in peers)] for name, took in times.items()]
    print_table("Choose and learn", ["", "µs a decision", "× nominal River", "× integer River"], rows)


def choose(lines, answers, redrawn):
    """The expert meets about 200 views. With a share of the cues ``redrawn``, few lines repeat."""
    codes, rng = np.array([[CUES.index(cue) for cue in cues] for cues in lines]), np.random.default_rng(1)
    asked = codes[rng.integers(len(codes), size=CHOICES)]
    others = asked - asked % len(KINDS) + rng.integers(len(KINDS), size=asked.shape)
    asked = np.where(rng.random(asked.shape) < redrawn, others, asked)
    tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
    tree.fit(codes % len(KINDS), [AMONG.index(answer) for answer in answers])
    contestants = {"scikit-learn's tree": partial(tree.predict, (asked % len(KINDS)).astype(np.float32))}
    for name, rule in RULES.items():
        memory = AssociativeMemory(**rule)
        memory.observe_batch([[answer] for answer in answers], lines)
        contestants[name] = partial(memory.choose_batch, Batch.from_codes(asked, CUES), AMONG)
    times = race(contestants)
    rows = [[name, CHOICES / took / 1e6, times["scikit-learn's tree"] / took] for name, took in times.items()]
    title = f"Batch choice, on {CHOICES:,} coded lines of which {len(np.unique(asked, axis=0)):,} differ"
    print_table(title, ["", "million a second", "× scikit-learn"], rows)


if __name__ == "__main__":
    decisions = list(expert_decisions())
    choose_and_learn(*decisions)
    choose(*decisions, redrawn=0)
    choose(*decisions, redrawn=0.2)
