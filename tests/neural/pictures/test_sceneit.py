import json
from copy import deepcopy
from random import Random

import numpy as np
import pytest
import torch

import cogagent
from cogagent.errors import InputError
from cogagent.experiments.config import Config
from cogagent.loop import Context, Loop
from cogagent.memory import AssociativeMemory
from cogagent.neural.meanings import Meanings
from cogagent.neural.pictures import imagination as imagining
from cogagent.neural.pictures.album import read_album
from cogagent.neural.pictures.eyes import make_eye
from cogagent.neural.pictures.sources import Pictures
from cogagent.policies.sceneit import SceneIT
from cogagent.policies.sceneit.scenes import scene_phrases
from cogagent.skills import Skill
from cogagent.worlds import Observation, Outcome, World
from tests.neural.pictures.drawings import shape, tiny_resnet

PLACES = {"basket": "red", "bucket": "blue"}
SEEN = {"cherry": "red", "brick": "red", "rose": "red", "whale": "blue", "jeans": "blue", "sapphire": "blue"}
UNSEEN = {"violin": "red", "ladder": "blue", "pillow": "red", "hammer": "blue"}
FAST = {"hidden": 16, "training": {"rollout": 4, "rate": 0.01}}


class Sorting(World):
    """A thing belongs in the place of its colour, which only its picture shows."""

    privileges = frozenset({"describe"})

    def __init__(self, phase: str = "train", turns: int = 4):
        self.things, self.turns = SEEN if phase == "train" else UNSEEN, turns

    def reset(self, seed):
        self.rng, self.time = Random(seed), 0
        return self.deal()

    def deal(self):
        self.thing, self.time = self.rng.choice(list(self.things)), self.time + 1
        skills = tuple(Skill("put OBJ in OBJ", (self.thing, place)) for place in PLACES)
        return Observation((), skills, time=self.time, text="Next.")

    def describe(self):
        return "Xyzzy\nThere is a basket and a bucket.", f"You are carrying a {self.thing}."

    def step(self, skill):
        right = skill.args[0] == self.thing and self.things[self.thing] == PLACES.get(skill.args[1])
        return Outcome(self.deal(), reward=float(right), truncated=self.time > self.turns)


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    """The settings for a small album, ResNet and generator."""
    folder, models = tmp_path_factory.mktemp("album"), tmp_path_factory.mktemp("models")
    for number, (name, colour) in enumerate((PLACES | SEEN | UNSEEN).items()):
        picture = shape(colour, "square" if name in PLACES else "circle")
        picture.putpixel((number, 0), (0, 0, 0))
        picture.save(folder / f"{name}.png")
    imagining.Imagination(32, Meanings()).save(generator := models / "generator.safetensors")
    return {"album": str(folder), "size": 32, "encoder": tiny_resnet(models / "resnet"), "generator": str(generator)}


def agent(pictures=None, **settings):
    return SceneIT(AssociativeMemory(), np.random.default_rng(0), pictures, **{"device": "cpu"} | FAST | settings)


def play(policy, episodes, phase="train", worlds=1):
    batch = [Sorting(phase) for _ in range(worlds)]
    return list(Loop(batch, policy, episodes=episodes, seed=0, learning=phase == "train"))


def test_phrases_are_whole_names_the_room_and_relations():
    look = (
        "-= Hall =-\nYou see a clock. On the umbrella stand you can make out a pair of running shoes and a derby hat."
    )
    names = ("derby hat", "running shoes", "umbrella stand")
    relations = ("running shoes on umbrella stand", "derby hat on umbrella stand")
    assert scene_phrases(look, "", names)[:7] == (*names, "hall", *relations, "clock")
    assert scene_phrases(look, "", names, most=2) == names
    kitchen = scene_phrases("Kitchen\nA bottle is sitting on the table.", "You are carrying:\n  A sword")
    assert kitchen == ("kitchen", "bottle on table", "sword", "bottle", "table")


