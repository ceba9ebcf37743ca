from math import exp
from statistics import fmean
from types import SimpleNamespace

import numpy as np
import pytest

from cogagent.loop import Loop, Observer
from cogagent.memory import AssociativeMemory
from cogagent.memory.graph import Scene
from cogagent.policies.explorer import Explorer
from cogagent.policies.explorer.priors import Priors
from cogagent.policies.navigator import Navigator
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds import Observation, Outcome, World
from cogagent.worlds.text.jericho import JerichoWorld

IDLE = [f"verb{number} OBJ{' with OBJ' * (number % 3 == 0)}" for number in range(90)]
EXITS = {"Hall": {"east": "Shed", "north": "Gate"}, "Shed": {"west": "Hall"}, "Gate": {"south": "Hall", "up": "Vault"}}
EXITS |= {"Vault": {"down": "Gate"}, "Pit": {"up": "Hall"}}


class Vault(World):
    """Fetch the key, unlock the gate, beat the guard and take the gem. ``blows`` and ``slips`` are a seed's luck."""

    privileges = frozenset({"describe", "grammar", "probe"})

    def __init__(self, blows=1, slips=0):
        self.start = {"room": "Hall", "held": (), "locked": True, "blows": blows, "slips": slips}
        self.probes = 0

    def reset(self, seed):
        self.state, self.valid = self.start, 0
        return self.observe("Welcome.")

    def step(self, skill):
        before = self.state
        self.state, reply = self.after(spell(skill))
        self.valid += self.state != before
        over = "gem" in self.state["held"]
        self.steps = 0 if self.state != before else getattr(self, "steps", 0) + 1
        return Outcome(self.observe(reply), 10 * over, terminated=over, truncated=self.valid >= 30 or self.steps > 30)

    def after(self, command):
        state, room = self.state, self.state["room"]
        if command == "east" and room == "Hall" and state["slips"]:
            return state | {"room": "Gate", "slips": 0}, "Gate\nYou slip."
        if (there := EXITS[room].get(command)) and (there != "Vault" or not (state["locked"] or state["blows"])):
            return state | {"room": there}, f"{there}\n"
        if (room, command) in (("Shed", "take key"), ("Vault", "take gem")) and command[5:] not in state["held"]:
            return state | {"held": (*state["held"], command[5:])}, "Taken."
        if (room, command) == ("Gate", "unlock gate with key") and "key" in state["held"] and state["locked"]:
            return state | {"locked": False}, "Click."
        if (room, command) == ("Gate", "hit guard") and state["blows"]:
            return state | {"blows": state["blows"] - 1}, "He falls." if state["blows"] == 1 else "He reels."
        return state, "Nothing happens."

    def observe(self, reply):
        return Observation((), (), self.valid, reply, {"score": 10 * ("gem" in self.state["held"])})

    def probe(self, skills, first=False):
        valid = [self.after(spell(skill))[0] != self.state for skill in skills]
        valid = valid[: valid.index(True) + 1] if first and any(valid) else valid
        self.probes += len(valid)
        return valid

    def describe(self):
        room, held = self.state["room"], self.state["held"]
        things = {"Shed": ["key", "rake"], "Gate": ["gate", "guard"], "Vault": ["gem"]}.get(room, ["rug"])
        listed = " ".join(f"There is a {thing}." for thing in things if thing not in held)
        return f"{room}\nA bare room. {listed}", "You are carrying:" + "".join(f"\n  a {thing}" for thing in held)

    def grammar(self):
        nouns = frozenset({"key", "rake", "gate", "guard", "gem", "rug"})
        templates = (*IDLE, "take OBJ", "hit OBJ", "unlock OBJ with OBJ")
        return SimpleNamespace(templates=templates, noun_words=nouns, adjective_words=frozenset(), word_length=9)


def trained(world, steps=3000, seed=0, memory=None, observer=None, **settings):
    policy = Explorer(memory or AssociativeMemory(), np.random.default_rng(seed), **settings)
    policy.expect(steps, float("inf"))
    return policy, list(Loop([world], policy, steps=steps, observer=observer))


