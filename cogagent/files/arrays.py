"""Stores arrays and JSON in one safetensors file, with a format name, a version and a checksum."""

import json
import zlib
from collections.abc import Mapping
from operator import index
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from cogagent.errors import InputError
from cogagent.files.atomic import write_atomically

_JSON = "json"
_STAMP = "cogagent"
_DAMAGE = (OSError, safetensors.SafetensorError, ValueError, KeyError, TypeError, AttributeError, RecursionError)
"""A type of array that numpy lacks is a TypeError or an AttributeError."""


class Format(NamedTuple):
    """A kind of stored file. Its entries are numpy arrays or JSON values, by name."""

    name: str
    version: int

    def save(self, path: Path, entries: Mapping[str, Any]) -> None:
        """Write the file atomically."""
        arrays = {name: np.ascontiguousarray(value) for name, value in entries.items() if isinstance(value, np.ndarray)}
        plain = {name: value for name, value in entries.items() if name not in arrays}
        arrays = {f"array/{name}": array for name, array in arrays.items()}
        arrays[_JSON] = np.frombuffer(json.dumps(plain).encode(), np.uint8)
        stamp = json.dumps({"format": self.name, "version": self.version, "crc32": _checksum(arrays)})
        write_atomically(path, safetensors.numpy.save(arrays, {_STAMP: stamp}))

    def load(self, path: Path) -> dict[str, Any]:
        """Read the file, or refuse it by name."""
        if not path.is_file():
            raise InputError(f"{path}: " + ("a folder, not a file" if path.is_dir() else "no such file"))
        try:
            with safetensors.safe_open(path, "numpy") as file:
                stamp = json.loads((file.metadata() or {})[_STAMP])
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            name, version, whole = stamp["format"], index(stamp["version"]), stamp["crc32"] == _checksum(arrays)
        except _DAMAGE as error:
            raise InputError(f"{path}: damaged, or not a cogagent {self.name} file ({error})") from error
        if name != self.name:
            raise InputError(f"{path}: a {name} file, not a {self.name} file")
        if not 1 <= version <= self.version:
            raise InputError(f"{path}: {name} format {version} is unknown to this release; upgrade cogagent")
        if not whole:
            raise InputError(f"{path}: damaged: its checksum does not match")
        plain: dict[str, Any] = json.loads(arrays.pop(_JSON).tobytes())
        return plain | {key.removeprefix("array/"): array for key, array in arrays.items()}


def prefixed(prefix: str, entries: Mapping[str, Any]) -> dict[str, Any]:
    """One part's entries, named to be stored among others."""
    return {f"{prefix}/{name}": value for name, value in entries.items()}


def under(prefix: str, entries: Mapping[str, Any]) -> dict[str, Any]:
    """The reverse of ``prefixed``."""
    return {name[len(prefix) + 1 :]: value for name, value in entries.items() if name.startswith(f"{prefix}/")}


def _checksum(arrays: Mapping[str, NDArray[Any]]) -> int:
    checksum = 0
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name}{array.dtype}{array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.reshape(-1).data, checksum)
    return checksum
