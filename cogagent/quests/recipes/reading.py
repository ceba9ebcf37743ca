"""Reads recipes as they were written, from JSON Lines or CSV. Either may be compressed."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cogagent.errors import InputError, suggest
from cogagent.files.table_file import MAX_LINE, read_table
from cogagent.files.text_file import plain_suffix, read_text

MAX_BYTES = 1_000_000_000
MAX_LINES = 200
"""The most ingredient lines in one recipe, whose pairs grow as their square."""

_TITLES = ("title", "name")
_INSTRUCTIONS = ("instructions", "directions", "steps", "method")
_TABLES = (".csv", ".tsv")
_JSON = (".jsonl", ".ndjson", ".json")
_NOT_IN_BRACKETS = r"(?![^()]{0,200}\))"
_BETWEEN_INGREDIENTS = [re.compile(mark) for mark in (r"\n", *(f"[{mark}]{_NOT_IN_BRACKETS}" for mark in "|;,"))]
_BETWEEN_INSTRUCTIONS = [re.compile(r"[\n|]")]
_LIST = re.compile(r"\[\s*['\"\]]")
_SPACE = re.compile(r"[\s,]*")


class Written(NamedTuple):
    """A recipe in its author's words."""

    title: str
    ingredients: list[str]
    instructions: list[str]


def read_recipes(path: Path) -> Iterator[Written]:
    """The recipes of a file. Each has ``ingredients``, and may have a ``title`` and ``instructions``."""
    suffix = plain_suffix(path)
    if suffix in _TABLES:
        records = _rows(path)
    elif suffix in _JSON:
        records = _json_values(path)
    else:
        endings = ", ".join(_JSON + _TABLES)
        raise InputError(f"{path}: a corpus is a file whose name ends in {endings}, and then perhaps .gz, .bz2 or .xz")
    for line, record in records:
        try:
            yield _recipe(record)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from error


def _rows(path: Path) -> Iterator[tuple[int, Any]]:
    try:
        yield from ((row.line, row.cells) for row in read_table(path, ["ingredients"]))
    except InputError as error:
        raise InputError(f"{error} (a recipe is one row, with all its ingredients in one cell)") from error


def _json_values(path: Path) -> Iterator[tuple[int, Any]]:
    """Each value with its line, whether they stand one to a line, are indented, or are the items of one array."""
    text = read_text(path, MAX_BYTES).rstrip()
    array = text.lstrip().startswith("[")
    if array and not text.endswith("]"):
        raise InputError(f"{path}, line {len(text.splitlines())}: the file ends before its list of recipes is closed")
    at, end = (text.index("[") + 1, len(text) - 1) if array else (0, len(text))
    decode, line, counted = json.JSONDecoder().raw_decode, 1, 0
    while (at := _SPACE.match(text, at).end()) < end:  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decode(text, at)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {line}: this recipe is not valid JSON ({error})") from error
        yield line, value


def _recipe(record: Any) -> Written:
    if not isinstance(record, Mapping):
        raise InputError('expected a recipe, such as {"title": "Toast", "ingredients": ["bread", "butter"]}')
    fields = {name.strip().lower(): value for name, value in record.items()}
    if "ingredients" not in fields:
        raise InputError(f"the recipe has no 'ingredients'; {suggest('ingredients', fields)}")
    ingredients = _texts(fields["ingredients"], "ingredients", _BETWEEN_INGREDIENTS)
    if len(ingredients) > MAX_LINES:
        raise InputError(f"{len(ingredients):,} ingredients are more than the limit of {MAX_LINES} for a recipe")
    title = next((fields[name] for name in _TITLES if fields.get(name)), "")
    if isinstance(title, list | dict):
        raise InputError("the title must be text")
    steps = next((name for name in _INSTRUCTIONS if fields.get(name)), "")
    return Written(" ".join(str(title).split()), ingredients, _texts(fields.get(steps), steps, _BETWEEN_INSTRUCTIONS))


def _texts(value: Any, field: str, separators: list[re.Pattern[str]]) -> list[str]:
    """A list of texts, from a list, from one as JSON or pandas writes it, or by the first separator that is there."""
    if isinstance(value, str) and _LIST.match(value.strip()):
        value = _listed(value.strip(), field)
    elif isinstance(value, str):
        text = value.strip()
        value = next((parts for mark in separators if len(parts := mark.split(text)) > 1), [text])
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise InputError(f"'{field}' must be text, or a list of texts")
    return [text for text in map(str.strip, value) if text]


def _listed(text: str, field: str) -> Any:
    if len(text) > MAX_LINE:
        raise InputError(f"'{field}' is longer than the limit of {MAX_LINE:,} letters")
    for parse in (json.loads, ast.literal_eval):
        try:
            return parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    raise InputError(f"'{field}' starts as a list, but a quote, comma or bracket is out of place")
