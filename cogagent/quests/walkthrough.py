"""Plans the moves that win a quest."""

from cogagent.errors import CogagentError
from cogagent.quests.game import Game, Move
from cogagent.quests.logic import type_of


def plan(game: Game) -> list[Move]:
    """Read the book, fetch what is needed from the nearest room first, and follow the directions in their order."""
    design, theme, walker = game.design, game.theme, _Walker(game)
    tools = [game.logic.tools[action][0] for action, _ in design.steps]
    walker.reach(theme.goal.book, "examine")
    wanted = [*(item.name for item in design.ingredients), *dict.fromkeys(t for t in tools if t in theme.things)]
    while wanted:
        wanted.remove(nearest := min(wanted, key=lambda name: len(walker.route(walker.room_of(name)))))
        walker.reach(nearest, "take")
    for (action, name), tool in zip(design.steps, tools, strict=True):
        if tool not in theme.things:
            walker.walk(walker.room_of(tool))
        walker.do(f"do/{action}", f=name, o=tool, t=tool)
    walker.walk(next(iter(theme.rooms)))
    walker.do("make", m=theme.goal.product, **{f"f{n}": item.name for n, item in enumerate(design.ingredients, 1)})
    walker.do("finish", m=theme.goal.product)
    return walker.moves


class _Walker:
    """Makes moves in the game's logic, and refuses one that it does not admit."""

    def __init__(self, game: Game) -> None:
        self.game, self.facts, self.room = game, set(game.facts), next(iter(game.rooms))
        self.places = game.design.places | game.theme.furniture(game.design.rooms)
        self.moves: list[Move] = []

    def do(self, rule: str, there: str = "", **names: str) -> None:
        names |= {"r": self.room, "r'": there or self.room}
        move = Move(rule, {variable: self.game.ids[name] for variable, name in names.items()})
        before, after = self.game.logic.rules[rule].ground(move.things)
        if not self.facts.issuperset(before):
            raise CogagentError(f"the quest could not be won: its rules do not admit '{self.game.command(move)}'")
        self.facts = self.facts.difference(before).union(after)
        self.moves.append(move)

    def room_of(self, name: str) -> str:
        return name if name in self.game.rooms else self.room_of(self.places[name])

    def route(self, goal: str) -> list[tuple[str, str, str | None]]:
        routes: dict[str, list[tuple[str, str, str | None]]] = {self.room: []}
        while goal not in routes:
            routes = {way[1]: [*routes[room], way] for room in routes for way in self.game.exits(room)} | routes
        return routes[goal]

    def walk(self, goal: str) -> None:
        for way, there, door in self.route(goal):
            if door and ("closed", self.game.ids[door]) in self.facts:
                self.do("open/d", there, d=door)
            self.do(f"go/{way}", there)
            self.room = there

    def reach(self, name: str, verb: str) -> None:
        """Go to a thing, open what it is in, and take or examine it."""
        self.walk(self.room_of(name))
        holder = self.game.ids[place := self.places[name]]
        if ("closed", holder) in self.facts:
            self.do("open/c", c=place)
        on_floor = "take" if verb == "take" else "examine/t"
        self.do(on_floor if place == self.room else f"{verb}/{type_of(holder)}", o=name, t=name, c=place, s=place)