def test_it_solves_a_puzzle_shortens_the_way_and_ends_by_repeating_it():
    _, lines = trained(Vault())
    whole = [line for line in lines if not line.get("cut")]
    assert whole[0]["steps"] > 20
    assert {(line["score"], tuple(line["actions"])) for line in whole[-100:]} == {(10, tuple(whole[-1]["actions"]))}
    assert sum(not action.startswith("examine") for action in whole[-1]["actions"]) == 8


@pytest.mark.parametrize("luck", [{"blows": 3}, {"slips": 1}, {"blows": 2, "slips": 1}])
def test_it_recovers_where_its_best_way_alone_would_fail(luck):
    policy, _ = trained(Vault())
    blind = Navigator(tuple(moment.command for moment in policy.episodic.best.way()))
    assert [line["score"] for line in Loop([Vault(**luck)], blind, episodes=1)] == [0]
    assert [line["score"] for line in Loop([Vault(**luck)], policy, episodes=1, learning=False)] == [10]


def test_a_test_learns_nothing():
    policy, _ = trained(Vault())

    def known():
        return list(policy.memory.links("template")), policy.graph.triples(), dict(policy.episodic.stays)

    before, places = known(), {key: place.moment for key, place in policy.episodic.places.items()}
    list(Loop([Vault(blows=3, slips=1)], policy, episodes=3, learning=False))
    assert known() == before
    assert places == {key: place.moment for key, place in policy.episodic.places.items()}


def test_a_saved_memory_saves_probes_and_an_unprimed_agent_ignores_it(tmp_path):
    trained(Vault())[0].memory.save(tmp_path / "memory")

    def probes(seed, load, primed=True):
        world, memory = Vault(), AssociativeMemory.load(tmp_path / "memory") if load else AssociativeMemory()
        policy = Explorer(memory, np.random.default_rng(seed), primed=primed)
        assert any(line["score"] for line in Loop([world], policy, steps=5000))
        return world.probes

    assert fmean(probes(seed, True) for seed in range(10)) < 0.7 * fmean(probes(seed, False) for seed in range(10))
    assert probes(0, True, primed=False) == probes(0, False, primed=False)


def test_tracing_shows_cues_and_priors_and_changes_nothing(data):
    class Tracer(Observer):
        def __init__(self):
            self.decisions = []

        def traces(self, episode):
            return True

        def decided(self, world, context, decision):
            assert context.working.cues() == decision.cues
            self.decisions.append(decision)

    tracer, game = Tracer(), data / "jericho" / "zork1.z5"
    assert trained(JerichoWorld(game), 1000, observer=tracer)[1] == trained(JerichoWorld(game), 1000)[1]
    assert {"West of House", "mailbox"} <= set(tracer.decisions[0].cues)
    assert set(tracer.decisions[0].priors.values()) == {1}
    assert max(tracer.decisions[-1].priors.values()) > 5


def test_go_to_is_carried_out_one_move_at_a_time(data):
    commands = ("north", "east", "south", "west", "go_to(Behind House)", "open window", "go_to(south of house)")
    world = JerichoWorld(data / "jericho" / "zork1.z5", valid_steps=8)
    (line,) = Loop([world], Navigator(commands), episodes=1)
    assert line["actions"] == ["north", "east", "south", "west", "north", "east", "open window", "south"]
    assert world.describe()[0].startswith("South of House")


def test_what_has_proved_dull_is_in_the_memory_and_follows_the_papers_rule(tmp_path):
    templates, scene = [["wait"], ["drop OBJ", "rub OBJ"], []], Scene("Hall", (), ("key", "gem"), (), "")
    memory, rows = AssociativeMemory(), [("key",), ("gem",)]
    taught, uniform = Priors(templates, memory), Priors(templates, None)
    for priors in (taught, uniform):
        priors.of(scene, rows)
        for _ in range(4):
            priors.discourage(Skill("drop OBJ", ("key",)))
    memory.save(tmp_path / "memory")
    template, with_key = 1 - exp(-1 / 1), 1 - exp(-1 / 4)
    expected = np.array([[template * with_key**0.5, 1], [template, 1]])
    assert taught.of(scene, rows) == pytest.approx(expected)
    loaded = AssociativeMemory.load(tmp_path / "memory")
    for mas in (1, 2):
        loaded.configure("outcome", mas=mas)
        assert Priors(templates, loaded).of(scene, rows) == pytest.approx(expected)
    assert (uniform.of(scene, rows) == 1).all()
