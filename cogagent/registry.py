"""Finds worlds, policies, studies and report pages by name.

Names come from the files in catalog/, from installed packages' entry points, and from ``register``. A config can only
name what is here, so reading one never imports code of its choosing.
"""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from cogagent.errors import InputError, suggest

GROUPS = ("world", "policy", "study", "report")

_registered: dict[str, dict[str, Any]] = defaultdict(dict)


@cache
def catalog() -> dict[str, dict[str, Any]]:
    """What ships with cogagent, by group and name."""
    groups: dict[str, dict[str, Any]] = defaultdict(dict)
    for path in sorted(Path(__file__).with_name("catalog").glob("*.toml")):
        for group, entries in tomllib.loads(path.read_text(encoding="utf-8")).items():
            groups[group].update(entries)
    return groups


def register(group: str, name: str, target: Any) -> None:
    """Make a class usable in configs as ``GROUP: {kind: NAME}``, or a function add to the reports of that kind."""
    if group not in GROUPS:
        raise InputError(f"there is no group '{group}'; {suggest(group, GROUPS)}")
    if name in catalog()[group]:
        raise InputError(f"cogagent has a {group} called '{name}' already; choose another name")
    _registered[group][name] = target


@cache
def _installed(group: str) -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group=f"cogagent.{group}")}


def names(group: str) -> list[str]:
    """Every name in a group."""
    return sorted({*catalog()[group], *_registered[group], *_installed(group)})


def find(group: str, name: str) -> Any:
    """What a name stands for, imported if need be."""
    target = catalog()[group].get(name) or _registered[group].get(name) or _installed(group).get(name)
    if target is None:
        hint = suggest(name, names(group))
        own = "" if hint.endswith("?") else ", or register your own and --import its file"
        raise InputError(f"there is no {group} '{name}'; {hint}{own}")
    return resolve_name(target) if isinstance(target, str) else target
