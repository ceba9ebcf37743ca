import pickle
import random

import pytest

import cogagent
from cogagent.errors import InputError
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds.text.jericho import JerichoWorld

GAMES = """acorncourt balances detective dragon enchanter inhumane jewel karn library ludicorp pentari reverb snacktime
    sorcerer spellbrkr spirit temple tryst205 zenon zork1 zork3 ztuu""".split()  # noqa: SIM905


def test_a_skill_is_spelled_as_its_command():
    assert spell(Skill("put OBJ in OBJ", ("egg", "OBJ"))) == "put egg in OBJ"
    assert spell(Skill("open", ("door",))) == "open door"
    assert spell(Skill("say OBJ")) == "say OBJ"
    with pytest.raises(InputError, match="takes 2 objects, not 1"):
        spell(Skill("put OBJ in OBJ", ("egg",)))


@pytest.mark.parametrize("game", GAMES)
def test_each_reply_and_score_is_jerichos(game, plain, played):
    """A walkthrough with random commands mixed in, while probes and descriptions run between the steps."""
    env, world, rng = plain(game, 12), played(game, game_seed=12, valid_steps=10_000), random.Random(game)
    assert world.reset(5).text == env.opening
    for planned in env.get_walkthrough()[:150]:
        names = world.grammar().nouns("".join(world.describe())) or ("me",)
        template = rng.choice(world.grammar().templates)
        wild = Skill(template, tuple(rng.choice(names) for _ in range(template.count("OBJ"))))
        skill = wild if rng.random() < 0.15 else Skill(planned)
        expected = world.probe([wild, skill])[1]
        outcome = world.step(skill)
        text, reward, done, info = env.step(outcome.action)
        assert (outcome.reward, outcome.terminated, world.record()["score"]) == (reward, done, info["score"])
        assert outcome.success == expected == (env._world_changed() or reward != 0 or done)
        if done:
            break
        assert outcome.observation.text == text


def test_an_episode_counts_only_valid_steps(played):
    world = played("zork1", valid_steps=2, patience=3)
    ends = [world.step(Skill(each)).truncated for each in ("open mailbox", "sing", "sing", "close mailbox")]
    assert ends == [False, False, False, True]
    world.reset(0)
    assert [world.step(Skill("sing")).truncated for _ in range(3)] == [False, False, True]


def test_probes_are_counted_and_change_nothing(played):
    world = played("zork1")
    before = world.snapshot()
    assert world.probe([Skill("sing"), Skill("north"), Skill("open OBJ", ("mailbox",))]) == [False, True, True]
    assert world.probe([Skill("sing"), Skill("north"), Skill("south")], first=True) == [False, True]
    assert world.probe([]) == []
    assert (world.snapshot(), world.record()["probes"]) == (before, 5)


def test_a_snapshot_serves_another_world_of_the_same_story(played):
    first, second = played("zork1", "n", "n", "u"), played("zork1", "s")
    assert "Up a Tree" in second.restore(pickle.loads(pickle.dumps(first.snapshot()))).text
    assert second.step(Skill("take egg")).reward == 5
    assert (first.record()["score"], second.record()["valid_steps"]) == (0, 4)
    with pytest.raises(InputError, match="another story"):
        played("detective").restore(first.snapshot())


@pytest.mark.parametrize("seed", [0, -1, 7])
def test_every_seed_is_its_own_and_replays_in_jericho(seed, plain, played):
    commands = ["n", "n", *["wait", "take tree", "jump"] * 10]

    def replies(world):
        return [world.step(Skill(command)).observation.text for command in commands]

    world = played("zork1", game_seed=seed)
    env = plain("zork1", world.record()["game_seed"])
    seen = replies(world)
    assert seen == [env.step(command)[0] for command in commands]
    assert seen != replies(played("zork1", game_seed=env.bindings["seed"]))


def test_a_test_never_plays_the_training_seed(played):
    train, test = played("zork1", game_seed=7), played("zork1", game_seed=7, phase="test")
    seeds = [(world.reset(seed), world.record()["game_seed"])[1] for world in (train, test) for seed in (7, 8)]
    assert seeds[:2] == [7, 7]
    assert len(set(seeds)) == 3


def test_the_tree_is_jerichos(plain, played):
    things, player = played("zork1").tree()
    theirs = [each for each in plain("zork1", 1).get_world_objects() if each.num > 0]
    assert [things[each.num - 1].parent for each in theirs] == [each.parent for each in theirs]
    assert things[things[player - 1].parent - 1].name == "West of House"


def test_a_fingerprint_follows_the_objects_and_not_the_clock(played):
    world = played("detective")
    prints = []
    for command in ("wait", "wait", "take paper", "drop paper", "take paper"):
        world.step(Skill(command))
        prints.append(world.fingerprint())
    assert prints[0] == prints[1] != prints[2] == prints[4] != prints[3]


def test_the_grammar_is_the_games_and_can_be_sent(plain, played):
    grammar = pickle.loads(pickle.dumps(played("zork1").grammar()))
    assert {each.word for each in plain("zork1").get_dictionary() if each.word.isalpha()} <= grammar.words
    assert grammar.nouns("There is a small mailbox here, frobnicating.") == ("small", "mailbox")


def test_a_run_replays_in_plain_jericho(data, plain, tmp_path):
    world = {"kind": "jericho", "game": "detective", "valid_actions": "fast", "valid_steps": 12}
    config = {"world": world, "policy": {"kind": "random"}, "budget": {"train": 3, "test": 2}}
    result = cogagent.run(config, out=tmp_path / "run", progress=False)
    for line in result.episodes:
        env = plain(line["game"], line["game_seed"])
        assert [env.step(command)[3]["score"] for command in line["actions"]][-1] == line["score"]
    scores, metrics = [line["score"] for line in result.episodes], result.summary["conditions"]["default"]
    assert metrics["normalised"]["mean"] == pytest.approx(sum(scores[:3]) / 3 / 360)
    assert metrics["score_new_seeds"]["mean"] == pytest.approx(sum(scores[3:]) / 2)
    assert metrics["probes"]["mean"] == sum(line["probes"] for line in result.episodes) > 0


def test_the_score_is_of_the_last_hundred_whole_episodes():
    lines = [{"phase": "train", "score": score, "steps": 1} for score in [50] + [2] * 100]
    summary = JerichoWorld.summarise([*lines, {"phase": "train", "score": 0, "steps": 1, "cut": True}])
    assert (summary["score"], summary["best"]) == (2, 50)
