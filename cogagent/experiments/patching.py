"""Changes plain config data: conditions' patches, overrides by path, and the reverse of patching."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike, fspath
from typing import Any

from pydantic import BaseModel

from cogagent.errors import InputError
from cogagent.files.yaml_file import MAX_DEPTH, Place, parse_yaml


def patched(base: Any, patch: Any) -> Any:
    """Mappings merge, key by key. Anything else replaces, as does a mapping of another ``kind``."""
    if not isinstance(base, dict) or not isinstance(patch, dict) or _other_kind(base, patch):
        return patch
    return base | {key: patched(base.get(key), value) for key, value in patch.items()}


def hides(base: Any, patch: Any, place: Place) -> bool:
    """Whether patching replaces what the base has at a place."""
    if not isinstance(base, dict) or not isinstance(patch, dict) or _other_kind(base, patch):
        return True
    return bool(place) and place[0] in patch and hides(base.get(place[0]), patch[place[0]], place[1:])


def common(sections: Sequence[Any]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """A base, and a patch for each of some mappings, that ``patched`` turns back into them."""
    base: dict[str, Any] = {}
    rests: list[dict[str, Any]]
    patches = [dict(section) for section in sections]
    for key in sections[0]:
        values = [section[key] for section in sections if key in section]
        if len(values) < len(sections):
            continue
        if all(value == values[0] for value in values):
            base[key], rests = values[0], [{} for _ in values]
        elif all(isinstance(value, dict) and value.get("kind") == values[0].get("kind") for value in values):
            base[key], rests = common(values)
        else:
            continue
        for patch, rest in zip(patches, rests, strict=True):
            patch[key] = rest
            if not rest:
                del patch[key]
    return base, patches


def parse_overrides(words: Iterable[str]) -> dict[str, Any]:
    """``key.path=value`` words as a mapping. A value is read as YAML."""
    overrides = {}
    for word in words:
        path, equals, value = word.partition("=")
        if not equals:
            raise InputError(f"'{word}' is not an override: write it as key.path=value")
        overrides[path] = parse_yaml(value, f"the override {word}").data
    return overrides


def flatten(overrides: Mapping[str, Any]) -> dict[Place, Any]:
    """Overrides as plain values by place, with any change of ``kind`` first. A mapping sets each of its keys."""
    flat: dict[Place, Any] = {}

    def add(place: Place, value: Any) -> None:
        if isinstance(value, dict) and value:
            for key, inner in value.items():
                add((*place, key), inner)
        else:
            flat[place] = value

    for path, value in overrides.items():
        place = tuple(str(path).split("."))
        if "" in place or len(place) > MAX_DEPTH:
            raise InputError(f"'{path}' is not a path of keys, such as world.sections")
        add(place, plain(value))
    return dict(sorted(flat.items(), key=lambda entry: entry[0][-1] != "kind"))


def apply_overrides(data: dict[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of the data with values set by path. A number in a path is an index into a list."""
    for place, value in flatten(overrides).items():
        data = _with(data, place, value)
    return data


def plain(value: Any) -> Any:
    """A value from Python as YAML's data."""
    if isinstance(value, Mapping):
        return {plain(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(inner) for inner in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, PathLike):
        return fspath(value)
    raise InputError(f"a config holds numbers, text, lists and mappings, not {value!r}; register a class by a name")


def replace_text(data: Any, changes: Mapping[str, str], validated: Any = None) -> Any:
    """A copy of the data with some strings changed, but for any that ``validated`` still has as text in its place."""
    if isinstance(validated, BaseModel):
        fields = type(validated).model_fields
        validated = {field.alias or name: getattr(validated, name) for name, field in fields.items()}
    if isinstance(data, dict):
        known = validated if isinstance(validated, dict) else {}
        return {
            key: replace_text(value, changes, value if key == "kind" else known.get(key)) for key, value in data.items()
        }
    if isinstance(data, list):
        alike = isinstance(validated, list | tuple) and len(validated) == len(data)
        return [replace_text(value, changes, validated[index] if alike else None) for index, value in enumerate(data)]
    return changes.get(data, data) if isinstance(data, str) and validated != data else data


def _other_kind(base: dict[str, Any], patch: dict[str, Any]) -> bool:
    return "kind" in base and bool(patch.get("kind", base["kind"]) != base["kind"])


def _with(data: Any, place: Place, value: Any) -> Any:
    if not place:
        return value
    key, rest = place[0], place[1:]
    if isinstance(data, list) and str(key).isdecimal():
        if int(key) >= len(data):
            raise InputError(f"an override names item {key} of a list of {len(data)}; the first is item 0")
        return [_with(item, rest, value) if index == int(key) else item for index, item in enumerate(data)]
    if not isinstance(data, dict) or (not rest and _other_kind(data, {key: value})):
        data = {}
    key = next((known for known in data if str(known) == str(key)), key)
    return data | {key: _with(data.get(key), rest, value)}
