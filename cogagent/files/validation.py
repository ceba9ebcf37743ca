"""Validates what a file holds against a model, and says in plain words which setting is wrong."""

import inspect
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from cogagent.errors import InputError, SettingError, suggest
from cogagent.files.paths import Paths
from cogagent.files.yaml_file import Place

M = TypeVar("M", bound=BaseModel)
Share = Annotated[float, Field(ge=0, le=1)]


class Settings(BaseModel):
    """A section of a config."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        arbitrary_types_allowed=True,
        defer_build=True,
    )


def validate(model: type[M], data: Any, at: Place, paths: Paths) -> M:
    """The model of some data that stands at ``at`` in a config. Raises the most telling of its mistakes."""
    try:
        return model.model_validate(data, context=paths)
    except ValidationError as error:
        mistakes = [_mistake(model, data, details) for details in error.errors()]
    rank, place, _ = max(mistakes, key=lambda mistake: (len(mistake[1]), mistake[0]))
    messages = dict.fromkeys(message for *key, message in mistakes if key == [rank, place])
    raise SettingError(", or ".join(messages), (*at, *place))


def one_or_more(written: Any) -> list[Any]:
    """Lets one value stand for a list of one."""
    return list(written) if isinstance(written, list | tuple) else [written]


def is_plain(value: Any) -> bool:
    """Whether a value is a scalar, or a list of such."""
    if isinstance(value, list | tuple):
        return all(map(is_plain, value))
    return value is None or isinstance(value, str | int | float)


def _mistake(model: type[BaseModel], data: Any, details: ErrorDetails) -> tuple[int, Place, str]:
    """A rank, a place and a message. A misspelt key outranks the missing one that it causes."""
    place = tuple(_keys_in(data, details["loc"]))
    cause = details.get("ctx", {}).get("error")
    if details["type"] in ("extra_forbidden", "invalid_key"):
        *above, key = details["loc"]
        return 3, place, f"there is no such setting; {suggest(key, _names_at(model, tuple(above)))}"
    if isinstance(cause, InputError):
        return 2, (*place, *getattr(cause, "at", ())), str(cause)
    if details["type"] == "missing":
        return 1, place, f"'{details['loc'][-1]}' must be set"
    if details["type"] in ("model_type", "dict_type"):
        return 0, place, "expected keys with values"
    message = str(cause or details["msg"]).replace("Input should be", "expected")
    return 0, place, message + (f" (not {details['input']!r:.60})" if is_plain(details["input"]) else "")


def _keys_in(data: Any, location: Place) -> Iterator[Any]:
    """The steps of pydantic's location that are in the data; the others name the members of unions."""
    for step in location:
        in_list = isinstance(data, list) and isinstance(step, int) and step < len(data)
        if in_list or (isinstance(data, dict) and step in data):
            data = data[step]
            yield step


def _names_at(model: type[BaseModel], location: Place) -> list[str]:
    def fields(annotation: Any) -> list[tuple[str, Any]]:
        if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
            return [(field.alias or name, field.annotation) for name, field in annotation.model_fields.items()]
        return [field for inner in get_args(annotation) for field in fields(inner)]

    found = fields(model)
    for step in location:
        found = [inner for name, annotation in found if name == step for inner in fields(annotation)] or found
    return [name for name, _ in found]
