"""Reads YAML as plain data, and remembers the line of every key.

Scalars follow YAML 1.2: ``yes``, ``no`` and ``on`` are text, ``3e-4`` is a number, and ``010`` is ten.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from cogagent.errors import InputError
from cogagent.files.text_file import read_text

MAX_BYTES = 10_000_000
MAX_DEPTH = 50
MAX_VALUES = 500_000
"""The size and the values are counted with every alias expanded."""

Place = tuple[Any, ...]
"""The keys and list indices that lead to a value."""

_HINTS = {
    "\t": "indent with spaces, not tabs",
    "\xa0": "here or just above is a no-break space, as from a web page: type a plain space in its place",
    "```": "delete the lines of ```",
}
_MERGE = ("<<",)
_WORDS: dict[str, Any] = {"": None, "~": None, "null": None, "true": True, "false": False}
_WORDS |= {".inf": float("inf"), "+.inf": float("inf"), "-.inf": float("-inf")}
_INTEGER = re.compile(r"[-+]?[0-9](_?[0-9]){0,99}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]{1,100}(\.[0-9]*)?)([eE][-+]?[0-9]+)?")


@dataclass(frozen=True)
class Document:
    """Parsed YAML, with the name to use for it in messages."""

    name: str
    data: Any
    lines: dict[Place, int]

    def where(self, place: Place) -> str:
        """The file and line of a place, or of the nearest place above it that the file has."""
        while place and place not in self.lines:
            place = place[:-1]
        return f"{self.name}, line {self.lines[place]}" if place else self.name


def read_yaml(path: Path) -> Document:
    """Read a YAML file."""
    return parse_yaml(read_text(path, MAX_BYTES), str(path))


def parse_yaml(text: str, name: str) -> Document:
    """Parse YAML text. Duplicate keys and tags are refused."""
    builder = _Builder(name, yaml.parse(text.encode(errors="surrogatepass"), Loader=yaml.CSafeLoader))
    try:
        return Document(name, builder.document(), builder.lines)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        context = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        near = "\n".join(text.split("\n", line)[max(line - 2, 0) : line])
        hints = "".join(f"; {hint}" for mark, hint in _HINTS.items() if mark in near)
        raise InputError(f"{name}, line {line}: {error.problem}{context}{hints}") from error
    except yaml.reader.ReaderError as error:
        line = text.encode(errors="surrogatepass").count(b"\n", 0, error.position) + 1
        raise InputError(f"{name}, line {line}: {error.reason}") from error


def dump_yaml(data: Any) -> str:
    """YAML text that ``parse_yaml`` reads back as the same data."""
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def _scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else text


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        plain = _scalar(text) is text and text.isprintable()
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if plain else '"')


_Dumper.add_representer(str, _Dumper.represent_text)


class _Builder:
    """Builds data from the parser's events, so that the limits hold before anything large or deep exists."""

    def __init__(self, name: str, events: Iterator[Any]) -> None:
        self.name = name
        self.events = events
        self.lines: dict[Place, int] = {}
        self.anchors: dict[str, Any] = {}
        self.values = self.letters = 0

    def document(self) -> Any:
        documents: list[Any] = []
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                if (data := self.value(next(self.events), ())) is not None:
                    documents.append(data)
                if len(documents) > 1:
                    raise self.error(event, "a second document starts here; the file must hold one")
        return documents[0] if documents else None

    def error(self, event: Any, message: str) -> InputError:
        return InputError(f"{self.name}, line {event.start_mark.line + 1}: {message}")

    def count(self, event: Any, depth: int, value: Any) -> None:
        self.values += 1
        self.letters += len(value) if isinstance(value, str) else 0
        if self.letters > MAX_BYTES:
            raise self.error(event, f"larger than the limit of {MAX_BYTES / 1e6:g} MB, with aliases expanded")
        if depth > MAX_DEPTH:
            raise self.error(event, f"nested deeper than the limit of {MAX_DEPTH} levels")
        if self.values > MAX_VALUES:
            raise self.error(event, f"more than the limit of {MAX_VALUES:,} values, with aliases expanded")

    def value(self, event: Any, place: Place) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(event, f"*{event.anchor} has no anchor &{event.anchor} before it")
            return self.copy(self.anchors[str(event.anchor)], event, len(place))
        self.count(event, len(place), getattr(event, "value", None))
        if event.tag:
            raise self.error(event, f"the tag {event.tag} is not allowed; put text that starts with ! in quotes")
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style else _scalar(event.value)
        else:
            value = self.sequence(place) if isinstance(event, yaml.SequenceStartEvent) else self.mapping(place)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def copy(self, value: Any, event: Any, depth: int) -> Any:
        self.count(event, depth, value)
        if isinstance(value, dict):
            return {self.copy(key, event, depth): self.copy(item, event, depth + 1) for key, item in value.items()}
        return [self.copy(item, event, depth + 1) for item in value] if isinstance(value, list) else value

    def sequence(self, place: Place) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            self.lines[*place, len(items)] = event.start_mark.line + 1
            items.append(self.value(event, (*place, len(items))))
        return items

    def mapping(self, place: Place) -> dict[Any, Any]:
        entries: dict[Any, Any] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent) or event.start_mark is None:
                raise self.error(event, "a key must be a word or a number")
            key = _MERGE if event.value == "<<" and not event.style else self.value(event, place)
            if key in entries:
                raise self.error(event, f"'{key}' is set twice; it is also on line {self.lines[*place, key]}")
            self.lines[*place, key] = event.start_mark.line + 1
            entries[key] = self.value(next(self.events), (*place, key))
        inherited = entries.pop(_MERGE, [])
        merged: dict[Any, Any] = {}
        for parent in reversed(inherited if isinstance(inherited, list) else [inherited]):
            if not isinstance(parent, dict):
                raise InputError(
                    f"{self.name}, line {self.lines[*place, _MERGE]}: << takes a mapping or a list of them"
                )
            merged |= parent
        return merged | entries
