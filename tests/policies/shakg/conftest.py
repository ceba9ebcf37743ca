from random import Random

import numpy as np
import pytest

import cogagent
from cogagent.loop import Loop
from cogagent.memory import AssociativeMemory
from cogagent.policies.shakg import ShaKG
from cogagent.skills import Skill
from cogagent.worlds import Observation, Outcome
from cogagent.worlds.text.game import TextGame, scored

SMALL = {"word": 8, "high": 24, "low": 16, "node": 6}
UNLOCK = "unlock OBJ with OBJ"


class Vault(TextGame):
    """Go north, and unlock the door with the key of its colour, which differs between episodes. Any other command
    that is valid ends the game. Choosing among the valid ones at random wins one episode in six."""

    privileges = frozenset({"describe"})

    def __init__(self, prize: float = 1.0, spoilt: int = 0, filler: int = 0):
        self.prize, self.spoilt, self.filler, self.played = prize, spoilt, filler, 0

    def reset(self, seed):
        self.colour, self.inside, self.steps, self.score = Random(seed).choice(["red", "blue"]), False, 0, 0.0
        return self.observe("Welcome.")

    def offered(self):
        if self.inside:
            return (Skill("jump"), *(Skill(UNLOCK, ("door", f"{colour} key")) for colour in ("red", "blue")))
        return Skill("north"), Skill("jump")

    def describe(self):
        things = "".join(f" A thing{number} is here." for number in range(self.filler))
        look = f"Vault\nA door is here.{things} It is {self.colour}." if self.inside else "Hall\nA way leads north."
        return look, "You are carrying:\n  a red key\n  a blue key"

    def observe(self, text):
        return Observation((self.colour,), self.offered(), self.steps, text, {"score": self.score})

    def step(self, skill):
        valid, self.steps, self.played = skill in self.offered(), self.steps + 1, self.played + 1
        self.score = self.prize * (valid and skill.args[1:] == (f"{self.colour} key",))
        over, self.inside = valid and skill.verb != "north", self.inside or skill.verb == "north"
        reward = float("nan") if 0 < self.spoilt < self.played else self.score
        return Outcome(self.observe("Done." if valid else "No."), reward, valid, 1.0, over, self.steps >= 6)

    def record(self):
        return {"game": "vault"} | scored(self.score, self.prize)


cogagent.register("world", "vault", Vault)


@pytest.fixture
def config():
    """A config for the vault, with these settings of the policy."""

    def make(steps=400, **policy):
        settings = {"kind": "shakg", "valid_actions": "offered", "shape": SMALL, "device": "cpu"} | policy
        return {"world": {"kind": "vault"}, "policy": settings, "loop": {"worlds": 8}, "budget": {"steps": steps}}

    return make


@pytest.fixture
def agent():
    """A small SHA-KG for the vault."""

    def make(memory=None, kind=ShaKG, **settings):
        settings = {"valid_actions": "offered", "shape": SMALL, "device": "cpu"} | settings
        known = {"memory": memory or AssociativeMemory()} if issubclass(kind, ShaKG) else {}
        return kind(rng=np.random.default_rng(0), **known, **settings)

    return make


@pytest.fixture
def play():
    """Plays the vault, and gives the scores of the whole episodes."""

    def run(policy, steps, worlds=16, world=None, **options):
        loop = Loop([Vault(**(world or {})) for _ in range(worlds)], policy, steps=steps, **options)
        return [line["score"] for line in loop if not line.get("cut")]

    return run
