"""Compiles a game to a story file without running TextWorld or Inform 7 for each one.

TextWorld writes Inform 7, which is slow to translate to Inform 6, which is quick to compile. So each theme and map is
translated once, as a blank game whose ingredients have no names, places or goals, and the result is cached. A quest is
that Inform 6 source with its names filled in, and its facts and goals in a table that the story reads.
"""

import hashlib
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cogagent.cache import in_cache, made_once
from cogagent.errors import CogagentError, InputError, require
from cogagent.quests.assembly import MAX_EXTRAS, MAX_INGREDIENTS, Design, Item
from cogagent.quests.game import Game
from cogagent.quests.logic import TYPES, Fact, Logic, type_of

_GAP = "\0"
"""In the cached source, this stands on both sides of each marker."""
_MARKER = re.compile(r"(['\"])zz\d+\1|ZZBOOK|ZZTABLE")
_SLOTS = (12, MAX_INGREDIENTS + MAX_EXTRAS)
"""The sizes of blank games. The smaller leaves more of the Z-machine's memory to the theme."""
_START, _POINT, _EARNED, _LOSS = range(1, 5)

_TABLE = """

Include (- Array quest_table --> ZZTABLE 0; -).
To decide which number is cell (N - number): (- (quest_table-->({{N}})) -).
To set cell (N - number) to (V - number): (- quest_table-->({{N}}) = {{V}}; -).
{casts}

To assert row (R - number):
    let A be cell (R + 2);
    let B be cell (R + 3);
    if cell (R + 1) is:
{assertions}

To decide whether row (R - number) holds:
    let A be cell (R + 2);
    let B be cell (R + 3);
    if cell (R + 1) is:
{tests}
    no.

First when play begins:
    let R be 0;
    while cell R is not 0:
        if cell R is {start}, assert row R;
        if cell R is {point}, increment the maximum score;
        increase R by 4.

First every turn:
    let R be 0;
    while cell R is greater than {start}:
        if cell R is {point} and row R holds:
            set cell R to {earned};
            increment the score;
        if cell R is {loss} and row R holds, end the story;
        increase R by 4.
"""


class _Blank(Game):
    """Its book is a marker, and its portable things are nowhere."""

    book = "ZZBOOK"

    def __init__(self, design: Design, size: int) -> None:
        kind, room = design.theme.otherwise, next(iter(design.theme.rooms))
        slots = tuple(Item(f"zz{n}", "", kind, room) for n in range(size))
        things = dict.fromkeys(design.things, room)
        super().__init__(replace(design, ingredients=(), extras=slots, steps=(), things=things))
        self.facts = [fact for fact in self.facts if type_of(fact[1]) not in "of"]
        self.facts += [("ingredient", thing) for thing in self.names if type_of(thing) in "of"]
        self.points = []

    def synonyms(self, name: str) -> list[str]:
        return []


def compile_game(game: Game, story: Path) -> None:
    """Write the story file. The same game gives the same bytes."""
    sentences = _sentences(game.logic)
    fillings = {"ZZTABLE": "".join(_table(game, sentences)), "ZZBOOK": game.book.replace("\n", "^")}
    size = min(each for each in _SLOTS if each >= len(game.items))
    for slot in range(size):
        name = game.names.get(f"f_{slot}", "unused")
        fillings[f'"zz{slot}"'] = f'"{name}"'
        fillings[f"'zz{slot}'"] = " or ".join(f"'{word}//'" for word in (*name.split(), *game.synonyms(name)))
    parts = list(_translated(json.dumps(_Blank(game.design, size).to_json([], {}, _table_code(sentences)))))
    parts[1::2] = [fillings[marker] for marker in parts[1::2]]
    (source := story.with_suffix(".inf")).write_text("".join(parts), "latin-1")
    _run("inform6", "-E2wSv8F0", source, story)


