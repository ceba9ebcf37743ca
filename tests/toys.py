"""Tiny worlds and policies, written as a user would write them."""

import os
import time
from random import Random

import numpy as np

import cogagent
from cogagent.loop import Decision, Policy
from cogagent.skills import Skill
from cogagent.worlds import Observation, Outcome, World

KEYS = (Skill("press", ("left",)), Skill("press", ("right",)))


class Lights(World):
    """A light shows on one side, and the key on that side pays. The episode ``at`` meets some ``trouble``."""

    episodes = 1000
    privileges = frozenset({"peek"})

    def __init__(self, length: int = 5, trouble: str = "", at: int = -1, pause: float = 0.0):
        self.length, self.trouble, self.at, self.pause = length, trouble, at, pause

    def reset(self, seed):
        self.rng, self.steps = Random(seed), 0
        self.ends_at = self.length + self.rng.randrange(3)
        self.due = self.trouble if seed % self.episodes == self.at or self.at == -2 else ""
        if self.due == "hang-at-reset":
            time.sleep(600)
        return self.shine()

    def step(self, skill):
        time.sleep(self.pause)
        if self.steps == 2 and self.due == "hang":
            time.sleep(600)
        if self.steps == 2 and self.due == "crash":
            os._exit(3)
        if self.due == "raise":
            raise RuntimeError("the bulb blew")
        self.steps += 1
        reward = float(skill.args[0] == self.side)
        return Outcome(self.shine(), reward, terminated=self.steps == self.ends_at)

    def shine(self):
        self.side = self.rng.choice(["left", "right"])
        return Observation((f"light-{self.side}",), KEYS)

    def peek(self):
        return self.side, os.getpid()


class Timed(World):
    """A tone sounds at a time that the seed picks. Waiting stops early at the tone, and a key press takes 0.25 s."""

    def reset(self, seed):
        self.now, self.onset = 0.0, 1.0 + seed
        return self.listen()

    def step(self, skill):
        before = self.now
        if skill.verb == "wait":
            self.now = min(skill.args[0], self.onset) if self.now < self.onset else skill.args[0]
        else:
            self.now += 0.25
        return Outcome(self.listen(), duration=self.now - before, terminated=skill.verb == "press")

    def listen(self):
        return Observation(("tone",) if self.now >= self.onset else (), KEYS, self.now)

    def record(self):
        return {"latency": self.now - self.onset}


class EveryEight(Policy):
    """Gathers eight steps of the whole batch, and only then updates its weights and the memory."""

    def __init__(self, memory, rng):
        self.memory, self.rng = memory, rng
        self.weights, self.pending, self.updates = np.zeros((2, 2)), [], 0

    def act(self, contexts):
        sides = [int(context.working.cues() == ("light-right",)) for context in contexts]
        noisy = self.weights[sides] + self.rng.gumbel(size=(len(contexts), 2)) * contexts[0].learning
        return [Decision(KEYS[key], c.working.cues()) for key, c in zip(noisy.argmax(axis=1), contexts, strict=True)]

    def learn(self, transitions):
        self.pending.append([(t.decision.cues[0], t.decision.skill.args[0], t.outcome.reward) for t in transitions])
        if len(self.pending) == 8:
            for cue, key, reward in (entry for step in self.pending for entry in step):
                self.weights[int(cue == "light-right"), int(key == "right")] += 0.05 * (reward - 0.5)
                self.memory.observe([key], [cue])
            self.pending, self.updates = [], self.updates + 1

    def end(self, context):
        return {"updates": self.updates, "primed": self.memory.strength("light-left", "left")}

    def state(self):
        return {"weights": self.weights, "pending": self.pending, "updates": self.updates}

    def restore(self, state):
        self.weights, self.pending, self.updates = state["weights"], state["pending"], state["updates"]


cogagent.register("world", "lights", Lights)
cogagent.register("policy", "every-eight", EveryEight)
