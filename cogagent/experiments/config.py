"""Reads a config, applies overrides and conditions, and traces each mistake back to where it was written."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from math import inf
from os import PathLike
from pathlib import Path
from typing import Any

from cogagent.errors import InputError, SettingError, suggest
from cogagent.experiments import patching
from cogagent.experiments.condition import PARTS, Condition, Layout, make_condition
from cogagent.experiments.ready import ready_configs
from cogagent.files.paths import Paths
from cogagent.files.yaml_file import Document, Place, read_yaml

Source = str | PathLike[str] | Mapping[str, Any]
"""A ready config's name, a YAML file, or a config's data."""

MAX_CONDITIONS = 1000
MAX_SHARED_VALUES = 5_000_000
"""The base's values, counted once for each condition."""
MAX_NUMBER = 1e100
"""Squares and products of such numbers are still finite."""
_HEADINGS = ("name", "about", "conditions")
_NAME = re.compile(r"\w[\w.+-]{0,79}")


class Config:
    """A whole experiment, validated: its ``name``, what it is ``about``, and its ``conditions``."""

    def __init__(self, source: Source, overrides: Mapping[str, Any] = {}, only: Iterable[str] | None = None) -> None:
        only = [name.strip() for name in only.split(",")] if isinstance(only, str) else list(only or ())
        self._document, self._folder, stem = _open(source)
        self._overrides = patching.flatten(overrides)
        if not isinstance(self._document.data, dict):
            raise InputError(f"{self._document.name}: a config is keys with values; `cogagent list NAME` prints one")
        written = _expand(self._document.data)
        data = _expand(patching.apply_overrides(written, overrides))
        with self.locating(None):
            _check_keys(data, (), (*_HEADINGS, *Layout.model_fields))
            self.name = _name(data.get("name") or re.sub(r"[^\w.+-]|^\W", "_", stem)[:80], ("name",))
            self.about = str(data.get("about") or "").strip()
            self._patches = self._conditions(data.get("conditions"), written.get("conditions") or ())
            self._base = {key: value for key, value in data.items() if key not in _HEADINGS}
            _check_size(data, len(self._patches))
        for name in only:
            if name not in self._patches:
                raise InputError(f"{self._document.name} has no condition '{name}'; {suggest(name, self._patches)}")
        self.conditions = [self._condition(name) for name in self._patches if not only or name in only]
        self._refuse_idle_overrides()

    def resolved(self) -> dict[str, Any]:
        """A config that runs the same experiment from any folder, with the defaults written out."""
        base, patches = patching.common([condition.plain for condition in self.conditions])
        conditions = {condition.name: patch for condition, patch in zip(self.conditions, patches, strict=True)}
        return {"name": self.name, "about": self.about, **base, "conditions": conditions}

    def check(self) -> list[str]:
        """Have each condition's study look for mistakes. Returns the findings that are only warnings."""
        warnings = []
        keepers = [each for each in self.conditions if each.memory.keep]
        for index, condition in enumerate(keepers):
            if any(earlier.memory.keep == condition.memory.keep for earlier in keepers[:index]):
                error = SettingError("several conditions cannot keep their memories in one file", ("memory", "keep"))
                raise InputError(self.locate(error, condition.name))
        for condition in self.conditions:
            with self.locating(condition.name):
                findings = list(condition.study.build().check(condition) or ())
            warnings += [self.locate(finding, condition.name) for finding in findings]
        return list(dict.fromkeys(warnings))

    @contextmanager
    def locating(self, condition: str | None) -> Iterator[None]:
        """Give any ``SettingError`` its file and line."""
        try:
            yield
        except SettingError as error:
            raise InputError(self.locate(error, error.condition or condition)) from error

    def locate(self, error: SettingError, condition: str | None) -> str:
        """The error's message, after the override or the line that it is about."""
        at = error.at
        if condition is not None and at:
            patch = self._patches[condition]
            if patching.hides(self._base, patch, at) or (at[0] in patch and not _has(self._base, at)):
                at = ("conditions", condition, *at)
        for place in self._overrides:
            in_file = at in self._document.lines and len(at) < len(place)
            if at and not in_file and _dotted(at[: len(place)]) == _dotted(place[: len(at)]):
                return f"the override {_dotted(at)}: {error}"
        return f"{self._document.where(at)}: {_dotted(at)}{': ' if at else ''}{error}"

    def _conditions(self, section: Any, written: Any) -> dict[str, dict[str, Any]]:
        if not isinstance(section or {}, dict):
            raise SettingError("expected a name for each condition, with what it changes", ("conditions",))
        if len(section or {}) > MAX_CONDITIONS:
            raise SettingError(f"more than the limit of {MAX_CONDITIONS:,} conditions", ("conditions",))
        patches: dict[str, dict[str, Any]] = {}
        for key, patch in (section or {"default": {}}).items():
            at = ("conditions", key)
            if written and key not in written:
                raise SettingError(f"there is no such condition; {suggest(key, map(str, written))}", at)
            if not isinstance(patch or {}, dict):
                raise SettingError("expected the settings that this condition changes", at)
            if str(key).casefold() in map(str.casefold, patches):
                raise SettingError("two conditions' names must differ in more than letter case", at)
            _check_keys(patch or {}, at, Layout.model_fields)
            patches[_name(key, at)] = _expand(patch or {})
        return patches

    def _condition(self, name: str) -> Condition:
        typed = {str(value) for _, value in _leaves(list(self._overrides.values()))}
        data = patching.patched(self._base, self._patches[name])
        with self.locating(name):
            data = {key: value for key, value in data.items() if value is not None}
            return make_condition(name, data, Paths(self._folder, typed))

    def _refuse_idle_overrides(self) -> None:
        for place in self._overrides:
            if all(patching.hides(self._base, self._patches[each.name], place) for each in self.conditions):
                instead = _dotted(("conditions", self.conditions[0].name, *place))
                raise InputError(
                    f"the override {_dotted(place)} would change nothing, since each condition sets its own; "
                    f"name one, as in {instead}"
                )


