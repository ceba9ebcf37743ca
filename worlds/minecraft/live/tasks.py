"""What the player can be asked to do, and what comes of it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from cogagent.skills.body import Vector
from cogagent.worlds.minecraft.live.faults import plain_errors

WORLD_BORDER = 30_000_000
_ORDERS = (
    r"go[ _]?to (?P<go_to>\S+ \S+( \S+)?)",
    r"follow (?P<follow>\w+)( for (?P<seconds>[\d.]+) ?(s|seconds?))?",
    r"gather ((?P<count>\d+) )?(?P<gather>[a-z:_ ]+)",
)
_FORMS = "'go to X Y Z', 'go to X Z', 'follow PLAYER for 60 s' or 'gather 8 dirt'"


def _coordinate(value: Any) -> int | str:
    """A block's coordinate, or as in the game's commands, ``~5`` for five on from here. YAML reads ``~`` as null."""
    text = "~" if value is None else str(value).strip()
    try:
        number = math.floor(float(text.removeprefix("~") or 0)) if text else None
    except (ValueError, OverflowError):
        number = None
    if number is None or abs(number) > WORLD_BORDER:
        raise ValueError(f"'{value}' is not a coordinate within the world border, such as 120 or ~5")
    return f"~{number}" if text.startswith("~") else number


def _block_name(name: Any) -> Any:
    """The game's name for a block, from the ways that people write it: ``Oak Log``, ``minecraft:oak_log``."""
    return "_".join(name.lower().removeprefix("minecraft:").split()) if isinstance(name, str) else name


def means(word: str, block: str) -> bool:
    """Whether a word is a block's name or its plural. "wood" and "log" stand for the trunk of any tree."""
    if word in ("wood", "log", "logs"):
        return block.endswith("_log") and not block.startswith("stripped_")
    return word in (block, f"{block}s")


BlockName = Annotated[str, Field(min_length=1), BeforeValidator(_block_name)]
Coordinate = Annotated[int | str, BeforeValidator(_coordinate)]


class Task(BaseModel):
    """One of ``go_to``, ``follow`` and ``gather``. It may also be given as words, such as "gather 8 dirt"."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    go_to: Annotated[tuple[Coordinate, ...], Field(min_length=2, max_length=3)] | None = None
    """x, y and z, or x and z."""
    follow: Annotated[str, Field(pattern=r"^\w{1,16}$", coerce_numbers_to_str=True)] | None = None
    gather: BlockName | None = None
    count: Annotated[int, Field(ge=1, le=36 * 64)] = 1
    within: Annotated[float, Field(ge=0, le=1000)] | None = None
    """How near is near enough: 0 blocks for ``go_to`` and 3 for ``follow``, unless given."""
    seconds: Annotated[float, Field(gt=0, le=7 * 86400)] | None = None
    """How long to follow (60), or the time limit of another task (900)."""

    @model_validator(mode="before")
    @classmethod
    def _from_words(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        words = " ".join(re.sub(r"[,()\[\]]", " ", given).rstrip(".! \n").split())
        for pattern in _ORDERS:
            if match := re.fullmatch(pattern, words, re.IGNORECASE):
                fields = {key: value for key, value in match.groupdict().items() if value}
                return fields | {"go_to": fields["go_to"].split()} if "go_to" in fields else fields
        raise ValueError(f"'{given}' is not a task; write {_FORMS}")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(kind is not None for kind in (self.go_to, self.follow, self.gather)) != 1:
            raise ValueError("a task has exactly one of go_to, follow and gather")
        if self.count != 1 and not self.gather:
            raise ValueError("count goes with gather")
        if self.within is not None and self.gather:
            raise ValueError("within goes with go_to or follow")
        return self

    @classmethod
    def of(cls, task: "Task | str | dict[str, Any]") -> "Task":
        """A task from words or settings, or an ``InputError`` that says what is wrong with them."""
        with plain_errors():
            return cls.model_validate(task)

    def place(self, here: Vector) -> tuple[int, int | None, int]:
        """Where ``go_to`` means for a player who stands ``here``."""
        assert self.go_to is not None
        origins = here if len(self.go_to) == 3 else here[::2]
        x, *y, z = (
            origin + int(axis[1:]) if isinstance(axis, str) else axis
            for axis, origin in zip(self.go_to, origins, strict=True)
        )
        return x, y[0] if y else None, z

    def __str__(self) -> str:
        if self.go_to:
            return "go to " + " ".join(map(str, self.go_to))
        return f"follow {self.follow}" if self.follow else f"gather {self.count} {self.gather}"


@dataclass(frozen=True)
class TaskResult:
    """How a task ended. ``reason`` is a fixed word for a program, and ``message`` a sentence to read."""

    task: str
    done: bool
    reason: str | None
    message: str
    position: Vector | None
    seconds: float

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        """A result from its JSON form."""
        position = stored["position"] and tuple(stored["position"])
        return cls(stored["task"], stored["done"], stored["reason"], stored["message"], position, stored["seconds"])

    def __bool__(self) -> bool:
        return self.done

    def __str__(self) -> str:
        return f"{self.task}: {self.reason or 'done'}: {self.message}"


class TaskFailed(Exception):
    """Ends the task in progress."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
