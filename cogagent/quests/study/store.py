"""A study's participants, commands and ratings, in SQLite. Each change is on the disk before it is answered."""

import random
import secrets
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from cogagent.errors import CogagentError, InputError
from cogagent.quests.study.games import Entry

VERSION = 1
FILE = "study.sqlite"
SCALE = range(1, 8)
QUESTIONS = {
    "coherence": ("How much sense did the quest make?", "none at all", "complete sense"),
    "surprise": ("How surprising was the quest?", "entirely predictable", "very surprising"),
    "novelty": ("How original was the quest?", "not at all original", "exceptionally original"),
    "value": ("How much of an accomplishment did playing it feel?", "none at all", "a great one"),
}
"""Each measure's question, and the words for the two ends of its scale."""

_SCHEMA = (
    "create table games (name text primary key, design text not null, rooms integer not null)",
    "create table participants (participant integer primary key, token text unique not null)",
    f"""create table plays (
        participant integer references participants, stage integer, game text references games,
        won integer, score integer, max_score integer, {", ".join(f"{name} integer" for name in QUESTIONS)},
        closed integer not null default 0, primary key (participant, stage))""",
    "create table turns (participant integer, stage integer, command text not null, reply text not null)",
    "create index turns_of_play on turns (participant, stage)",
    f"pragma user_version = {VERSION}",
)

Play = dict[str, Any]
"""A row of ``plays``. Stage 0 is the practice game, which has no ``game``. ``won`` is set when the playing ends."""


class Store:
    """The database in a study's folder."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE

    def games(self) -> list[Entry]:
        """None, if the study has not been created."""
        if not self.path.exists():
            return []
        with self._open() as database:
            if (version := database.execute("pragma user_version").fetchone()[0]) not in (0, VERSION):
                raise InputError(f"{self.path} has format {version}, and this cogagent reads format {VERSION}")
            return [Entry(*row) for row in database.execute("select * from games order by name")] if version else []

    def create(self, games: Sequence[Entry]) -> None:
        """Start a study of these games."""
        with self._open() as database:
            for statement in _SCHEMA:
                database.execute(statement)
            database.executemany("insert into games values (?, ?, ?)", games)

    def enrol(self) -> str:
        """Assign games to a new participant, who is known by the token that this returns."""
        games, token = self.games(), secrets.token_urlsafe(24)
        with self._open() as database:
            given = Counter(dict(map(tuple, database.execute("select game, count(*) from plays group by game"))))
            number = database.execute("insert into participants (token) values (?)", [token]).lastrowid
            plays = [(number, stage, name) for stage, name in enumerate([None, *assign(games, given)])]
            database.executemany("insert into plays (participant, stage, game) values (?, ?, ?)", plays)
        return token

    def current(self, token: str) -> Play | None:
        """A participant's first play that is not closed, or else the last one."""
        query = "select plays.* from plays join participants using (participant) where token = ?"
        rows = self._rows(f"{query} order by closed, iif(closed, -stage, stage) limit 1", [token])
        return rows[0] if rows else None

    def turns(self, play: Play) -> list[dict[str, str]]:
        """The commands of a play, with their replies."""
        query = "select command, reply from turns where participant = :participant and stage = :stage order by rowid"
        return self._rows(query, play)

    def add_turn(self, play: Play, command: str, reply: str) -> None:
        """Log a command."""
        self._rows("insert into turns values (?, ?, ?, ?)", [play["participant"], play["stage"], command, reply])

    def update(self, play: Play, **changes: int) -> None:
        """Set some of a play's columns."""
        columns = ", ".join(f"{name} = :{name}" for name in changes)
        self._rows(f"update plays set {columns} where participant = :participant and stage = :stage", play | changes)

    def ratings(self) -> list[dict[str, Any]]:
        """A row for each game that has been rated."""
        if not self.games():
            raise InputError(f"there is no study in {self.path.parent}; start one with `cogagent quest study`")
        return self._rows(
            f"""select participant, stage, game, design, rooms, won, score, max_score,
            (select count(*) from turns where participant = plays.participant and stage = plays.stage) as commands,
            {", ".join(QUESTIONS)} from plays join games on game = name where closed order by participant, stage"""
        )

    def _rows(self, query: str, values: Sequence[Any] | Mapping[str, Any] = ()) -> list[dict[str, Any]]:
        with self._open() as database:
            return list(map(dict, database.execute(query, values)))

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        try:
            with closing(sqlite3.connect(self.path, timeout=30)) as database, database:
                database.row_factory = sqlite3.Row
                database.execute("begin")
                yield database
        except sqlite3.Error as error:
            raise CogagentError(f"{self.path}: {error}") from error


def assign(games: Sequence[Entry], given: Mapping[str, int]) -> list[str]:
    """A one-room game and then a larger one, or any two where the study lacks one of those.

    Each is of the condition that has been given out least, with ties drawn at random.
    """
    conditions: Counter[tuple[str, int]] = Counter()
    for game in games:
        conditions[game[1:]] += given.get(game.name, 0)
    chosen: list[str] = []
    for small in (True, False):
        left = [game for game in games if game.name not in chosen]
        pool = [game for game in left if (game.rooms == 1) == small] or left
        lots = {condition: random.random() for condition in conditions}
        game = min(pool, key=lambda g: (conditions[g[1:]], lots[g[1:]], given.get(g.name, 0), random.random()))
        conditions[game[1:]] += 1
        chosen.append(game.name)
    return chosen
