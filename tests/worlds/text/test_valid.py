import subprocess
import sys

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from cogagent.errors import InputError
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds.text import environment  # noqa: F401

KITCHEN = ("n", "n", "u", "take egg", "d", "s", "e", "open window", "w", "open sack", "take bottle")
STATES = [
    ("zork1", KITCHEN, "egg bottle water sack garlic lunch table window all"),
    ("library", ("ask attendant about book",), "attendant desk card gates all"),
    ("balances", ("search furniture", "take box"), "furniture box book coin burin all"),
]


def changes(env, commands):
    return list(env._filter_candidate_actions(commands, use_ctypes=True))


@pytest.mark.parametrize(("game", "way", "names"), STATES)
def test_exact_finds_each_change_of_jerichos_full_search_once(game, way, names, plain, played):
    env = plain(game, 1)
    for command in way:
        env.step(command)
    commands = list(map(spell, played(game, *way).valid("exact")))
    wanted = changes(env, env.act_gen.generate_actions(names.split()))
    assert len(wanted) > 3
    assert set(wanted) <= set(changes(env, commands))
    assert len(changes(env, commands)) == len(commands)


def test_a_world_state_is_searched_once(played):
    world = played("zork1")
    first, probes = world.valid(), world.record()["probes"]
    world.step(Skill("sing"))
    assert (world.valid(), world.record()["probes"]) == (first, probes)
    world.step(Skill("open mailbox"))
    assert Skill("take OBJ", ("leaflet",)) in set(world.valid()) - set(first)
    with pytest.raises(InputError, match="did you mean 'fast'"):
        world.valid("fst")


def test_a_memory_from_another_game_prunes_the_fast_mode(cli, plain, played, tmp_path):
    assert cli("valid-actions", "zork3", "--states", 65, "--out", "valid.safetensors").status == 0
    env, found, probes = plain("zork1", 1), [], []
    for command in KITCHEN:
        env.step(command)
    for mode, memory in (("exact", None), ("fast", None), ("fast", tmp_path / "valid.safetensors")):
        world = played("zork1", *KITCHEN, valid_memory=memory)
        found.append(set(changes(env, list(map(spell, world.valid(mode))))))
        probes.append(world.record()["probes"])
    assert probes[2] < probes[1] / 2
    assert probes[1] < probes[0]
    assert len(found[2] & found[0]) >= 0.7 * len(found[0])


def test_spacy_is_never_imported(data):
    code = "from cogagent.worlds.text.jericho import *; import sys; print(len(JerichoWorld('zork1').valid()) > 2, "
    done = subprocess.run([sys.executable, "-c", f"{code}'spacy' in sys.modules)"], capture_output=True, text=True)
    assert done.stdout == "True False\n", done.stderr


def test_gymnasium_plays_with_valid_actions(data):
    env = gymnasium.make("cogagent/Jericho-v0", game="detective", valid_actions="exact", render_mode="ansi")
    check_env(env.unwrapped)
    _, info = env.reset(seed=4)
    assert ("take paper" in info["admissible_commands"], info["game_seed"]) == (True, 4)
    text, reward, terminated, truncated, info = env.step("take paper")
    assert (reward, terminated, truncated, info["score"], info["valid"]) == (10, False, False, 20, True)
    assert text in env.observation_space
    *_, truncated, info = env.step("showverb eight")
    assert truncated
    assert "hung" in info["fault"]


def test_vector_environments_do_not_disturb_each_other(data):
    envs = gymnasium.make_vec("cogagent/Jericho-v0", 2, "sync", game="zork1")
    envs.reset(seed=1)
    envs.step(("north", "open mailbox"))
    texts = envs.step(("look", "take leaflet"))[0]
    assert (texts[0].splitlines()[0], texts[1].strip()) == ("North of House", "Taken.")


@pytest.mark.parametrize(
    ("game", "steps", "command"),
    [("jewel", 141, "close sack"), ("sorcerer", 59, "drop amber vial"), ("spirit", 632, "close fur sack")],
)
def test_things_that_answer_alike_or_share_a_name_are_kept_apart(game, steps, command, plain, played):
    env = plain(game)
    way = env.get_walkthrough()[:steps]
    world = played(game, *way, game_seed=env.bindings["seed"], valid_steps=1000)
    for each in way:
        env.step(each)
    assert changes(env, [command])[0] in changes(env, list(map(spell, world.valid("exact"))))
