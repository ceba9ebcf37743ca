"""A cognitive agent: one loop and one priming memory. Names load on first use, so that importing is instant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cogagent.experiments.minecraft_agent import MinecraftAgent
    from cogagent.experiments.result import Result
    from cogagent.experiments.runner import run
    from cogagent.registry import register

__version__ = "0.1.0"
__all__ = ["MinecraftAgent", "Result", "register", "run"]
_MODULES = {
    "MinecraftAgent": "experiments.minecraft_agent",
    "Result": "experiments.result",
    "register": "registry",
    "run": "experiments.runner",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
