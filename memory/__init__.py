"""Working, associative and declarative memory. Each loads when it is first named, since numba is slow to import."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cogagent.memory.associative import AssociativeMemory
    from cogagent.memory.batch import Batch
    from cogagent.memory.declarative import DeclarativeMemory
    from cogagent.memory.working import WorkingMemory

__all__ = ["AssociativeMemory", "Batch", "DeclarativeMemory", "WorkingMemory"]
_MODULES = dict(zip(__all__, ("associative", "batch", "declarative", "working"), strict=True))


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
