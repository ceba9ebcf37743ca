"""Plain TextWorld is the oracle: it plays the quests, and compiles their JSON by itself."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
import textworld

from cogagent.errors import CogagentError
from cogagent.quests import cached_quests, make_quests, making
from cogagent.quests.assembly import assemble
from cogagent.quests.recipe import Recipe, Step
from cogagent.quests.recipes.corpus import load_corpus
from cogagent.quests.theme import load_theme

pytestmark = pytest.mark.filterwarnings("ignore::jericho.UnsupportedGameWarning")  # As for all TextWorld games.
ABOUT = {"method": "design", "seed": 0}
AWKWARD = [
    *("crème fraîche", "salt/pepper", "milk (whole)", "st. louis ribs", '"quoted" [ham]', "豆腐", "???", "all", "7 up"),
    *("knife", "everything bagel", "strawberry", "strawberries", "red onion", "onion", "onion red", "pantry mix"),
    *("very " * 90 + "long one", "very " * 90 + "long two", "<script>alert(1)</script>"),
]


def start(story, **infos):
    env = textworld.start(str(story), textworld.EnvInfos(admissible_commands=True, max_score=True, **infos))
    return env, env.reset()


def assert_won(story):
    env, state = start(story)
    metadata = json.loads(story.with_suffix(".json").read_text())["metadata"]
    for command in metadata["walkthrough"]:
        assert command in state.admissible_commands
        state, score, done = env.step(command)
    assert done
    assert state.won
    assert score == state.max_score == len(metadata["ingredients"]) + len(metadata["quest"]["steps"]) + 2


@pytest.fixture(scope="module")
def stew(tmp_path_factory):
    steps = (Step("peel", "potato"), Step("dice", "potato"), Step("grill", "steak"))
    places = {"steak": "fridge", "potato": "counter", "peeler": "drawer", "knife": "kitchen", "onion": "stove"}
    recipe, rng = Recipe(("steak", "potato"), "Stew", steps), np.random.default_rng(0)
    design = assemble(recipe, load_theme(), 5, rng, extras=["onion", "red onion"], places=places)
    return making.write_quest(design, tmp_path_factory.mktemp("stew"), ABOUT)


@pytest.mark.parametrize(
    ("method", "ingredients", "rooms", "theme"),
    [
        ("markov", 4, 1, "cooking"),
        ("markov", 8, 5, "cooking"),
        ("random", 8, 5, "cooking"),
        ("markov", 4, 5, "minecraft"),
    ],
)
def test_a_quest_is_won_by_its_walkthrough(cli, tmp_path, method, ingredients, rooms, theme):
    corpus = ["--corpus", "starter"] if theme == "cooking" else []
    options = ["--method", method, "--ingredients", ingredients, "--rooms", rooms, "--theme", theme, *corpus]
    assert cli("quest", "make", *options, "--count", 2, "--seed", 3, "--out", "made").status == 0
    stories = sorted((tmp_path / "made").glob("*.z8"))
    assert len(stories) == 2
    assert_won(stories[0])
    game = textworld.Game.load(str(stories[0].with_suffix(".json")))
    assert (len(game.world.rooms), len(game.metadata["ingredients"])) == (rooms, ingredients)


def test_the_same_seed_gives_the_same_files_and_another_overwrites_none(tmp_path):
    def files(folder, **options):
        make_quests(tmp_path / folder, corpus="starter", rooms=5, **options)
        return {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()}

    one, two = files("one", seed=1), files("two", seed=1, count=2)
    assert (len(one), len(two)) == (3, 6)
    assert one.items() <= two.items()
    assert one.items() < files("one", seed=2).items()


def test_the_story_is_the_one_that_textworld_compiles_and_agrees_with_its_logic(stew, tmp_path):
    options = textworld.GameOptions()
    options.path = str(tmp_path / "tw-again.z8")
    again = textworld.generator.compile_game(textworld.Game.load(str(stew.story.with_suffix(".json"))), options)
    (ours, _), (theirs, _) = (
        start(story, facts=True, inventory=True, last_action=True) for story in (stew.story, again)
    )
    rng, endings = random.Random(0), set()
    spoil = ["take knife", "take potato from counter", "chop potato with knife"]
    for opening in ([], spoil, stew.walkthrough[:9], stew.walkthrough[:-1], stew.walkthrough):
        state, _ = ours.reset(), theirs.reset()
        for turn in range(len(opening) + 30):
            verb = rng.choice(sorted({each.split()[0] for each in state.admissible_commands}))
            command = rng.choice([each for each in state.admissible_commands if each.split()[0] == verb])
            command = opening[turn] if turn < len(opening) else command
            (state, score, done), (other, other_score, other_done) = ours.step(command), theirs.step(command)
            assert (score, done) == (other_score, other_done)
            assert sorted(state.feedback.replace(",", " ").replace(".", " ").split()) == sorted(
                other.feedback.replace(",", " ").replace(".", " ").split()
            )
            assert state.last_action.name.split()[0] == command.split()[0]
            if done:
                endings.add(state.won)
                break
            held = [f.arguments[0].name for f in state.facts if f.name == "in" and f.arguments[1].name == "I"]
            assert all(name in state.inventory for name in held)
            assert len(held) == state.inventory.count(" a ") + state.inventory.count(" some ")
    assert endings == {True, False}


def test_textworlds_own_policy_wins(stew):
    env, state = start(stew.story, policy_commands=True)
    for _ in stew.walkthrough:
        state, _, done = env.step(state.policy_commands[0])
        if done:
            break
    assert state.won


def test_tools_and_affordances(stew):
    env, state = start(stew.story)
    for command, reply, admissible, score in [
        ("take potato from counter", "You take the potato", True, 1),
        ("peel potato", "You need the peeler", False, 1),
        ("take knife", "You pick up the knife", True, 1),
        ("peel potato with knife", "You need the peeler", False, 1),
        ("open drawer", "a peeler", True, 1),
        ("take peeler from drawer", "You take the peeler", True, 1),
        ("open fridge", "some steak", True, 1),
        ("take steak from fridge", "You take the steak", True, 2),
        ("peel steak with peeler", "You can't peel the steak", False, 2),
        ("wash potato with sink", "You wash the potato", True, 2),
        ("peel potato with peeler", "You peel the potato", True, 3),
        ("peel potato with peeler", "peeled already", False, 3),
        ("drop peeled potato", "You drop the potato", False, 3),
        ("prepare meal", "do not have all the ingredients", False, 3),
        ("take potatoes", "You pick up the potato", False, 3),
        ("prepare meal", "not followed all the directions", False, 3),
        ("go north", "You have to open the screen door", False, 3),
        ("cook steak with griddle", "You grill the steak", True, 4),
        ("chop potato", "You lost", False, 4),
    ]:
        assert (command in state.admissible_commands) == admissible, command
        state, now, _ = env.step(command)
        assert (reply in state.feedback, now) == (True, score), state.feedback
    assert state.lost


def test_awkward_names_give_a_game_that_can_be_won_and_a_page_of_text(tmp_path):
    recipe = Recipe(tuple(AWKWARD), '"<script>" [end if] ^~@ *** The End *** ' + "é" * 9000, instructions="<img src=x>")
    kinds = dict.fromkeys(AWKWARD, "root vegetable")
    design = assemble(recipe, load_theme(), 1, np.random.default_rng(0), kinds=kinds)
    quest = making.write_quest(design, tmp_path, ABOUT)
    assert_won(quest.story)
    page = quest.story.with_suffix(".html").read_text("utf-8")
    assert "<script" not in page
    assert "&lt;img src=x&gt;" in page


@pytest.mark.parametrize("fault", ["no points for steps", "the peeler elsewhere"])
def test_a_story_that_its_walkthrough_does_not_win_is_not_written(stew, tmp_path, monkeypatch, fault):
    other = making.Game(replace(stew.design, things=stew.design.things | {"peeler": "oven"}))
    if fault == "no points for steps":
        other = making.Game(stew.design)
        other.points = other.points[:2]
    compile_game = making.compile_game
    monkeypatch.setattr(making, "compile_game", lambda _, story: compile_game(other, story))
    with pytest.raises(CogagentError, match="could not be won"):
        making.write_quest(stew.design, tmp_path, ABOUT)
    assert not list(tmp_path.iterdir())


def test_the_page_has_the_recipe_the_map_and_the_graphs(tmp_path):
    (quest,) = make_quests(tmp_path, rooms=5, corpus="starter")
    _, *drawings = (page := quest.story.with_suffix(".html").read_text("utf-8")).split("<svg")
    assert quest.design.recipe in page
    first, second = quest.design.ingredients[:2]
    weight = load_corpus("starter").weight(first.written, second.written)
    for drawing, text in zip(drawings, ("screen door", first.place, quest.design.steps[0].action, weight), strict=True):
        assert f">{text}</text>" in drawing


@pytest.mark.parametrize("method", ["markov", "random"])
def test_a_corpus_that_is_too_small_is_refused_before_anything_is_written(cli, tmp_path, method):
    rows = [{"title": "t", "ingredients": pair, "instructions": []} for pair in (["egg", "milk"], ["milk", "flour"])]
    (tmp_path / "few.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    for numbers in (["--ingredients", 4], ["--ingredients", 3, "--count", 2]):
        status, _, error = cli("quest", "make", "--method", method, "--corpus", "few.jsonl", *numbers)
        assert (status, "few.jsonl is too small" in error) == (2, True)
    assert not (tmp_path / "quests").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--rooms", 3], "choose 1 or 5"),
        (["--ingredients", 21], "from 1 to 20"),
        (["--seed", -1], "seed must be"),
        (["--theme", "minecraf"], "did you mean 'minecraft'"),
        (["--design", "mine.yaml", "--count", 2], "cannot go with --design"),
    ],
)
def test_a_wrong_option_is_refused(cli, words, message):
    status, _, error = cli("quest", "make", *words)
    assert (status, message in error) == (2, True)


def test_cached_quests_are_made_once(monkeypatch):
    folder = cached_quests(count=2, seed=8, corpus="starter")
    monkeypatch.setattr(making, "make_quests", None)
    assert cached_quests(count=2, seed=8, corpus="starter") == folder
    assert len(list(folder.glob("*.z8"))) == len(list(folder.glob("*.json"))) == 2