def test_pictures_carry_a_rule_to_things_never_seen_and_text_does_not(pictures):
    def scores(policy):
        trained = play(policy, 240, worlds=4)[-40:]
        return [np.mean([line["score"] for line in lines]) / 4 for lines in (trained, play(policy, 30, "test", 8))]

    assert min(scores(agent(pictures, priors="none"))) > 0.9
    seen, unseen = scores(agent(priors="none"))
    assert seen > 0.9 and unseen < 0.8


def test_an_empty_memory_favours_no_command_over_one_without_objects():
    policy, world = agent(), Sorting()
    observation = world.reset(0)
    observation = Observation((), (*observation.skills, Skill("go east")), 1, "Next.")
    context = Context(0, 0, 0, False, observation, lambda name: world.describe(), traced=True)
    (decision,) = policy.act([context])
    assert len(decision.priors) == 3 and len(set(decision.priors.values())) == 1


def test_the_memory_primes_a_rewarded_command_for_a_new_network():
    memory = AssociativeMemory()
    teacher = SceneIT(memory, np.random.default_rng(0), **FAST)
    list(Loop([Sorting(turns=1)], teacher, episodes=40, seed=0, learning=True))
    for priors, low, high in (("memory", 0.9, 1), ("none", 0.3, 0.7)):
        fresh = SceneIT(memory, np.random.default_rng(1), priors=priors, **FAST)
        lines = Loop([Sorting(turns=1)], fresh, episodes=60, seed=50, learning=False)
        assert low <= np.mean([line["score"] for line in lines]) <= high


@pytest.mark.parametrize(
    ("source", "parts"),
    [("retrieved", ["resnet.early", "resnet.late"]), ("imagined", ["generator.seed", "generator.stages", "image"])],
)
def test_reward_tunes_a_copy_slowly_and_the_weights_can_be_stored(pictures, tmp_path, source, parts):
    settings = pictures | {"source": source, "tuned": True}
    policy = agent(settings)
    policy.eye.open()
    before = policy.trainer.weights()
    play(policy, 1)
    moved = {name: abs(after - before[name]).max() for name, after in policy.trainer.weights().items() if "eye" in name}
    for part in parts:
        assert 0 < max(change for name, change in moved.items() if part in name) < 2e-4
    assert moved["weights/eye.head.weight"] > 5e-3
    policy.save(tmp_path / "policy.safetensors")
    loaded, fresh = agent(settings, load=tmp_path / "policy.safetensors"), agent(settings)
    fresh.eye.open()
    assert all(np.array_equal(fresh.trainer.weights()[name], before[name]) for name in moved)
    assert torch.equal(loaded.eye(["rose"]), policy.eye(["rose"]))
    with pytest.raises(InputError, match="its pictures is"):
        agent(settings | {"shuffled": True}, load=tmp_path / "policy.safetensors")


@pytest.mark.parametrize("source", ["retrieved", "imagined"])
def test_shuffled_pictures_are_unrelated_but_steady(pictures, source):
    eye = make_eye(Pictures(**pictures, source=source, shuffled=True), 8)
    eye.open()
    captions = [match.caption for match in eye.source.find([*SEEN, *SEEN, "xyzzy"])]
    assert captions[:6] == captions[6:12] and sum(map(str.__eq__, captions, SEEN)) <= 2 < len(set(captions))


def test_an_activation_map_is_the_gain_from_scaling_each_region(pictures):
    eye = make_eye(Pictures(**pictures), 8, "cpu")
    eye.open()
    weights = eye(["rose"])[0].detach()
    (found,) = eye.activations(["xyzzy", "whale", "rose"], lambda features: features.sum(0) @ weights, 1)
    resnet = deepcopy(eye._encoder()).double()
    regions = resnet(eye._tensor([found.match]).double())
    scaled = torch.cat([regions, regions * (1 + 1e-6 * torch.eye(16).double().view(16, 1, 4, 4))])
    scores = eye.double()._project(resnet.late(scaled).mean((2, 3))).detach() @ weights.double()
    expected = ((scores[1:] - scores[0]) / 1e-6).relu().view(4, 4).numpy()
    assert found.phrase == "rose" and expected.max() > 0
    assert found.regions == pytest.approx(expected, abs=0.02 * expected.max())