def _table(game: Game, sentences: dict[Fact, str]) -> Iterator[str]:
    """Rows of a role, the number of a sentence, and two things. The rows that are tested at each turn come first."""
    numbers = {sentence: number for number, sentence in enumerate(dict.fromkeys(sentences.values()))}
    start = [fact for fact in reversed(game.facts) if type_of(fact[1]) in "of"]
    for role, facts in {_POINT: game.points, _LOSS: game.losses, _START: start}.items():
        for name, first, *second in facts:
            if sentence := sentences.get((name, *map(type_of, second))):
                other = f"thing_{second[0]}" if second and second[0] != "I" else 0
                yield f"{role} {numbers[sentence]} thing_{first} {other}\n"


def _sentences(logic: Logic) -> dict[Fact, str]:
    """What Inform is told of a portable thing, by the predicate and the type of any second argument."""
    sentences = {}
    for predicate, sentence in logic.predicates.items():
        name, first, *second = re.findall(r"\w+", predicate)
        if sentence and (first in "of" or predicate == "at(t, r)"):
            cast = {kind: f"tabled {kind} {cell}" for kind, cell in zip([first, *second], "AB", strict=False)}
            sentences[name, *second] = sentence.format_map(cast)
    return sentences


def _table_code(sentences: dict[Fact, str]) -> str:
    numbered = list(enumerate(dict.fromkeys(sentences.values())))
    return _TABLE.format(
        casts="\n".join(f"To decide which {TYPES[t][1]} is tabled {t} (N - number): (- {{N}} -)." for t in "rtcsof"),
        assertions="\n".join(f"        -- {number}:\n            now {sentence};" for number, sentence in numbered),
        tests="\n".join(f"        -- {number}:\n            if {sentence}, yes;" for number, sentence in numbered),
        start=_START,
        point=_POINT,
        earned=_EARNED,
        loss=_LOSS,
    )


@lru_cache(maxsize=4)
def _translated(blank: str) -> list[str]:
    """The Inform 6 source of a blank game's JSON. Every second part is a marker."""
    version = (_textworld() / "version.py").read_bytes()
    digest = hashlib.sha256(version + blank.encode()).hexdigest()[:24]
    path = in_cache("quests", f"blank-1-{digest}.inf")
    made_once(path, lambda: _prepared(_translate(json.loads(blank))).encode("latin-1"))
    return path.read_text("latin-1").split(_GAP)


def _prepared(source: str) -> str:
    """With plain names for things and no date, and without the comments and indents that each quest would pay for."""
    source = re.sub(r"\n[ \t]*(?:!(?!%).*)?", "\n", source)
    source = re.sub(r"I\d+_(?=[a-z]_\d+\b)", "thing_", source)
    source = re.sub(r'\nSerial "\d+"', '\nSerial "000001"', source)
    return _MARKER.sub(rf"{_GAP}\g<0>{_GAP}", source)


def _translate(blank: dict[str, Any]) -> str:
    generator = require("textworld.generator", "text")
    with tempfile.TemporaryDirectory() as project:
        Path(project, "Source").mkdir()
        Path(project, "uuid.txt").touch()
        source = generator.inform7.generate_inform7_source(generator.Game.deserialize(blank))
        Path(project, "Source", "story.ni").write_text(source, "ascii")
        _run("ni", "--internal", _inform() / "Internal", "--format=.z8", "--project", project)
        return Path(project, "Build", "auto.inf").read_text("latin-1")


def _textworld() -> Path:
    """Its folder, found without importing it."""
    spec = find_spec("textworld")
    return Path(str(spec.origin if spec else require("textworld", "text").__file__)).parent


def _inform() -> Path:
    return Path(os.environ.get("INFORM_HOME", _textworld() / "thirdparty" / "inform7-6M62"), "share", "inform7")


def _run(program: str, *arguments: str | Path) -> None:
    path = _inform() / "Compilers" / program
    try:
        done = subprocess.run([path, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    except OSError as error:
        raise CogagentError(f"cannot run Inform's compiler {path}: {error.strerror}") from error
    if re.search(rb"overflowed the maximum readable|exceeds version-8 limit", done.stdout):
        raise InputError("the quest is too large for a .z8 file; use fewer ingredients, or a smaller theme")
    if done.returncode:
        report = re.sub(r"^\+\+.*\n", "", done.stdout.decode(errors="replace"), flags=re.MULTILINE)
        raise CogagentError(f"Inform cannot compile the quest: {report.strip()[-1500:]}")
