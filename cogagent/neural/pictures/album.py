"""Reads a folder or tar archive of captioned pictures, and keeps their pixels in the user's cache."""

import hashlib
import json
import re
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from cogagent import data
from cogagent.cache import in_cache
from cogagent.errors import InputError
from cogagent.files.archives import each_file
from cogagent.files.arrays import Format
from cogagent.files.atomic import make_folder
from cogagent.files.table_file import read_table
from cogagent.files.text_file import read_text
from cogagent.memory.words import fold
from cogagent.neural.pictures.decoding import MAX_BYTES, SUFFIXES, Pixels, decode

MAX_ALBUM_BYTES = 4_000_000_000
"""A limit on an album's pixels in memory."""
MAX_CAPTION_BYTES = 100_000
TABLES = {"captions.csv": ("file", "caption"), "metadata.csv": ("file_name", "text")}
_CACHED = Format("album", 3)
NAMED_SKIPS = 20
_SERIAL = re.compile(r"\d+[a-z]?|(?:\D*\d){3}.*")
_CAMERAS = frozenset({"img", "image", "dsc", "dscn", "dscf", "pxl", "photo", "picture"})
"""One of these with only serial numbers says nothing of the picture."""


class Album(NamedTuple):
    """Pictures of one size. ``skipped`` names each file that could not be used, and says why."""

    files: list[str]
    captions: list[str]
    pixels: Pixels
    skipped: list[str]

    def digest(self) -> str:
        """Names the captions and pixels, wherever they came from."""
        return _digest([self.captions, self.pixels.shape, zlib.crc32(self.pixels.data)])


def cache_path(name: str) -> Path:
    """A file in the cache of pictures, whose folder then exists."""
    return make_folder(in_cache("pictures")) / name


def read_album(source: str | Path, size: int = 64, quiet: bool = False) -> Album:
    """The pictures of a folder or archive, ``size`` pixels a side. They are decoded again only after a change.

    Files that are skipped are named on standard error, unless ``quiet``, or they are the default album's.
    """
    path = Path(source).expanduser().resolve()
    if not path.exists():
        raise InputError(f"{path}: no such folder or archive of pictures")
    files = [file for file in _files(path) if file.exists()] if path.is_dir() else [path]
    album = _album(path, size, _digest([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]))
    if not quiet and path != data.path_of("mulberry"):
        _name_once(tuple(album.skipped))
    return album


def caption_of(file: PurePosixPath) -> str:
    """The words of a file's name without serial numbers, or else its folder's: "pot/IMG_12.jpg" gives "pot"."""
    for name in (file.stem, file.parent.name):
        spaced = fold(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name)).replace("_", " ")
        spaced = re.sub(r"\b([^\W\d]{3,})(\d+)\b", r"\1 \2", spaced)
        noun, _, ending = spaced.rpartition(" , ")
        words = re.findall(r"[^\W_]+(?:['-][^\W\d_]+)*", f"to {noun}" if ending == "to" else spaced)
        kept = [word for word in words if not _SERIAL.fullmatch(word) or word == words[0] in ("2d", "3d")]
        if kept and not (len(kept) == 1 < len(words) and kept[0] in _CAMERAS):
            return " ".join(kept)
    return ""


@lru_cache(maxsize=2)
def _album(path: Path, size: int, stamp: str) -> Album:
    cached = cache_path(f"album-{_digest([str(path), size, _CACHED.version])}.safetensors")
    stored = {}
    with suppress(InputError):  # A cache that is missing or damaged is made again.
        stored = _CACHED.load(cached)
    if stored.pop("stamp", None) == stamp:
        album = Album(**stored)
    else:
        with _unpacked(path) as folder:
            album = _read(folder, path, size)
        _CACHED.save(cached, {**album._asdict(), "stamp": stamp})
    return album


@lru_cache(maxsize=16)
def _name_once(skipped: tuple[str, ...]) -> None:
    for line in skipped[:NAMED_SKIPS]:
        print(f"skipped {line}", file=sys.stderr)
    if more := skipped[NAMED_SKIPS:]:
        print(f"skipped {len(more):,} more, which `cogagent pictures check` lists", file=sys.stderr)


def _read(folder: Path, source: Path, size: int) -> Album:
    files = list(_files(folder))
    pictures = [file for file in files if file.suffix.lower() in SUFFIXES]
    if len(pictures) * size * size * 3 > MAX_ALBUM_BYTES:
        limit = MAX_ALBUM_BYTES // (size * size * 3)
        raise InputError(f"{source}: {len(pictures):,} pictures, and the limit at {size} pixels is {limit:,}")
    listed = _listed(files)
    notes = {file.with_suffix(""): file for file in files if file.suffix.lower() == ".txt"}
    album = Album([], [], np.empty((len(pictures), size, size, 3), np.uint8), [])
    for file in pictures:
        name = PurePosixPath(file.relative_to(folder).as_posix())
        try:
            note = notes.get(file.with_suffix(""))
            written = listed.pop(fold(str(file)), None)
            if note and not written:
                written = read_text(note, MAX_CAPTION_BYTES)
            if not (caption := caption_of(name) if written is None else " ".join(fold(written).split())):
                raise InputError("it has no caption")
            album.pixels[len(album.files)] = _pixels(file, size)
        except InputError as error:
            album.skipped.append(f"{source / name}: {error}")
        else:
            album.files.append(str(name))
            album.captions.append(caption)
    album.skipped.extend(f"{name}: it has a caption, but there is no such picture" for name in listed)
    if not album.files:
        why = f"; the first is {album.skipped[0]}" if album.skipped else f" ({', '.join(SUFFIXES)})"
        raise InputError(f"{source}: it has no pictures that can be used{why}")
    return album._replace(pixels=album.pixels[: len(album.files)])


def _pixels(file: Path, size: int) -> Pixels:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"larger than the limit of {MAX_BYTES / 1e6:g} MB")
        return decode(file.read_bytes(), size, svg=file.suffix.lower() == ".svg")
    except OSError as error:
        raise InputError(str(error.strerror)) from error


def _listed(files: list[Path]) -> dict[str, str]:
    """The first caption that a table gives to each path."""
    listed: dict[str, str] = {}
    for table in files:
        if columns := TABLES.get(table.name.lower()):
            for row in read_table(table, columns):
                name, caption = (row.cells[column] for column in columns)
                if not name:
                    raise row.error(f"{columns[0]} is empty")
                listed.setdefault(fold(str(table.parent / name.replace("\\", "/"))), caption)
    return listed


def _files(folder: Path) -> Iterator[Path]:
    """Every file that is not hidden, in order, with any broken link."""
    for file in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if not hidden and (file.is_file() or not file.exists()):
            yield file


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield path
        return
    with tempfile.TemporaryDirectory() as scratch:
        list(each_file(path, lambda archive, member: archive.extract(member, scratch, set_attrs=False, filter="data")))
        yield Path(scratch)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]
