"""Claims a run folder, so that no run writes over another."""

import hashlib
import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from cogagent.errors import CogagentError, InputError
from cogagent.experiments.config import Config
from cogagent.experiments.result import FORMAT, read_config, read_stored
from cogagent.files.atomic import write_atomically, writing
from cogagent.files.json_file import Shape
from cogagent.files.yaml_file import dump_yaml

RUNS = Path("runs")


class _Stamp(Shape):
    inputs: dict[str, str] = {}  # noqa: RUF012
    code: dict[str, str] = {}  # noqa: RUF012


@contextmanager
def claim(config: Config, out: Path | None, resume: bool) -> Iterator[Path]:
    """The run's folder, locked: ``out``, or a new one under runs/, or with ``resume`` the latest of this config."""
    resolved = config.resolved()
    with writing(out or RUNS):
        folder = out or (_latest(config.name, resolved) if resume else None) or _new(config.name)
        folder.mkdir(parents=True, exist_ok=True)
        _refuse_if_taken(folder, resume)
        lock = FileLock(folder / ".lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise CogagentError(f"{folder}: another run is using this folder") from None
    try:
        _refuse_if_taken(folder, resume)
        stamp = {"format": FORMAT, "inputs": _digests(_inputs(config)), "code": _digests(_code(config))}
        if (folder / "config.yaml").exists():
            _refuse_if_changed(folder, resolved, stamp)
        else:
            write_atomically(folder / ".run.json", json.dumps(stamp).encode())
            write_atomically(folder / "config.yaml", dump_yaml(resolved).encode())
        for partial in folder.rglob(".*.partial"):
            partial.unlink()
        yield folder
    finally:
        lock.release()


def files_in(path: Path) -> dict[str, Path]:
    """A file, or each file under a folder, by its path from the parent."""
    files = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    return {file.relative_to(path.parent).as_posix(): file for file in files}


def _new(name: str) -> Path:
    RUNS.mkdir(exist_ok=True)
    for number in count(max(_numbered(name), default=0) + 1):
        folder = RUNS / (name if number == 1 else f"{name}-{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


def _numbered(name: str) -> dict[int, Path]:
    matches = ((re.fullmatch(rf"{re.escape(name)}(?:-(\d+))?", path.name), path) for path in RUNS.glob("*"))
    return {int(match[1] or 1): path for match, path in matches if match}


def _latest(name: str, resolved: dict[str, Any]) -> Path | None:
    """The latest run of this config, or else the latest of this name, whose difference the user should hear of."""
    folders = [path for _, path in sorted(_numbered(name).items(), reverse=True) if (path / "config.yaml").exists()]
    same = (path for path in folders if _is_run_of(path, resolved))
    return next(same, folders[0] if folders else None)


def _is_run_of(folder: Path, resolved: dict[str, Any]) -> bool:
    """Damage to one run does not stand in the way of another."""
    with suppress(InputError):
        return read_config(folder) == resolved
    return False


def _refuse_if_taken(folder: Path, resume: bool) -> None:
    if (folder / ".run.json").exists() and (folder / "config.yaml").exists():
        if not resume:
            raise InputError(f"{folder} holds a run already: add --resume to go on with it, or choose another folder")
    elif any(path.name not in (".lock", ".run.json") and path.suffix != ".partial" for path in folder.iterdir()):
        raise InputError(f"{folder} is not empty, and holds no run: choose a new or empty folder")


def _refuse_if_changed(folder: Path, resolved: dict[str, Any], stamp: dict[str, Any]) -> None:
    began = read_stored(folder / ".run.json", _Stamp)
    inputs = began.get("inputs", {})
    before, now = (_flat(data | {"about": ""}) for data in (read_config(folder), resolved))
    if now.keys() - before.keys():  # A later release may have settings that the run's had not. They take defaults.
        with suppress(InputError):
            before = _flat(Config(folder / "config.yaml").resolved() | {"about": ""})
    for key in before | now:
        if before.get(key) != now.get(key):
            values = f"{before.get(key, 'not set')} there and {now.get(key, 'not set')} here"
            raise InputError(f"{folder} is a run of another config, so it cannot be resumed: {key} is {values}")
    for name, digest in stamp["inputs"].items():
        if inputs.get(name) != digest:
            raise InputError(f"{name} has changed since the run in {folder} began, so that run cannot be resumed")
    for name, digest in stamp["code"].items():  # Not refused, since mending a crash is a common reason to resume.
        if began.get("code", {}).get(name, digest) != digest:
            print(f"warning: {name} has changed; the finished cells keep the results of its old code", file=sys.stderr)


def _flat(data: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in data.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) and value else {f"{prefix}{key}": value}
    return flat


def _inputs(config: Config) -> dict[str, Path]:
    return {name: path for each in config.conditions for name, path in each.inputs.items()}


def _code(config: Config) -> dict[str, Path]:
    """The files that define the run's worlds, policies and studies."""
    modules = {part.factory.__module__ for each in config.conditions for part in each.parts.values()}
    files = (getattr(sys.modules.get(module), "__file__", None) for module in sorted(modules))
    return {file: Path(file) for file in files if file and Path(file).is_file()}


def _digests(paths: Mapping[str, Path]) -> dict[str, str]:
    digests = {}
    for name, path in paths.items():
        digest = hashlib.sha256()
        for file in files_in(path).values():
            with file.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
        digests[name] = digest.hexdigest()
    return digests
