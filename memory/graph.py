"""A knowledge graph of a text game, built from the text that a player sees."""

from collections import Counter, deque
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from cogagent.errors import InputError, suggest
from cogagent.memory import phrases
from cogagent.memory.phrases import Vocabulary

Triple = tuple[str, str, str]
_SCENES_KEPT = 20_000


class Scene(NamedTuple):
    """What a look and an inventory show. Things have the shortest names that tell them apart."""

    room: str
    things: tuple[str, ...]
    held: tuple[str, ...]
    exits: tuple[str, ...]
    """The directions that the description names."""
    description: str


class Routes(Mapping[str, tuple[str, ...]]):
    """The rooms within reach of a start, nearest first. A route is spelt out only when it is asked for."""

    def __init__(self, exits: Mapping[str, Mapping[str, str]], start: str, closed: Collection[tuple[str, str]]) -> None:
        self.lengths = lengths = {start: 0}
        self._last_move: dict[str, tuple[str, str]] = {}
        queue = deque(lengths)
        while queue:
            room = queue.popleft()
            for command, there in exits.get(room, {}).items():
                if there not in lengths and (room, command) not in closed:
                    lengths[there], self._last_move[there] = lengths[room] + 1, (room, command)
                    queue.append(there)

    def __getitem__(self, room: str) -> tuple[str, ...]:
        commands = []
        for _ in range(self.lengths[room]):
            room, command = self._last_move[room]
            commands.append(command)
        return tuple(reversed(commands))

    def __iter__(self) -> Iterator[str]:
        return iter(self.lengths)

    def __len__(self) -> int:
        return len(self.lengths)


