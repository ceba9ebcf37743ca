"""One task at a time, on a server that the agent did not start."""

import json
import time
from types import SimpleNamespace

import pytest

from cogagent import MinecraftAgent
from cogagent.errors import CogagentError, InputError
from cogagent.memory import AssociativeMemory
from cogagent.memory.keeping import Keeper
from cogagent.worlds.minecraft.live import errands
from cogagent.worlds.minecraft.live.play import KIT
from cogagent.worlds.minecraft.live.session import Session
from cogagent.worlds.minecraft.live.sketch import sketch
from cogagent.worlds.minecraft.live.terrain import Terrain

WALL = ((-10, 64, -5), (-6, 69, -5), "dirt")
MOAT = ((-10, 63, -2), (-6, 63, -1), "lava")


def until(test, seconds=30):
    deadline = time.monotonic() + seconds
    while not test():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_nothing_is_broken_or_placed_unless_allowed(yard):
    yard.build(WALL, ((-10, 63, -7), (-9, 63, -6), "lava"))
    agent = yard.agent(KIT)
    result = agent.do("go to -8 0")
    assert (result.done, result.reason) == (False, "unreachable")
    assert "digging is not allowed; placing is not allowed" in result.message
    assert agent.do("gather 1 dirt").reason == "not_allowed"
    body = agent.world.session.terrain.body
    assert body.equip("cobblestone")
    assert (body.dig((0, 0, 1)), body.place((0, 0, -1))) == (False, False)
    assert yard.changed() == []


def test_with_leave_it_mines_and_bridges_but_spares_what_was_built(yard):
    yard.build(WALL, ((-9, 64, -5), (-6, 69, -5), "oak_planks"), MOAT)
    agent = yard.agent({"iron_shovel": 1, "cobblestone": 2}, allow={"dig": True, "place": True})
    result = agent.do({"go_to": [-8, 64, 1]})
    assert (result.done, result.position) == (True, (-8, 64, 1))
    assert not agent.world.session.terrain.body.touched_lava
    assert sorted(yard.blocks[place] for place in yard.changed()) == ["dirt", "dirt", "lava", "lava"]


def test_nothing_is_changed_for_a_goal_out_of_reach_but_a_buried_one_is_dug_to(yard):
    yard.build(((-10, 60, -7), (-6, 63, -3), "dirt"), ((-10, 64, -2), (-6, 69, -2), "bedrock"))
    agent = yard.agent({"iron_shovel": 1, "cobblestone": 2}, allow={"dig": True, "place": True})
    assert (agent.do("go to -8 90 -5").reason, yard.changed()) == ("unreachable", [])
    assert agent.do("go to -8 61 -4").position[1] <= 62


def test_it_leaves_a_dead_end_climbs_swims_and_keeps_off_a_cliff(yard):
    yard.build(
        ((-9, 64, -6), (-6, 69, -6), "bedrock"),  # a pocket that opens backwards
        ((-9, 64, -8), (-9, 69, -6), "bedrock"),
        ((-10, 64, -4), (-6, 64, -3), "oak_slab"),
        ((-10, 64, -3), (-6, 64, -3), "stone"),
        ((-10, 59, -1), (-6, 63, 1), "water"),
        ((-10, 59, 4), (-7, 63, 5), "air"),  # a pit of five, with a ledge beside it
        ((-10, 64, 7), (-6, 64, 7), "white_carpet"),
    )
    agent = yard.agent()
    assert agent.do("go to -10 64 8").position == (-10, 64, 8)
    heights = [y for _, y, _ in agent.last_episode["path"]]
    assert (min(heights), max(heights)) == (63, 65)


def test_tools_are_learned_from_dig_times_and_remembered_the_next_time(yard):
    def gather_sand(priors):
        yard.build(((-9, 64, -7), (-7, 64, -6), "sand"))
        with yard.agent(KIT, allow={"dig": ["sand"]}) as agent:
            agent.policy.bandit.priors = priors
            assert agent.do("gather 3 sand")
            assert agent.status()["inventory"]["sand"] >= 3
            return {
                str(skill.args[1]) for arms in agent.policy.bandit.arms.values() for skill in arms if arms[skill].tries
            }

    misleading = {"sand": {"axe": 0.02, "shovel": 0.01}}
    assert gather_sand(misleading) >= {"axe", "shovel"}
    assert AssociativeMemory.load(yard.memory).choose(["sand"], ["axe", "hoe", "shovel"], "tool") == "shovel"
    assert gather_sand(misleading) == {"shovel"}


def test_gathering_says_why_it_cannot(yard):
    yard.build(((-8, 64, -6), (-8, 64, -6), "stone"), ((-7, 64, -6), (-7, 64, -6), "clay"))
    agent = yard.agent({"stick": 36 * 64}, allow={"dig": True})
    assert agent.do("gather clay").reason == "inventory_full"
    body = agent.world.session.terrain.body
    assert not body.equip(None)  # which would throw a stack away
    yard.put(body, None, {"stick": 9 * 64, "iron_shovel": 1})  # the shovel is not in the hotbar
    tasks = ("gather stone", "gather glass", "gather drit", "gather sand")
    assert [agent.do(task).reason for task in tasks] == ["no_tool", "no_drop", "unknown_block", "not_found"]
    result = agent.do("gather 50 clay")
    assert (result.reason, result.message.startswith("gathered 1 of 50 clay"), body.held) == (
        "not_found",
        True,
        "iron_shovel",
    )


