"""A quest's page: its recipe, map, graphs and walkthrough. The drawings are SVG, which takes no plotting library."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from cogagent.quests.game import Game

ROW, COLUMN, NODE_WIDTH, NODE_HEIGHT = 30, 290, 210, 24
_COMPASS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}


class Node(NamedTuple):
    """A box around its centre. The ``style`` is a class of the page's."""

    x: float
    y: float
    text: str
    style: str = ""


class Edge(NamedTuple):
    """A line between the centres of two boxes, or with ``sides`` between their facing sides."""

    start: Node
    end: Node
    text: str = ""
    width: float = 1.0
    sides: bool = False


class Drawing(NamedTuple):
    """Boxes of one size, and lines."""

    nodes: Sequence[Node]
    edges: Sequence[Edge]
    width: float = NODE_WIDTH
    height: float = NODE_HEIGHT


def page(game: Game, metadata: Mapping[str, Any]) -> str:
    """HTML that needs no other file."""
    pairs = metadata["quest"].get("pairs")
    return (
        templates()
        .get_template("quest.html")
        .render(
            design=game.design,
            metadata=metadata,
            map=_map(game),
            objects=_object_graph(game),
            actions=_action_graph(game),
            ingredients=pairs and _ingredient_graph(metadata["ingredients"], pairs),
        )
    )


@cache
def templates() -> jinja2.Environment:
    """The pages of quests and of the study. All text in them is shown as text."""
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("pages"))
    return jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)


def _map(game: Game) -> Drawing:
    spots = {next(iter(game.rooms)): (0, 0)}
    for room in (reached := list(spots)):
        for way, there, _ in game.exits(room):
            x, y = spots[room]
            while there not in spots:
                x, y = x + _COMPASS[way][0], y + _COMPASS[way][1]
                if (x, y) not in spots.values():
                    spots[there] = x, y
                    reached.append(there)
    nodes = {room: Node(x * 250, y * 110, room, "" if x or y else "needed") for room, (x, y) in spots.items()}
    edges = [Edge(nodes[each.start], nodes[each.to], each.door or "", 2) for each in game.passages]
    return Drawing(list(nodes.values()), edges, 150, 56)


def _object_graph(game: Game) -> Drawing:
    design, room_of = game.design, game.theme.furniture(game.design.rooms)
    needed = {game.theme.goal.book, *(item.name for item in design.ingredients)}
    needed |= {game.logic.tools[action][0] for action, _ in design.steps}
    paths = [
        (room_of.get(place, place), place if place in room_of else f"floor of the {place}", name)
        for holder in game.theme.holders(design.rooms)
        for name, place in design.places.items()
        if place == holder
    ]
    return _columns(paths, needed)


def _action_graph(game: Game) -> Drawing:
    return _columns([(name, action, game.logic.tools[action][0]) for action, name in game.design.steps], set())


def _columns(paths: Sequence[Sequence[str]], marked: set[str]) -> Drawing:
    """Each path has a name in each column. The names of a column are spread over the same height."""
    columns = [list(dict.fromkeys(column)) for column in zip(*paths, strict=True)]
    height = ROW * max(map(len, columns), default=0)
    nodes = {
        (at, name): Node(at * COLUMN, (row + 0.5) * height / len(column), name, "needed" if name in marked else "")
        for at, column in enumerate(columns)
        for row, name in enumerate(column)
    }
    links = dict.fromkeys(((at, path[at]), (at + 1, path[at + 1])) for path in paths for at in range(len(path) - 1))
    return Drawing(list(nodes.values()), [Edge(nodes[start], nodes[end], sides=True) for start, end in links])


def _ingredient_graph(names: Sequence[str], pairs: Iterable[tuple[str, str, int]]) -> Drawing:
    """On an ellipse. A line's width grows with the logarithm of its weight."""
    turn, radius = 2 * math.pi / len(names), 50 + 16 * len(names)
    nodes = {
        name: Node(1.9 * radius * math.cos(turn * (at + 0.25)), radius * math.sin(turn * (at + 0.25)), name)
        for at, name in enumerate(names)
    }
    edges = [Edge(nodes[a], nodes[b], str(weight), 0.6 + math.log10(weight) * 1.5) for a, b, weight in pairs if weight]
    return Drawing(list(nodes.values()), edges, 24 + 6.5 * max(map(len, names)))