class KnowledgeGraph:
    """Rooms, exits, things, the inventory and their relations. The map lasts from one episode to the next.

    A parser's ``vocabulary`` makes the things more exact, but is not needed.
    """

    def __init__(self, vocabulary: Vocabulary | None = None) -> None:
        self.vocabulary = vocabulary
        self.scene = Scene("", (), (), (), "")
        self.exits: dict[str, dict[str, str]] = {}
        """For each room, where each command last led."""
        self.scenes: dict[str, Scene] = {}
        """Each room as it was last seen."""
        self.mentioned: dict[str, dict[str, None]] = {}
        """For each room and thing, the things that replies about it have named."""
        self.absent: set[tuple[str, str]] = set()
        """Each (room, thing) of which the game has said that it is not there."""
        self._confirmed: set[tuple[str, str]] = set()
        self._heard: set[tuple[str, str]] = set()
        self._rooms: dict[tuple[str, str], str] = {}
        self._titles: Counter[str] = Counter()
        self.read = lru_cache(_SCENES_KEPT)(self._read)
        """``read(look, inventory)`` gives a ``Scene``, and adds nothing to the map."""

    def see(self, command: str | None, reply: str, look: str, inventory: str) -> Scene:
        """Take in one turn. ``command`` is None at the start of an episode."""
        scene = self.read(look, inventory)
        self.note(self.scene if command is not None else scene, command or "", reply, scene)
        return scene

    def note(self, before: Scene, command: str, reply: str, after: Scene) -> None:
        """Take in a turn whose scenes have been read."""
        room = after.room
        self.scene = self.scenes[room] = after
        self.exits.setdefault(room, {})
        if room != before.room:
            exits = self.exits.setdefault(before.room, {})
            if command in exits or command in phrases.DIRECTIONS or room not in exits.values():
                exits[command] = room
        elif command:
            self._hear(before, command, reply)

    def _hear(self, scene: Scene, command: str, reply: str) -> None:
        """A reply shows that the things in the command are there, or that one is not, and may name more."""
        room = scene.room
        named = [thing for thing in (*self.around(scene), *scene.held) if f" {thing} " in f"{command} "]
        if phrases.denies(reply):
            if len(named) == 1 and (room, named[0]) not in self._confirmed:
                self.absent.add((room, named[0]))
            return
        if len(named) == 1:
            self._confirmed.add((room, named[0]))
            self.absent.discard((room, named[0]))
        told = list(self._names(phrases.phrases(reply.strip().partition("\n\n")[0], self.vocabulary)).values())
        self.mentioned.setdefault(named[0] if named else room, {}).update(dict.fromkeys(told))
        if (room, reply) not in self._heard:
            self._heard.add((room, reply))
            self.absent.difference_update((room, thing) for thing in told)

    def around(self, scene: Scene) -> list[str]:
        """The things that the room's description names, then those that replies about them or the room have named."""
        things = dict.fromkeys(scene.things)
        for _ in range(2):
            for owner in (scene.room, *things):
                if owner in self.mentioned and owner not in scene.held and (scene.room, owner) not in self.absent:
                    things.update(self.mentioned[owner])
        return [thing for thing in things if thing not in scene.held]

    def parts(self, scene: Scene) -> list[str]:
        """What replies about the things that are held have named."""
        named = dict.fromkeys(part for thing in scene.held for part in self.mentioned.get(thing, ()))
        return [part for part in named if part not in scene.held and part not in scene.things]

    def present(self, scene: Scene | None = None) -> list[str]:
        """The things ``around`` that the game has not denied."""
        scene = scene or self.scene
        return [thing for thing in self.around(scene) if (scene.room, thing) not in self.absent]

    def cues(self, scene: Scene | None = None) -> tuple[str, ...]:
        """The entities of a scene, or of the present one, for working memory."""
        scene = scene or self.scene
        return (scene.room, *self.present(scene), *scene.held, *scene.exits)

    def routes(self, start: str, closed: Collection[tuple[str, str]] = ()) -> Routes:
        """The shortest list of commands to each room within reach, by no (room, command) that is ``closed``."""
        return Routes(self.exits, start, closed)

    def route(self, room: str, closed: Collection[tuple[str, str]] = ()) -> tuple[str, ...] | None:
        """The commands that lead from here to a room, named in any letter case, or None if the map has no way."""
        names = {name.lower(): name for name in self.scenes}
        if room not in self.scenes and room.lower() not in names:
            raise InputError(f"the map has no room '{room}'; {suggest(room, self.scenes)}")
        return self.routes(self.scene.room, closed).get(room if room in self.scenes else names[room.lower()])

    def go_to(self, room: str) -> Iterator[str]:
        """The commands that lead to a room, one at a time. ``see`` each one's outcome before asking for the next.

        An exit that fails is not tried again, and another route is taken. They end early if there is none.
        """
        tried: set[tuple[str, str]] = set()
        while route := self.route(room, tried):
            tried.add((self.scene.room, route[0]))
            yield route[0]

    def relations(self, scene: Scene) -> list[Triple]:
        """Which things a scene's description puts on, in or under which."""

        def name(phrase: str) -> str:
            return next((thing for thing in scene.things if f" {phrase}".endswith(f" {thing}")), phrase)

        stated = phrases.relations(scene.description, self.vocabulary)
        return [(name(thing), placing, name(place)) for thing, placing, place in stated]

    def triples(self) -> list[Triple]:
        """The whole graph, as (subject, relation, object)."""
        return list(dict.fromkeys(self._triples()))

    def prompt(self) -> str:
        """What is known, as lines of text for a language model."""
        scene = self.scene
        lines = [f"You are in: {scene.room}", f"You have: {', '.join(scene.held) or 'nothing'}"]
        for room, seen in self.scenes.items():
            exits = ", ".join(f"{command} -> {there}" for command, there in self.exits[room].items())
            things = [thing for thing in self.present(seen) if thing not in scene.held]
            lines.append(f"{room}: things: {', '.join(things) or 'none'}; exits: {exits or 'none tried'}")
        return "\n".join([*lines, *map(" ".join, self.relations(scene))])

    def _triples(self) -> Iterator[Triple]:
        held = self.scene.held
        if self.scenes:
            yield "you", "in", self.scene.room
        yield from (("you", "have", thing) for thing in held)
        for room, scene in self.scenes.items():
            yield from ((room, command, there) for command, there in self.exits[room].items())
            yield from ((thing, "in", room) for thing in self.present(scene) if thing not in held)
            yield from (relation for relation in self.relations(scene) if relation[0] not in held)

    def _read(self, look: str, inventory: str) -> Scene:
        title, opening = key = phrases.heading(look)
        if key not in self._rooms:
            self._titles[title] += 1
            self._rooms[key] = title if self._titles[title] == 1 else f"{title} ({self._titles[title]})"
        body = look.strip().partition("\n")[2] if opening else look
        held, seen = phrases.carried(inventory, self.vocabulary), phrases.phrases(body, self.vocabulary)
        names = self._names([*held, *seen])
        things, held = (list(dict.fromkeys(names[phrase] for phrase in part)) for part in (seen, held))
        return Scene(self._rooms[key], tuple(things), tuple(held), phrases.ways_out(body), body)

    def _names(self, found: list[str]) -> dict[str, str]:
        """Each phrase's last word, or its last two where a text has several kinds, as in red and blue buttons.

        With no vocabulary, a phrase stays whole.
        """
        if not self.vocabulary:
            return {phrase: phrase for phrase in found}
        endings = {phrase: tuple(phrase.split()[-2:]) for phrase in found}
        kinds = Counter(words[1] for words in set(endings.values()) if len(words) == 2)
        return {phrase: " ".join(words) if kinds[words[-1]] > 1 else words[-1] for phrase, words in endings.items()}
