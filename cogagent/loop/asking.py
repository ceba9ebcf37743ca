"""A policy's privileged calls, to one world or to a whole batch."""

from collections.abc import Sequence
from typing import Any

from cogagent.errors import CogagentError
from cogagent.loop.isolated import IsolatedWorld, call_all, unless_error
from cogagent.loop.policy import Context
from cogagent.loop.worker import WorldLost
from cogagent.worlds import World


class Asker:
    """A context's ``ask``."""

    def __init__(self, world: World) -> None:
        self.world = world

    def __call__(self, name: str, *args: Any) -> Any:
        world = self.world
        _permit(world, name)
        return world.call(name, *args) if isinstance(world, IsolatedWorld) else getattr(world, name)(*args)


def ask_all(contexts: Sequence[Context], *questions: tuple[Any, ...]) -> list[tuple[Any, ...] | None]:
    """Each world's answers to questions such as ``("valid", "fast")``. Worker processes answer in one round trip.

    A world that hangs or crashes gives None, and its next step ends its episode with the fault.
    """
    asked = (each.ask.world for each in contexts if isinstance(each.ask, Asker))
    worlds = [world for world in asked if isinstance(world, IsolatedWorld)]
    if len(worlds) < len(contexts):
        return [tuple([context.ask(*question) for question in questions]) for context in contexts]
    requests = [(world, _permit(world, question[0]), question[1:]) for world in worlds for question in questions]
    answers = iter(call_all(requests))
    rows = [[next(answers) for _ in questions] for _ in worlds]
    return [None if any(isinstance(each, WorldLost) for each in row) else tuple(map(unless_error, row)) for row in rows]


def _permit(world: World, name: str) -> str:
    if name not in world.granted:
        raise CogagentError(f"the policy asked the world for '{name}' without naming it among its privileges")
    return name
