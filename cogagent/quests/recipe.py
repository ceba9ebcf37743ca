"""What a generator draws, before it has a place in any world."""

from dataclasses import dataclass
from typing import NamedTuple


class Step(NamedTuple):
    """An action of the theme, done to one ingredient."""

    action: str
    ingredient: str


@dataclass(frozen=True)
class Recipe:
    """Ingredients under any names. With ``steps`` left at None, the action graph supplies them."""

    ingredients: tuple[str, ...]
    title: str = ""
    steps: tuple[Step, ...] | None = None
    instructions: str = ""
    """The prose that the steps were read from. It is shown on the quest's page, and not in the game."""
