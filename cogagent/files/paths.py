"""Types for the settings that name a file."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ValidationInfo

from cogagent.errors import InputError


@dataclass
class Paths:
    """The context in which a config's settings are validated.

    A relative path starts at the config's ``folder``, unless it was ``typed`` as an override.
    """

    folder: Path = Path()
    typed: Collection[str] = ()
    resolved: dict[str, str] = field(default_factory=dict)
    """The absolute path for each one that was written."""
    inputs: dict[str, Path] = field(default_factory=dict)
    """The files and folders that the run reads, by their spelling in the resolved config."""


def _absolute(written: Any, info: ValidationInfo) -> Path:
    if not isinstance(written, str | int | Path) or isinstance(written, bool) or written == "":
        raise InputError("expected the path of a file")
    paths = info.context or Paths()
    folder = Path() if str(written) in paths.typed else paths.folder
    try:
        path = (folder / Path(str(written)).expanduser()).resolve()
        path.exists()  # A name that is too long shows only when it is looked up.
    except (OSError, RuntimeError) as error:
        raise InputError(f"{written!s:.200} cannot be a path: {getattr(error, 'strerror', error)}") from error
    paths.resolved[str(written)] = str(path)
    return path


def _existing(written: Any, info: ValidationInfo) -> Path:
    path = _absolute(written, info)
    if not path.exists():
        raise InputError(f"there is no file {path}")
    if info.context:
        info.context.inputs[str(path)] = path
    return path


InputPath = Annotated[Path, BeforeValidator(_existing)]
"""A file or folder that a run reads. It travels to a cluster's workers, and must not change before a resume."""

OutputPath = Annotated[Path, BeforeValidator(_absolute)]
"""A file that a run may create or change."""