@pytest.mark.parametrize("worlds", [1, 3])
def test_a_restored_policy_goes_on_exactly(pictures, worlds):
    settings = pictures | {"source": "imagined", "tuned": True}
    policy = agent(settings)
    play(policy, 3, worlds=worlds)
    memory = AssociativeMemory.from_entries(policy.primer.memory.entries(), None)
    copy = SceneIT(memory, np.random.default_rng(9), settings, device="cpu", **FAST)
    copy.restore(policy.state())
    copy.rng.bit_generator.state = policy.rng.bit_generator.state
    assert play(copy, 3, worlds=worlds) == play(policy, 3, worlds=worlds)
    assert torch.equal(copy.eye(["rose"]), policy.eye(["rose"]))


def test_the_twc_config_trains_its_generator_and_reports_every_condition(pictures, data, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(imagining, "STEPS", 5)
    games, conditions = tmp_path / "games", list(Config("sceneit-twc").conditions)
    games.mkdir()
    (games / "game.json").write_bytes(min((data / "twc/easy/train").glob("*.json")).read_bytes())
    words = [
        f"world.train={games}",
        f"world.test={games}",
        "world.steps=3",
        "seeds=1",
        "budget.train=1",
        "budget.test=1",
    ]
    words += [f"policy.pictures.{key}={pictures[key]}" for key in ("album", "size", "encoder")]
    assert "trained first" not in cli("check", "sceneit-twc", *words).err
    done = cli("run", "sceneit-twc", *words, "--out", "run", "--workers", 1)
    assert done.status == 0 and done.err.count("so one is trained first") == 1
    result, page = cogagent.Result("run"), (tmp_path / "run/report.html").read_text()
    assert len(conditions) == 9 == sum("normalised" in each for each in result.summary["conditions"].values())
    lines = {line["condition"]: line for line in result.episodes}
    assert lines["retrieved"]["unmatched"] and not lines["imagined"]["unmatched"] and "phrases" not in lines["text"]
    assert [each["command"] for each in lines["imagined"]["activations"]] == [
        *dict.fromkeys(lines["imagined"]["actions"])
    ]
    assert "different phrases had no picture" in page and (tmp_path / "run/figures/activations-imagined.svg").exists()


def test_the_jericho_config_is_reported_beside_table_2(data, cli, tmp_path):
    words = ["world.game=[zork1]", "budget.steps=12", "loop.worlds=2", "--only", "text", "--out", "run"]
    assert cli("run", "sceneit-jericho", *words).status == 0
    assert "43.58" in (tmp_path / "run/report.html").read_text()
    assert "unless world.valid_actions is set" in cli("check", "sceneit-jericho", "world.valid_actions=none").err


def test_shakg_takes_pictures_as_a_channel(pictures, tmp_path):
    cogagent.register("world", "sorting", Sorting)
    policy = {"kind": "shakg-pictures", "valid_actions": "offered", "pictures": pictures, "training": {"rollout": 2}}
    result = cogagent.run({"world": "sorting", "policy": policy, "budget": {"train": 2}}, out=tmp_path / "run")
    assert result.episodes[0]["unmatched"] == ["xyzzy"]
    assert "Explanations: " in (tmp_path / "run/report.html").read_text()
    assert '"pictures"' in json.dumps(result.table("trace")[0]["notes"])


def test_a_missing_model_or_wrong_generator_is_explained(pictures, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=r"give its path as policy\.pictures\.encoder"):
        agent(pictures | {"encoder": "cogagent/absent"})
    with pytest.raises(InputError, match=r"set policy\.pictures\.size=32"):
        agent(pictures | {"source": "imagined", "size": 64}).check(Sorting())


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("source", ["retrieved", "imagined"])
@pytest.mark.parametrize("tuned", [False, True])
def test_it_learns_on_a_gpu(pictures, source, tuned):
    imagining.Imagination.learn(read_album(pictures["album"], 32), 5, device="cuda")
    policy = agent(pictures | {"source": source, "tuned": tuned}, device="cuda")
    play(policy, 2)
    assert policy.trainer.updates == 2 and policy.eye(["rose"]).is_cuda
