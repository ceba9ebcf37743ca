"""The knowledge graph beside each game's own object tree, over the first 100 commands of its walkthrough.

    python benchmarks/knowledge_graph.py [GAME ...]

The walkthrough only supplies the states that are measured. The graph sees the replies, "look" and "inventory".
"""

import re
import sys
import time
from collections import Counter
from statistics import fmean

from jericho import FrotzEnv
from timing import need, print_table, sized

from cogagent.experiments.published import SCORES
from cogagent.memory.graph import KnowledgeGraph
from cogagent.memory.phrases import Vocabulary
from cogagent.skills import Skill
from cogagent.worlds.text.jericho import JerichoWorld

COMMANDS = 100
MEASURES = ("rooms", "exits", "held: precision", "held: recall", "things: precision", "things: recall")


def words(name):
    return set(re.findall(r"[a-z]+", name.lower()))


def head(name):
    return re.findall(r"[a-z]+", f"x {name}")[-1]


def inside(things, number):
    """The objects in an object, at any depth."""
    found = [thing for thing in things if thing.parent == number]
    return found + [inner for thing in found for inner in inside(things, thing.number)]


def room_of(things, player):
    """The outermost object around the player that has a name."""
    room = things[player - 1].parent
    while room and (outer := things[room - 1].parent) and words(things[outer - 1].name):
        room = outer
    return room


def compare(counts, measure, found, real, wanted):
    """A name is right if its last word is in the name of a ``real`` object. Each ``wanted`` one should be found."""
    heads = set(map(head, found))
    counts[f"{measure}: precision"].update(any(head(name) in words(each.name) for each in real) for name in found)
    counts[f"{measure}: recall"].update(bool(heads & words(each.name)) for each in wanted if words(each.name))


def measure(game, dictionary):
    world = JerichoWorld(game)
    guide = FrotzEnv(str(world.path))
    world = JerichoWorld(game, valid_steps=COMMANDS + 1, game_seed=guide.bindings["seed"])
    graph = KnowledgeGraph(Vocabulary.of(world.grammar()) if dictionary else None)
    counts = {name: Counter() for name in MEASURES}
    visits, moves, seconds = set(), {}, 0.0
    reply, before = world.reset(0).text, None
    commands = [None, *guide.get_walkthrough()[:COMMANDS]]
    for command in commands:
        reply = reply if command is None else world.step(Skill(command)).observation.text
        look, inventory = world.describe()
        started = time.process_time()
        scene = graph.see(command, reply, look, inventory)
        seconds += time.process_time() - started
        things, player = world.tree()
        room, carried = room_of(things, player), inside(things, player)
        around = [thing for thing in inside(things, room) if thing not in carried and thing.number != player]
        compare(counts, "held", scene.held, carried, [thing for thing in carried if thing.parent == player])
        compare(counts, "things", graph.present(), around, [thing for thing in around if thing.parent == room])
        visits.add((room, scene.room))
        if before and before[0] != room:
            moves[before[0], room] = scene.room in graph.exits[before[1]].values()
        before = room, scene.room
    counts["exits"].update(moves.values())
    rooms, names = (Counter(column) for column in zip(*visits, strict=True))
    counts["rooms"].update(rooms[room] == names[name] == 1 for room, name in dict(sorted(visits)).items())
    shares = [own[True] / own.total() if own else None for own in counts.values()]
    return [*shares, 1e6 * seconds / len(commands)]


def main(games):
    columns = ("game", *MEASURES, "µs a turn")
    for dictionary in (True, False):
        rows = [[game, *measure(game, dictionary)] for game in games]
        means = [fmean(value for value in column if value is not None) for column in list(zip(*rows, strict=True))[1:]]
        print_table(f"With{'' if dictionary else 'out'} the game's dictionary", columns, [*rows, ["mean", *means]])


if __name__ == "__main__":
    need("jericho")
    main(sys.argv[1:] or list(SCORES)[: sized(None, 2)])
