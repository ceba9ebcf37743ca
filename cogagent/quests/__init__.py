"""Makes TextWorld games from recipes."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cogagent.quests.making import Quest, cached_quests, make_design, make_quests

__all__ = ["Quest", "cached_quests", "make_design", "make_quests"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    from cogagent.quests import making

    return getattr(making, name)
