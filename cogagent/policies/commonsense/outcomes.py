"""What a command is expected to bring, primed by its verb, by what has been read of its object and by what has paid."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from math import exp
from typing import NamedTuple

import numpy as np

from cogagent.memory import AssociativeMemory
from cogagent.policies.commonsense.notes import Notes
from cogagent.skills import Skill

RELATION = "outcome"
ANSWERED = 0.9
READ = " | read: "
RATES = (1.0, 0.3, 0.1)
"""A rehearsal ends slowly, so that the chance of what pays only sometimes does not hang on the last few cases."""
PASSES = 3
REHEARSED = 120
"""At each rate, a verb's cases are gone through ``PASSES`` times, or until this many have been."""


class Chances(NamedTuple):
    """Of a rise in the score, of losing the game, and of being shown something new."""

    gain: float
    loss: float
    news: float


OUTCOMES = (*Chances._fields, "nothing")


def cues_of(skill: Skill, notes: Notes, pending: bool) -> tuple[str, ...]:
    """Most cues are a verb with one circumstance. ``pending`` says that a command with objects is expected to pay.

    The names of two things together are ``Likeness``'s business.
    """
    verb = skill.verb
    if not skill.args:
        return verb, f"{verb} | {'something' if pending else 'nothing'} is pending"
    thing = str(skill.args[0])
    return _cues(skill, notes.read_about(thing), notes.gains.get(thing, ()))


def opening(verb: str) -> str:
    """A verb's first word."""
    return verb.partition(" ")[0]


def read_cue(verb: str, other: str | None, read: str) -> str:
    """The cue for something that was read of a command's first object, with or without its second."""
    return f"{verb}{READ}{read}" if other is None else f"{verb} | {other}{READ}{read}"


@lru_cache(maxsize=1 << 16)
def _cues(skill: Skill, read: tuple[str, ...], gains: tuple[str, ...]) -> tuple[str, ...]:
    verb, (thing, *others) = skill.verb, map(str, skill.args)
    cues = [verb, *(read_cue(verb, other, each) for other in (None, *others) for each in read)]
    cues += (f"{verb} | paid: {paid}" for paid in gains)
    if opening(verb) in read:
        cues.append("the verb was read with the thing")
    if not others:
        cues += f"{verb} | {thing}", f"{verb} | * {thing.rpartition(' ')[2]}"
    return tuple(cues)


class Outcomes:
    """The memory's error rule, rehearsed on the distinct cases of training so that a rare one is not drowned."""

    def __init__(self, memory: AssociativeMemory) -> None:
        self.memory = memory
        self.cases: dict[str, tuple[str, Sequence[str]]] = {}
        """The outcome and the cues, by game, command and cues."""
        self._tallies: dict[str, dict[str, list[int]]] = {}
        """For each thing read, and each cue made of it, the number of its cases and of those that paid."""
        self._most_paid: dict[str, int] = {}
        """For each verb, with or without a second object, the most that it has paid after any one thing read."""
        self._chances: dict[tuple[str, ...], Chances] = {}

    def expect(self, cues: tuple[str, ...]) -> Chances:
        """The rule's softmax, with its rival at 0."""
        if cues not in self._chances:
            activations = [*self.memory.prime(cues, OUTCOMES, RELATION).values(), 0.0]
            top = max(activations)
            weights = [exp(activation - top) for activation in activations]
            self._chances[cues] = Chances(*(weight / sum(weights) for weight in weights[:3]))
        return self._chances[cues]

    @staticmethod
    def case(skill: Skill, cues: tuple[str, ...], notes: Notes) -> str:
        """What makes a try the same as an earlier one."""
        return f"{notes.game} {notes.key(skill)[0]} {skill} {zlib.crc32(ascii(cues).encode())}"

    def record(self, case: str, outcome: str, cues: Sequence[str]) -> None:
        """Keep a case, in place of any earlier one like it."""
        if case not in self.cases:
            for cue in cues:
                command, _, read = cue.partition(READ)
                if read:
                    tally = self._tallies.setdefault(read, {}).setdefault(cue, [0, 0])
                    tally[0], tally[1] = tally[0] + 1, tally[1] + (outcome == "gain")
                    self._most_paid[command] = max(tally[1], self._most_paid.get(command, 0))
        self.cases[case] = outcome, cues

    def record_of(self, cue: str) -> Sequence[int]:
        """The number of cases that have a cue, and of those that paid."""
        return self._tallies.get(cue.partition(READ)[2], {}).get(cue, (0, 0))

    def puzzling(self, read: str, cases: int) -> bool:
        """Whether something has been read in this many cases, and no command answers it.

        One does if it has paid after it as often, has seldom failed after it, and has seldom paid without it.
        """
        tallies = self._tallies.get(read, {})
        return sum(met for met, _ in tallies.values()) >= 2 * cases and not any(
            paid >= max(cases, ANSWERED * met, ANSWERED * self._most_paid[cue.partition(READ)[0]])
            for cue, (met, paid) in tallies.items()
        )

    def rehearse(self, rng: np.random.Generator) -> None:
        """Go through the cases in a new order."""
        by_verb: dict[str, list[tuple[str, Sequence[str]]]] = {}
        for outcome, cues in self.cases.values():
            by_verb.setdefault(cues[0], []).append((outcome, cues))
        for rate in RATES:
            self.memory.configure(RELATION, rule="error", pairs=False, rate=rate)
            drawn = [
                own[number % len(own)]
                for own in by_verb.values()
                for number in rng.permutation(PASSES * len(own))[:REHEARSED].tolist()
            ]
            self.memory.observe_batch([[outcome] for outcome, _ in drawn], [cues for _, cues in drawn], RELATION)
        self._chances.clear()