def test_wood_is_any_trunk_and_the_map_follows_the_server(yard):
    places = {(-8, 64, -6): "birch_log", (-7, 64, 12): "oak_log", (-9, 64, -8): "stripped_oak_log"}
    yard.build(*((place, place, block) for place, block in places.items()))
    agent = yard.agent({"iron_axe": 1}, allow={"dig": "wood"})
    assert agent.do("gather 2 wood").message == "gathered 2 wood"
    assert sorted(yard.changed()) == [(-8, 64, -6), (-7, 64, 12)]
    kept = agent.world.session.terrain
    fresh = Terrain(kept.body, kept.allow)
    assert list(map(kept.at, yard.blocks)) == list(map(fresh.at, yard.blocks))
    assert kept.find(["oak_log", "birch_log"], (-8, 64, 0), 16).size == 0


def test_the_sketch_shows_the_ground_under_a_roof():
    def at(place):
        return "stone" if place[1] in (-1, 3) or place == (1, 0, 0) else "water" if place == (-1, 0, 0) else "air"

    body, terrain = SimpleNamespace(position=(0, 0, 0), health=20), SimpleNamespace(at=at)
    assert "..~@1.." in sketch(SimpleNamespace(body=body, terrain=terrain, route=[]))


def test_two_players_do_not_overwrite_each_other_s_memory(yard, monkeypatch, capsys):
    monkeypatch.setattr(Session, "join", lambda session, seed: None)
    known = AssociativeMemory()
    known.observe(["shovel"], ["sand"], "tool")
    known.save(yard.memory)
    with MinecraftAgent(yard.memory) as first, MinecraftAgent(yard.memory) as second:
        assert (first.path.name, second.path.name) == ("memory.safetensors", "memory-2.safetensors")
        assert "sand" in AssociativeMemory.load(second.path).counts("tool")
        assert Keeper.claim(yard.memory) is None  # as a run with memory.keep would find
    assert "another player is keeping" in capsys.readouterr().err
    yard.memory.write_text("damaged")
    with pytest.raises(InputError) as raised:  # which keeps the agent from being collected
        MinecraftAgent(yard.memory)
    assert (Keeper.claim(yard.memory).path, yard.memory.read_text()) == (yard.memory, "damaged"), raised


def test_a_task_can_be_cancelled_in_mid_dig_or_time_out(yard):
    yard.build(((-8, 64, -7), (-8, 64, -7), "obsidian"))
    agent = yard.agent({"diamond_pickaxe": 1}, allow={"dig": True})
    job = agent.start("gather obsidian")  # 9.4 s
    until(lambda: agent.world._offer.skills[0].verb == "dig" if hasattr(agent.world, "_offer") else False)
    with pytest.raises(TimeoutError):
        job.result(timeout=0.5)
    with pytest.raises(CogagentError, match="busy with 'gather 1 obsidian'"):
        agent.start("go to ~ ~1")
    assert json.loads(json.dumps(agent.status()))["task"] == "gather 1 obsidian"
    assert job.cancel().reason == "cancelled"
    assert (yard.changed(), agent.memory.counts("tool")) == ([], {})
    assert agent.do({"go_to": [-8, 20], "seconds": 0.5}).reason == "timeout"
    assert agent.do("go to ~ ~1").done
    assert job.cancel().reason == "cancelled"


def test_it_follows_a_player_and_says_when_it_cannot_see_one(yard, monkeypatch):
    agent, alice = yard.agent(), yard.player("Alice", (-8, 64, -4))
    job = agent.start({"follow": "alice", "seconds": 120, "within": 2})
    for _ in range(8):
        alice.move(0, 1)
    until(lambda: agent.status()["position"][2] >= 1)
    assert job.cancel().reason == "cancelled"
    assert agent.do("follow Alice for 0.5 s").done
    monkeypatch.setattr(errands, "LOST_SECONDS", 0.5)
    assert agent.do("follow Nobody").reason == "not_found"


def test_it_obeys_only_the_named_players(yard):
    agent = yard.agent(obey=["Bob"])
    bob, mallory = yard.player("Bob", (-6, 64, 15)), yard.player("Mallory", (-10, 64, 15))
    job = agent.start({"follow": "Bob", "seconds": 120, "within": 100})
    for line in ("stop", "<Bob> stop", "Bob: stop", "go to -8 5"):
        mallory.say(line)
    until(lambda: ("Mallory", "go to -8 5") in bob.chat)
    with pytest.raises(TimeoutError):
        job.result(timeout=1)
    bob.say("stop")
    assert job.result(timeout=30).reason == "cancelled"
    assert agent.status()["position"] == [-8, 64, -8]

    bob.say("before the flood")
    until(lambda: ("Bob", "before the flood") in mallory.chat)
    for number in range(120):
        mallory.say(str(number))
    until(lambda: ("Mallory", "119") in bob.chat)
    bob.say("after it")
    chat = agent.world.session.terrain.body.chat
    until(lambda: ("Bob", "after it") in chat)
    assert [text for _, text in chat] == ["before the flood", "after it"]
