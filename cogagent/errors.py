"""The errors that users see as one message, without a traceback."""

import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType


class CogagentError(Exception):
    """Something went wrong that the user can act on. The command line exits with status 1."""


class InputError(CogagentError, ValueError):
    """A file, setting or argument is wrong. The command line exits with status 2."""


class SettingError(InputError):
    """A setting is wrong. ``at`` is its path below the part that raises, from which a config finds the line."""

    condition: str | None = None

    def __init__(self, message: str, at: tuple[str | int, ...] = ()) -> None:
        super().__init__(message)
        self.at = at

    def within(self, section: str) -> "SettingError":
        """The same error, as seen from one level up."""
        return SettingError(str(self), (section, *self.at))


class WorldFault(CogagentError):
    """A world has failed. Raised in a step, it costs that episode; raised in a reset, it ends the run."""


class Caveat(UserWarning):
    """A world works, but lacks something. It is one of the world's ``caveats``."""


@contextmanager
def placed(*at: str | int) -> Iterator[None]:
    """Put a mistake inside the block at, or below, this place."""
    try:
        yield
    except InputError as error:
        raise SettingError(str(error), (*at, *getattr(error, "at", ()))) from error


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C be a ``KeyboardInterrupt`` in a compiled kernel too, where numba wraps it in ``SystemError``."""
    try:
        yield
    except SystemError as error:
        cause: BaseException | None = error
        while isinstance(cause, SystemError):
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise cause from None
        raise


def raised_at(error: BaseException) -> str:
    """The place that raised an error: from its traceback, or from the note that a worker process left on it."""
    notes = [note for note in getattr(error, "__notes__", ()) if note.startswith("raised in ")]
    frames = traceback.extract_tb(error.__traceback__)[-1:]
    return str([*notes, *(f"raised in {frame.filename}, line {frame.lineno}" for frame in frames), "not raised"][0])


def describe(error: BaseException) -> str:
    """An unexpected error on one line."""
    return f"{type(error).__name__}: {error} ({raised_at(error)})"


def suggest(name: object, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or else the choices."""
    names = list(known)
    by_lower = {each.lower(): each for each in names}
    if close := get_close_matches(str(name).lower(), by_lower, n=1):
        return f"did you mean '{by_lower[close[0]]}'?"
    if not names:
        return "there are none to choose from"
    return "choose from " + ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")


def require(module: str, extra: str) -> ModuleType:
    """Import a module of an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise _missing(error.name, extra) from error


def expect(extra: str, *modules: str) -> None:
    """Say how to install an optional dependency now, though its modules are slow to import or needed only later."""
    for module in modules:
        if find_spec(module) is None:
            raise _missing(module, extra)


def _missing(module: str | None, extra: str) -> CogagentError:
    """The command works from any folder, since it names this Python, and the clone if cogagent runs from one."""
    root = Path(__file__).parents[1]
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    target = f'--editable "{root}[{extra}]"' if (root / "MANIFEST.in").is_file() else f'"cogagent[{extra}]"'
    return CogagentError(f"{module} is not installed: run `{python} -m pip install {target}`")
