"""The agent in a game of made-up words, where nothing that was written for a real game could help it."""

from random import Random
from statistics import fmean

import numpy as np
import pytest

from cogagent.loop import Loop
from cogagent.memory import AssociativeMemory
from cogagent.neural.meanings import MINILM, Meanings
from cogagent.policies.commonsense import Commonsense
from cogagent.policies.commonsense.likeness import RELATION, Likeness, name_cues
from cogagent.policies.commonsense.looks import Looks
from cogagent.policies.commonsense.notes import Notes
from cogagent.policies.commonsense.outcomes import Outcomes, read_cue
from cogagent.skills import Skill
from cogagent.worlds import Observation, Outcome
from cogagent.worlds.text.game import TextGame

MACHINES = {"glim": "frob", "wug": "quux", "dax": "blick"}
"""The machine that each word of the scroll asks for."""


class Workshop(TextGame):
    """A scroll says what to do with two of four things. The machines are next door, and the wrong one loses."""

    def __init__(self, names, stuck=False):
        self.names, self.stuck = names, stuck

    def reset(self, seed):
        rng = Random(seed % 12)
        self.things = rng.sample(self.names, 4)
        self.wanted = {thing: rng.choice(list(MACHINES)) for thing in self.things[:2]}
        self.room, self.held, self.score, self.steps = "Hall", set(), 0, 0
        return self.look("-= Hall =-")

    def look(self, text):
        skills = [Skill("zig" if self.room == "Hall" else "zag")]
        lying = [thing for thing in sorted(self.things) if thing not in self.held and self.room == "Hall"]
        near = ["scroll"] if self.room == "Hall" else MACHINES.values()
        skills += [Skill("ogle OBJ", (thing,)) for thing in (*near, *lying)]
        skills += [Skill("yoink OBJ", (thing,)) for thing in lying]
        for thing in sorted(self.held):
            skills += [Skill("pat OBJ", (thing,))]
            skills += [Skill("feed OBJ to OBJ", (thing, each)) for each in MACHINES.values() if self.room == "Shed"]
        return Observation((), tuple(skills), text=text, arrays={"score": self.score})

    def step(self, skill):
        text, reward, lost, self.steps = "Done.", 0, False, self.steps + 1
        if not skill.args:
            self.room = "Shed" if skill.verb == "zig" else "Hall"
            text = f"-= {self.room} =-"
        elif skill == Skill("ogle OBJ", ("scroll",)):
            text = "Hark.\nHeed this.\n" + "\n".join(f"{word} the {thing}" for thing, word in self.wanted.items())
        elif skill.verb == "yoink OBJ" and not (self.stuck and skill.args[0] == self.things[0]):
            self.held.add(skill.args[0])
        elif skill.verb == "feed OBJ to OBJ" and skill.args[0] in self.wanted:
            lost = MACHINES[self.wanted.pop(skill.args[0])] != skill.args[1]
            reward = int(not lost)
        self.score += reward
        return Outcome(self.look(text), reward, terminated=lost or not self.wanted, truncated=self.steps >= 25)


def play(agent, world, episodes, learning=False):
    return list(Loop([world], agent, episodes=episodes, learning=learning))


def new_agent(memory=None):
    return Commonsense(memory or AssociativeMemory(), np.random.default_rng(0), primed=False)


OLD, NEW = [f"old{number}" for number in range(12)], [f"new{number}" for number in range(12)]


@pytest.fixture(scope="module")
def trained():
    play(agent := new_agent(), Workshop(OLD), 120, learning=True)
    return agent


def test_it_learns_from_play_to_follow_a_text_about_things_it_has_never_met(trained, tmp_path):
    assert fmean(line["score"] for line in play(new_agent(), Workshop(NEW), 12)) < 1
    trained.memory.save(tmp_path / "memory")
    lines = play(new_agent(AssociativeMemory.load(tmp_path / "memory")), Workshop(NEW), 12)
    assert [line["score"] for line in lines] == [2] * 12
    assert fmean(line["steps"] for line in lines) < 9  # The fewest are 6.