def _open(source: Source) -> tuple[Document, Path, str]:
    if isinstance(source, Mapping):
        return Document("the config", patching.plain(source), {}), Path(), "experiment"
    ready = ready_configs()
    path = ready[source] if isinstance(source, str) and source in ready else Path(source)
    if not path.exists() and not path.suffix:
        raise InputError(f"there is no ready config or file '{source}'; {suggest(source, ready)}")
    return read_yaml(path), path.parent, path.stem


def _expand(data: dict[str, Any]) -> dict[str, Any]:
    """``policy: random`` is short for ``policy: {kind: random}``."""
    return {key: {"kind": value} if key in PARTS and isinstance(value, str) else value for key, value in data.items()}


def _check_keys(data: dict[str, Any], at: Place, known: Any) -> None:
    for key in data:
        if key not in known:
            raise SettingError(f"there is no such setting; {suggest(key, known)}", (*at, key))


def _name(name: Any, at: Place) -> str:
    if not _NAME.fullmatch(str(name)):
        raise SettingError("a name is up to 80 letters, digits and the marks _ . + -, with no spaces", at)
    return str(name)


def _dotted(place: Place) -> str:
    return ".".join(map(str, place))


def _has(data: Any, place: Place) -> bool:
    return not place or not isinstance(data, dict) or (place[0] in data and _has(data[place[0]], place[1:]))


def _check_size(data: dict[str, Any], conditions: int) -> None:
    shared = 0
    for at, value in _leaves(data):
        shared += conditions * (at[0] != "conditions")
        if isinstance(value, int | float) and MAX_NUMBER < abs(value) < inf:
            raise SettingError(f"beyond the limit of {MAX_NUMBER:g} for a number; if it is text, put it in quotes", at)
    if shared > MAX_SHARED_VALUES:
        raise SettingError(f"more than the limit of {MAX_SHARED_VALUES:,} values in all conditions", ("conditions",))


def _leaves(data: Any, at: Place = ()) -> Iterator[tuple[Place, Any]]:
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _leaves(value, (*at, key))
    else:
        yield at, data
