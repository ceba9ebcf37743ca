"""The one action type of all worlds."""

from collections.abc import Callable
from typing import NamedTuple


class Skill(NamedTuple):
    """A verb with arguments: plain hashable data, such as ``Skill("dig", ("gravel", "shovel"))``."""

    verb: str
    args: tuple[str | int | float, ...] = ()

    def __str__(self) -> str:
        return f"{self.verb}({', '.join(map(str, self.args))})" if self.args else self.verb


class Verb(NamedTuple):
    """How a world carries out a verb. Both functions take the actor, then the skill's arguments.

    The precondition says what is possible, not what is wise. The procedure returns whether it succeeded.
    """

    precondition: Callable[..., bool]
    procedure: Callable[..., bool]