def test_a_command_that_does_nothing_does_not_hold_it_up(trained):
    lines = play(trained, Workshop(NEW, stuck=True), 6)
    assert [line["score"] for line in lines] == [1] * 6
    assert all(next(at for at, action in enumerate(line["actions"]) if "feed" in action) < 8 for line in lines)


def test_a_restored_agent_goes_on_as_the_first_does(tmp_path):
    play(first := new_agent(), Workshop(OLD), 30, learning=True)
    second = new_agent(AssociativeMemory.from_entries(first.memory.entries(), tmp_path))
    second.restore(first.state())
    second.rng.bit_generator.state = first.rng.bit_generator.state
    assert play(first, Workshop(OLD), 20, learning=True) == play(second, Workshop(OLD), 20, learning=True)


def test_a_sentence_is_about_the_longest_name_in_it():
    skills = tuple(Skill("take OBJ", (name,)) for name in ("Egg", "egg yolk", "plant", "pan"))
    text = "Whisk the egg yolk. Fry the egg in the pan. Roast the eggplant.\n-= Kitchen =-\nWater the plant."
    notes = Notes(Observation((), skills, text=text), {})
    assert notes.read_about("egg yolk") == ("whisk the _", "whisk")
    assert (notes.read_about("Egg"), notes.read_about("plant")) == (("fry the _ in the pan",), ())


@pytest.mark.parametrize("seed", range(20))
def test_what_pays_one_time_in_ten_is_not_given_up(seed):
    outcomes, rng = Outcomes(AssociativeMemory()), np.random.default_rng(seed)
    for number in range(20):
        outcomes.record(str(number), "nothing" if number % 10 else "gain", ("put",))
    for _ in range(5):
        outcomes.rehearse(rng)
    assert 0.06 < outcomes.expect(("put",)).gain < 0.15


def test_a_command_that_pays_after_every_sentence_answers_none_but_the_common_one():
    outcomes = Outcomes(AssociativeMemory())
    for number, step in enumerate(["fry the _", "roast the _"] * 6):
        outcomes.record(f"take {number}", "gain", [read_cue("take", None, each) for each in ("_", step)])
        if step == "fry the _":
            outcomes.record(f"cook {number}", "gain", [read_cue("cook", "stove", each) for each in ("_", step)])
    assert [outcomes.puzzling(each, 3) for each in ("_", "fry the _", "roast the _")] == [False, False, True]


PLACES = ["wardrobe", "clothesline", "sofa", "hat rack"]


def test_known_pairs_prime_new_things_and_an_episodes_tries_count():
    memory, things = AssociativeMemory(), ["damp jeans", "bowler hat"]
    blank = Likeness(memory, Meanings(MINILM)).activations(things, PLACES, {})
    memory.observe(["sofa"], name_cues("wet trousers"), RELATION)
    likeness = Likeness(memory, Meanings(MINILM))
    before = likeness.activations(things, PLACES, {})
    assert (blank[0].argmax() != 2, before.argmax(axis=1).tolist()) == (True, [2, 3])
    failed = likeness.activations(things, PLACES, {("wet jeans", "sofa"): False, ("bowler hat", "hat rack"): False})
    assert (failed[0, 2] < before[0, 2] - 1, failed[1].argmax() != 3) == (True, True)
    assert likeness.activations(things, PLACES, {("top hat", "sofa"): True})[1, 2] > before[1, 2] + 2


def test_pictures_are_evidence_only_for_names_that_have_one(tmp_path):
    from PIL import Image

    for name, colour in {"fedora": "red", "hat rack": "red", "sofa": "blue"}.items():
        Image.new("RGB", (64, 64), colour).save(tmp_path / f"{name}.png")
    likeness = Likeness(AssociativeMemory(), Meanings(MINILM), Looks(tmp_path, "cpu"))
    assert likeness.evidence(["fedora"], PLACES, {})["pictures"][0] == pytest.approx([0, 0, -1, 1], abs=0.01)
