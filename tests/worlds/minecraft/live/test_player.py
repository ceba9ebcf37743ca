"""A player stops the bot and starts it again: the example in examples/player, and --resume."""

import shutil
from pathlib import Path

import pytest

import cogagent
from cogagent.worlds.minecraft.live.play import PlayWorld

EXAMPLE = Path(__file__).parents[4] / "examples/player/wood.yaml"
TOOLS = {"iron_shovel": 1, "iron_pickaxe": 1, "iron_axe": 1}


@pytest.fixture
def player(monkeypatch):
    """The person at the keyboard: ``arrive`` is called as the bot joins, and Ctrl-C comes when ``enough`` holds."""
    reset, step = PlayWorld.reset, PlayWorld.step

    class Player:
        arrive = enough = staticmethod(lambda world: False)

    def join(world, seed):
        observation = reset(world, seed)
        Player.arrive(world)
        return observation

    def interrupt(world, skill):
        if Player.enough(world):
            raise KeyboardInterrupt
        return step(world, skill)

    monkeypatch.setattr(PlayWorld, "reset", join)
    monkeypatch.setattr(PlayWorld, "step", interrupt)
    return Player


def logs(world):
    return world.session.terrain.body.inventory.get("oak_log", 0)


def test_the_bot_is_stopped_gathers_the_rest_and_remembers_the_next_day(yard, player, cli, tmp_path):
    def carrying(items):
        return lambda world: yard.put(world.session.terrain.body, None, items)

    yard.build(((-10, 64, -6), (-6, 64, -6), "oak_log"))
    shutil.copy(EXAMPLE, tmp_path)
    server = [f"world.{name}={value}" for name, value in yard.address.items()]
    words = ["run", "wood.yaml", *server, "world.tasks=[gather 1 wood, gather 2 wood]"]
    player.arrive, player.enough = carrying(TOOLS), lambda world: logs(world) == 2
    stopped = cli(*words)
    assert stopped.status == 1 and "has no memory yet" in stopped.err and "gather 1 wood: done" in stopped.err

    # flying-squid forgets a player who leaves; the game's own server keeps the inventory.
    player.arrive, player.enough = carrying(TOOLS | {"oak_log": 2}), lambda world: False
    assert cli(*words, "--resume").status == 0
    (line,) = cogagent.Result("runs/wood").episodes
    assert [task["message"] for task in line["tasks"]] == ["gathered 1 wood", "gathered 2 wood"]
    assert line["finished"] and len(yard.changed()) == 3

    player.arrive = carrying(TOOLS)
    assert "remembers its earlier play" in cli("run", "wood.yaml", *server, "world.tasks=[gather 1 wood]").err
    dig = next(row for row in cogagent.Result("runs/wood-2").trace() if row["choice"].startswith("dig"))
    assert dig["choice"].endswith(" axe)") and dig["priors"]["axe"] > dig["priors"]["shovel"]


def test_on_the_embedded_server_the_player_goes_on_from_where_its_task_began(player, tmp_path):
    run = {"overrides": {"world.tasks": ["go to ~ ~3", "go to ~3 ~"]}, "out": tmp_path / "run"}
    player.enough = lambda world: len(world.results) == 1
    with pytest.raises(KeyboardInterrupt):
        cogagent.run("minecraft-play", **run)
    player.enough = lambda world: False
    (line,) = cogagent.run("minecraft-play", **run, resume=True).episodes
    (x, _, z), ends = line["start"], [task["position"][::2] for task in line["tasks"]]
    assert line["finished"] and ends == [[x, z + 3], [x + 3, z + 3]]
    assert all(abs(place[2] - (z + 3)) <= 1 for place in line["path"])
