import pickle
import random
import shutil
from pathlib import Path

import pytest

import cogagent
from cogagent.errors import InputError
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds.text.jericho import JerichoWorld
from cogagent.worlds.text.textworld import TextWorld


@pytest.fixture(scope="module")
def cooking(tmp_path_factory):
    """A compiled cooking game, with a name by which Jericho does not know it for TextWorld's."""
    import textworld
    from textworld.challenges.tw_cooking.cooking import build_argparser, make

    options = textworld.GameOptions()
    options.seeds, options.path = 3, str(tmp_path_factory.mktemp("games") / "kitchen.z8")
    settings = vars(build_argparser().parse_args(["--recipe=2", "--take=2", "--cook", "--cut", "--split=train"]))
    return textworld.generator.compile_game(make(settings, options), options)


def agree(world, commands):
    """Play in TextWorld's own environment too. Returns the last outcome."""
    import textworld

    observation = world.reset(0)
    wanted = textworld.EnvInfos(admissible_commands=True, score=True)
    env = textworld.start(world.record()["game"], wanted)
    state = env.reset()
    for command in commands(world):
        assert list(map(spell, observation.skills)) == state.admissible_commands
        outcome = world.step(command)
        observation, (state, score, done) = outcome.observation, env.step(outcome.action)
        assert (observation.arrays["score"], outcome.terminated, world.record()["won"]) == (score, done, state.won)
        assert state.feedback.strip().startswith(observation.text.strip())
        assert "<" not in observation.text
        if done:
            break
    return outcome


def at_random(seed):
    rng = random.Random(seed)
    return lambda world: (rng.choice(world.now.situation.skills) for _ in range(60))


def test_a_json_game_is_compiled_and_plays_as_in_textworld(data):
    world = TextWorld(min((data / "twc/hard/valid").glob("*.json")), steps=60)
    assert agree(world, at_random(0)).truncated
    assert "You are carrying" in world.describe()[1]


def test_a_game_is_won_and_lost_as_in_textworld(cooking):
    import textworld

    way = textworld.Game.load(cooking.replace(".z8", ".json")).metadata["walkthrough"]
    world = TextWorld(cooking)
    assert agree(world, lambda world: map(Skill, way)).terminated
    assert world.record()["normalised"] == 1
    assert any(agree(world, at_random(seed)).terminated for seed in range(4))


def test_skills_have_templates_and_snapshots_go_back(cooking, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    world = TextWorld(cooking)
    start, here = world.reset(0), world.snapshot()
    take = next(skill for skill in start.skills if skill.verb == "take OBJ from OBJ")
    assert [world.step(skill).success for skill in (Skill("save"), Skill("script"), take)] == [False, False, True]
    assert take not in world.step(Skill("look")).observation.skills
    assert (world.restore(here), list(tmp_path.iterdir())) == (start, [])


def test_episodes_take_a_folders_games_in_turn(cooking, tmp_path):
    for name in ("b.z8", "b.json", "a.z8", "a.json"):
        shutil.copy(cooking.replace(".z8", name[1:]), tmp_path / name)
    world = TextWorld(tmp_path)
    games = [(world.reset(seed), world.record()["game"])[1] for seed in range(3)]
    assert (world.episodes, games) == (2, [str(tmp_path / name) for name in ("a.z8", "b.z8", "a.z8")])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("old.ulx", "Glul", "give the .json file"),
        ("cut.json", '{\n"version": 1,', "line 2: damaged, or not JSON"),
        ("other.json", "[1]", "not a TextWorld game"),
    ],
)
def test_a_bad_game_is_named(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match=f"{name}.*{message}"):
        TextWorld(tmp_path)


def test_a_story_needs_its_description(cooking, cli, tmp_path):
    shutil.copy(cooking, tmp_path)
    (tmp_path / "c.yaml").write_text("world: {kind: textworld, game: kitchen.z8}\npolicy: {kind: random}\n")
    error = cli("check", "c.yaml").err
    assert "kitchen.json; without it, play kitchen.z8 in the world `jericho`" in error
    assert len(error.splitlines()) <= 3
    with pytest.raises(InputError, match="not of a TextWorld game"):
        TextWorld(cooking).restore(None)


def walkthrough(game):
    import textworld

    return list(map(Skill, textworld.Game.load(game.replace(".z8", ".json")).metadata["walkthrough"]))


def test_a_restart_brings_back_the_first_commands_and_score(cooking):
    world, way = TextWorld(cooking), walkthrough(cooking)
    start = world.reset(0)
    first = [world.step(skill) for skill in way[:-1]]
    world.step(Skill("restart"))
    outcome = world.step(Skill("yes"))
    assert (outcome.observation.skills, outcome.reward) == (start.skills, -first[-1].observation.arrays["score"])
    again = [world.step(skill) for skill in way[:-1]]
    assert [(o.reward, o.observation.skills) for o in again] == [(o.reward, o.observation.skills) for o in first]


def test_a_pickled_snapshot_serves_a_game_that_has_been_played_otherwise(cooking, tmp_path):
    for suffix in (".z8", ".json"):
        shutil.copy(Path(cooking).with_suffix(suffix), tmp_path)
    world, way = TextWorld(story := tmp_path / "kitchen.z8"), walkthrough(cooking)
    seen = [world.step(skill).observation for skill in way[:-2]][-1]
    kept = pickle.dumps(world.snapshot())
    story.touch()  # It is opened afresh, as in another process.
    other = TextWorld(story)
    for skill in at_random(1)(other):
        other.step(skill)
    assert other.restore(pickle.loads(kept)) == seen
    assert [other.step(skill) for skill in way[-2:]][-1].terminated
    with pytest.raises(InputError, match="another story file"), pytest.warns(UserWarning, match="world `textworld`"):
        JerichoWorld(story).restore(other.snapshot())


def test_probes_tell_what_steps_would_and_change_nothing(cooking):
    world = TextWorld(cooking)
    here, skills = world.snapshot(), [Skill("xyzzy"), *world.reset(0).skills]
    found = world.probe(skills)
    assert (world.snapshot(), world.record()["probes"]) == (here, len(skills))
    assert world.probe(skills, True) == found[: found.index(True) + 1]
    assert found == [bool(world.restore(here)) and world.step(skill).success for skill in skills]
    assert {"north", "cook OBJ with OBJ"} <= set(world.grammar().templates)


def test_the_explorer_scores_in_a_textworld_game(cooking, tmp_path):
    config = {"study": {"kind": "text-games"}, "world": {"kind": "textworld", "game": cooking}}
    config |= {"policy": {"kind": "explorer"}, "budget": {"steps": 600, "test": 1}}
    last = cogagent.run(config, out=tmp_path / "run", progress=False).episodes[-1]
    assert (last["phase"], last["score"] > 0) == ("test", True)
    outcome = agree(TextWorld(cooking), lambda world: map(Skill, last["actions"]))
    assert outcome.observation.arrays["score"] == last["score"]


def test_a_story_with_a_damaged_byte_is_refused(cooking, tmp_path):
    story = bytearray(Path(cooking).read_bytes())
    story[200_000] ^= 1
    (tmp_path / "kitchen.z8").write_bytes(story)
    shutil.copy(Path(cooking).with_suffix(".json"), tmp_path)
    with pytest.raises(ValueError, match=r"kitchen\.z8 is damaged.*Give kitchen\.json"):
        TextWorld(tmp_path / "kitchen.z8")
