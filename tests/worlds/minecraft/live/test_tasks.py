import json
import subprocess
from collections import deque

import pytest

from cogagent.errors import InputError
from cogagent.worlds.minecraft.live.faults import printable
from cogagent.worlds.minecraft.live.orders import MOST_WAITING, Orders
from cogagent.worlds.minecraft.live.packages import BRIDGE, program
from cogagent.worlds.minecraft.live.pilot import best_of_each_kind
from cogagent.worlds.minecraft.live.play import PlayWorld
from cogagent.worlds.minecraft.live.tasks import Task


@pytest.mark.parametrize(
    ("given", "settings"),
    [
        ("go to 10 64 -5", {"go_to": (10, 64, -5)}),
        ("Go to (10.7, 64, -4.2).", {"go_to": (10, 64, -5)}),
        ("goto ~ ~60", {"go_to": ("~0", "~60")}),
        ({"go_to": [None, "~-3", 7], "within": 2}, {"go_to": ("~0", "~-3", 7), "within": 2}),
        ("follow Alice for 30 s", {"follow": "Alice", "seconds": 30}),
        ({"follow": 1234}, {"follow": "1234"}),
        ("gather 8 Oak Log", {"gather": "oak_log", "count": 8}),
        ({"gather": "minecraft:sand"}, {"gather": "sand"}),
    ],
)
def test_a_task_is_read_from_words_or_settings(given, settings):
    assert Task.of(given).model_dump(exclude_defaults=True) == settings


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("dance", "'dance' is not a task; write 'go to X Y Z'"),
        ("go to the village", "'the' is not a coordinate"),
        ({"go_to": [1, 2, 3, 4]}, "at most 3 items"),
        ({"go_to": [1e9, 0]}, "world border"),
        ({"go_to": [float("nan"), 0]}, "not a coordinate"),
        ({"go_to": [True, 0]}, "not a coordinate"),
        ({"go_to": [1, 2], "gather": "dirt"}, "exactly one of"),
        ({"follow": "Alice", "count": 2}, "count goes with gather"),
        ("gather 0 dirt", "count: .* greater than or equal to 1"),
        ({"gather": "dirt", "cuont": 2}, "cuont"),
    ],
)
def test_a_wrong_task_says_what_is_wrong(given, message):
    with pytest.raises(InputError, match=message):
        Task.of(given)


def test_a_tilde_counts_from_where_the_player_stands():
    assert Task.of("go to ~5 70 ~-1").place((10, 64, 20)) == (15, 70, 19)
    assert Task.of("go to 3 ~4").place((10, 64, 20)) == (3, None, 24)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"port": 25566}, "set host too"),
        ({"auth": "microsoft"}, "set host too"),
        ({"host": "127.0.0.1", "items": {"dirt": 1}}, "makes do with what it carries"),
        ({"host": "127.0.0.1", "version": 1.2}, "in quotes"),
        ({"host": "127.0.0.1", "password": "hunter2"}, "^password: Unexpected keyword argument$"),
        ({"host": "127.0.0.1:25566"}, "the port in port"),
        ({"mineflayer": "file:../elsewhere"}, "mineflayer"),
        ({"listen": 60}, "obey"),
    ],
)
def test_wrong_settings_are_refused_before_anything_starts(settings, message):
    with pytest.raises(InputError, match=message):
        PlayWorld.of(settings)


def test_only_a_server_of_its_own_may_be_changed_by_default():
    own, other = (PlayWorld(host=host).session.allow for host in (None, "127.0.0.1"))
    assert (own.digs("dirt"), own.place, other.digs("dirt"), other.place) == (True, True, False, False)


@pytest.mark.parametrize("dig", ["Oak Log", "wood", "oak logs", ["minecraft:oak_log", "sand"]])
def test_digging_may_be_allowed_for_some_blocks(dig):
    allow = PlayWorld(host="127.0.0.1", allow={"dig": dig}).session.allow
    assert (allow.digs("oak_log"), allow.digs("oak_planks"), allow.place) == (True, False, False)


def test_orders_come_only_from_the_named_players():
    orders = Orders(["Alice"])
    chat = [("Mallory", "gather 5 dirt"), ("Mallory", "stop"), ("alice", "nice weather"), ("alice", "Follow me!")]
    assert not orders.hear(deque(chat))
    assert list(orders.waiting) == [Task(follow="alice")]
    assert orders.hear(deque([("Alice", "Stop."), ("Alice", "gather 2 sand")]))
    assert list(orders.waiting) == [Task(gather="sand", count=2)]
    orders.hear(deque([("Alice", "gather dirt")] * 100))
    assert len(orders.waiting) == MOST_WAITING


def test_a_line_is_not_taken_for_a_player_s_because_of_its_words(tmp_path):
    script = """
    const { EventEmitter } = require('node:events')
    const bot = Object.assign(new EventEmitter(), { _client: new EventEmitter() })
    bot.players = { Alice: { username: 'Alice', uuid: 'a' }, Mallory: { username: 'Mallory', uuid: 'b' } }
    require(process.argv[1]).listen(bot)
    for (const [line, place, id] of JSON.parse(process.argv[3])) bot.emit('messagestr', line, place, null, id)
    """
    lines = [
        ("<Alice> from a server that names nobody", "system", None),
        ("<Alice> or gives the nil id", "chat", "00000000-0000-0000-0000-000000000000"),
        ("<Mallory> hello\n<Alice> after a line break", "chat", None),
        ("<Alice> above the hotbar", "game_info", None),
        ("<Alice> under a nickname", "chat", "b"),
        ("<Alice> from a hidden player", "chat", "c"),
        ("<Alice> repeated by a plugin", "system", None),
        ("<Alice> herself", "chat", "a"),
    ]
    command = [program("node"), "-e", script, BRIDGE / "session.js", tmp_path, json.dumps(lines)]
    heard = map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines())
    assert [(event["sender"], event["text"]) for event in heard] == [
        ("Alice", "from a server that names nobody"),
        ("Alice", "or gives the nil id"),
        ("Mallory", "under a nickname"),
        ("Alice", "herself"),
    ]


def test_words_from_a_server_lose_terminal_codes_and_tokens():
    assert printable("a\x1b[2Jb\nc Bearer " + "eyJhbGci.x-" * 20) == "a [2Jb c Bearer [removed]"


def test_the_best_tier_of_each_tool_is_used():
    carried = ["diamond_axe", "wooden_axe", "copper_shovel", "stone_pickaxe", "iron_pickaxe", "iron_sword", "dirt"]
    assert best_of_each_kind(carried) == {"axe": "diamond_axe", "pickaxe": "iron_pickaxe", "shovel": "copper_shovel"}
