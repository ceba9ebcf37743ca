"""The data sets that configs use: where they are, and how they are downloaded."""

import hashlib
import io
import os
import tarfile
import tempfile
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

from pydantic import ValidationInfo, WrapValidator

from cogagent.cache import in_cache
from cogagent.errors import CogagentError, InputError, suggest
from cogagent.files.atomic import discard_partials, lock_of, make_folder, write_atomically, writing
from cogagent.files.paths import InputPath
from cogagent.registry import catalog

ARCHIVES = "https://codeload.github.com"
FILES = "https://raw.githubusercontent.com"


def data_sets() -> Mapping[str, Mapping[str, Any]]:
    """Each data set's entry in the catalog."""
    return catalog()["data"]


def folder() -> Path:
    """The folder of all data sets: the one that COGAGENT_DATA names, or else one in the user's cache."""
    return Path(os.environ.get("COGAGENT_DATA") or in_cache("data"))


def path_of(name: str) -> Path:
    """Where a data set belongs."""
    if name not in data_sets():
        raise InputError(f"there is no data set '{name}'; {suggest(name, data_sets())}")
    return Path(folder(), data_sets()[name]["path"]).resolve()


def is_here(name: str) -> bool:
    """Whether the whole of a data set is in its place."""
    path = path_of(name)
    return all((path / file).exists() for file in data_sets()[name].get("files", [""]))


def find(name: str) -> Path:
    """Where a data set is."""
    if not is_here(name):
        raise InputError(f"the data set is not at {path_of(name)}; download it with `cogagent data {name}`")
    return path_of(name)


def download(name: str, host: str | None = None) -> Path:
    """Fetch a data set's files from the pinned commit of its repository, and check them."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    path, entry = path_of(name), data_sets()[name]
    if "files" in entry:
        _download_files(name, path, f"{host or FILES}/{entry['repository']}/{entry['commit']}/{entry['folder']}")
    else:
        _download_archive(name, path, f"{host or ARCHIVES}/{entry['repository']}/tar.gz/{entry['commit']}")
    return path


def _download_files(name: str, path: Path, url: str) -> None:
    """Each file has its own checksum. One that is there and whole is not fetched again."""
    import pooch

    for file, digest in data_sets()[name]["files"].items():
        try:
            if not ((path / file).exists() and pooch.hashes.hash_matches(path / file, digest)):
                with tempfile.TemporaryDirectory() as scratch:
                    _store(path / file, Path(pooch.retrieve(f"{url}/{file}", digest, path=scratch)).read_bytes())
        except OSError as error:
            raise CogagentError(f"cannot download {file} from {url}: {error}") from error
        except ValueError as error:
            raise CogagentError(f"{url}/{file} does not match its checksum, and was not stored") from error


def _download_archive(name: str, path: Path, url: str) -> None:
    """The files that the data set takes from its repository are stored as one archive, or as ``convert`` makes them."""
    import pooch

    entry = data_sets()[name]
    with tempfile.TemporaryDirectory() as scratch:
        try:
            # GitHub does not promise the same archive bytes twice, so the checksum is of the files in it.
            files = _members(pooch.retrieve(url, known_hash=None, path=scratch), entry)
        except (OSError, EOFError, tarfile.TarError) as error:
            raise CogagentError(f"cannot download {name} from {url}: {error}") from error
    if "sha256" in entry and checksum(files) != entry["sha256"]:
        raise CogagentError(f"the files of {name} at {url} do not match their checksum; nothing was stored")
    content = resolve_name(entry["convert"])(files) if "convert" in entry else _packed(files)
    _store(path, content)


def _store(path: Path, content: bytes) -> None:
    make_folder(path.parent)
    with writing(path), lock_of(folder() / "download"):
        discard_partials(path)
        write_atomically(path, content)


def _packed(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz") as archive:
        for member, content in sorted(files.items()):
            header = tarfile.TarInfo(member)
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return packed.getvalue()


def checksum(files: Mapping[str, bytes]) -> str:
    """SHA-256 over each file's name and its own SHA-256, in order of name."""
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(name.encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()


def _members(path: str, entry: Mapping[str, Any]) -> dict[str, bytes]:
    files = {}
    with tarfile.open(path, "r|gz") as archive:
        for member in archive:
            inner = member.name.partition("/")[2]
            name = inner.removeprefix(f"{entry['folder']}/")
            wanted = name != inner and any(fnmatchcase(name, pattern) for pattern in entry["members"])
            if wanted and member.isfile() and (content := archive.extractfile(member)):
                files[name] = content.read()
    return files


def _named_or_path(written: Any, as_path: Any, info: ValidationInfo) -> Any:
    if not isinstance(written, str) or written not in data_sets():
        return as_path(written)
    if info.context:
        info.context.inputs[written] = find(written)
    return find(written)


DataPath = Annotated[InputPath, WrapValidator(_named_or_path)]
"""A setting that is a data set's name, or else an ``InputPath``."""
