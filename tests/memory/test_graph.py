import random

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

from cogagent.errors import InputError
from cogagent.memory.graph import KnowledgeGraph
from cogagent.memory.phrases import Vocabulary, carried, heading, phrases, relations

KITCHEN = """Kitchen
You are in a small kitchen. A passage leads west. On the table is a brown sack. There is a bottle on the table.
The glass bottle contains:
  A quantity of water
"""
HALL = "Hall\nA red button and a blue button face the east door."
WORDS = Vocabulary(
    frozenset({"table", "sack", "bottle", "water", "button", "door", "lanter", "key", "west"}),
    frozenset({"brown", "glass", "red", "blue", "brass"}),
    6,
)
NOTHING = "You are empty-handed."


def test_phrases_follow_the_dictionary_or_else_the_articles():
    assert phrases(KITCHEN, WORDS) == ["table", "brown sack", "bottle", "glass bottle", "water"]
    assert phrases("You see a dirty red apple, and the old chest lies here.") == ["dirty red apple", "old chest"]


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("There is a bottle on the table.", [("bottle", "on", "table")]),
        ("On the table is a sack and a key.", [("sack", "on", "table"), ("key", "on", "table")]),
        ("The sack contains:\n  A key\n  A bottle\nA door.", [("key", "in", "sack"), ("bottle", "in", "sack")]),
        ("You see a key and a table.", []),
    ],
)
@pytest.mark.parametrize("vocabulary", [WORDS, None])
def test_relations(text, stated, vocabulary):
    assert list(relations(text, vocabulary)) == stated


@pytest.mark.parametrize(
    ("inventory", "held"),
    [
        ("You are carrying:\n  A brass lantern (providing light)\n  A key\n\nA door slams.", ["brass lantern", "key"]),
        ("You are carrying: a sack, a bottle and a key.", ["sack", "bottle", "key"]),
        ("You are carrying nothing.", []),
        (NOTHING, []),
    ],
)
@pytest.mark.parametrize("vocabulary", [WORDS, None])
def test_inventories(inventory, held, vocabulary):
    assert carried(inventory, vocabulary) == held


@pytest.mark.parametrize(
    ("look", "title"),
    [
        ("\n\n<< Chief's office >>\nYou stand here.", "Chief's office"),
        ("-= Kitchen =-\nA kitchen.", "Kitchen"),
        ("Bedroom, in the bed\nA room.", "Bedroom"),
        ("It is pitch black. You may be eaten.", "It is pitch black"),
        ("", "nowhere"),
    ],
)
def test_room_names(look, title):
    assert heading(look)[0] == title


def test_a_walk_builds_rooms_exits_things_and_cues():
    graph = KnowledgeGraph(WORDS)
    graph.see(None, "", KITCHEN, NOTHING)
    graph.see("west", HALL, HALL, "You are carrying:\n  A brown sack")
    assert graph.cues() == ("Hall", "red button", "blue button", "door", "sack", "east")
    triples = graph.triples()
    assert {("you", "in", "Hall"), ("you", "have", "sack"), ("Kitchen", "west", "Hall")} <= set(triples)
    assert {("bottle", "on", "table"), ("water", "in", "bottle"), ("table", "in", "Kitchen")} <= set(triples)
    assert not {("sack", "on", "table"), ("sack", "in", "Kitchen")} & set(triples)
    assert "Kitchen: things: table, bottle, water; exits: west -> Hall" in graph.prompt()


def test_a_new_episode_adds_no_exit_and_rooms_of_one_name_stay_apart():
    graph = KnowledgeGraph()
    graph.see(None, "", "Forest\nTrees all around.", NOTHING)
    assert graph.see(None, "", "Forest\nA dim wood.", NOTHING).room == "Forest (2)"
    assert graph.exits == {"Forest": {}, "Forest (2)": {}}


def test_replies_add_things_and_take_them_away():
    graph = KnowledgeGraph(WORDS)
    graph.see(None, "", HALL, NOTHING)
    graph.see("examine door", "A key hangs from it.", HALL, NOTHING)
    assert "key" in graph.present()
    graph.see("examine key", "You can't see any such thing.", HALL, NOTHING)
    assert "key" not in graph.present()
    graph.see("open door", "The key drops into reach.", HALL, NOTHING)
    graph.see("examine door", "You can't see any such thing.", HALL, NOTHING)  # as in the dark
    assert {"key", "door"} <= set(graph.present())


def mapped(exits):
    graph = KnowledgeGraph()
    for (room, command), there in exits.items():
        graph.see(None, "", f"Room {room}\nBare.", NOTHING)
        graph.see(command, "", f"Room {there}\nBare.", NOTHING)
    return graph


@pytest.mark.parametrize("seed", range(10))
def test_routes_are_as_short_as_scipy_finds(seed):
    rng = random.Random(seed)
    exits = {(room, way): (room + rng.randrange(1, 15)) % 15 for room in range(15) for way in ("north", "up")}
    joined = [[any(exits[a, way] == b for way in ("north", "up")) for b in range(15)] for a in range(15)]
    routes = mapped(exits).routes("Room 0")
    for room, length in enumerate(shortest_path(np.array(joined), unweighted=True, indices=0)):
        route, here = routes.get(f"Room {room}"), 0
        assert length == (float("inf") if route is None else len(route))
        for command in route or ():
            here = exits[here, command]
        assert route is None or here == room


def test_go_to_takes_another_route_when_an_exit_fails():
    exits = {(0, "north"): 2, (0, "east"): 1, (1, "up"): 2}
    graph, here, given = mapped(exits), 0, []
    graph.see(None, "", "Room 0\nBare.", NOTHING)
    for command in graph.go_to("room 2"):
        given.append(command)
        here = here if command == "north" else exits[here, command]
        graph.see(command, "", f"Room {here}\nBare.", NOTHING)
    assert given == ["north", "east", "up"]
    assert list(graph.go_to("Room 0")) == []
    with pytest.raises(InputError, match="no room 'Rom 1'; did you mean 'Room 1'"):
        next(graph.go_to("Rom 1"))


def test_a_room_with_no_description_stays_one_room_whatever_lies_in_it():
    graph = KnowledgeGraph()
    scenes = [
        graph.read(f"By the Fire\nYou can see {things} here.\n", "")
        for things in ("a sword", "a towel (which is empty) and a sword", "Mr. Elf")
    ]
    assert [scene.room for scene in scenes] == ["By the Fire"] * 3
    assert scenes[1].things == ("towel", "sword")
    assert graph.read("By the Fire\nYou can see for miles.\n", "").room == "By the Fire (2)"
