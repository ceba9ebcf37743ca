"""The settings of worlds, policies and studies, taken from their constructors."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, get_type_hints

from pydantic import BaseModel, Field, create_model
from pydantic_core import to_jsonable_python

from cogagent.errors import SettingError
from cogagent.files.validation import Settings as Settings
from cogagent.files.validation import is_plain
from cogagent.files.validation import validate as validate

PROVIDED = ("memory", "rng", "phase", "journal", "folder")
"""Constructor parameters that the run fills in."""


@dataclass(frozen=True)
class Part:
    """A world, policy or study that is ready to be built."""

    section: str
    kind: str
    factory: Any
    settings: dict[str, Any]

    def build(self, **provided: Any) -> Any:
        """Construct it, with those of the ``provided`` values that it asks for."""
        wanted = {name: value for name, value in provided.items() if name in _parameters(self.factory)}
        try:
            return self.factory(**self.settings, **wanted)
        except SettingError as error:
            raise error.within(self.section) from error


@cache
def _parameters(factory: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    parameters = inspect.signature(factory).parameters
    return {name: each for name, each in parameters.items() if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)}


@cache
def model_of(factory: Any) -> type[Settings]:
    """The settings of a class: its constructor's parameters."""
    hints = get_type_hints(factory.__init__ if inspect.isclass(factory) else factory, include_extras=True)
    fields: dict[str, Any] = {
        f"{name}_": (hints.get(name, Any), Field(... if each.default is each.empty else each.default, alias=name))
        for name, each in _parameters(factory).items()
        if name not in PROVIDED
    }
    return create_model(factory.__name__, __base__=Settings, __doc__=factory.__doc__, **fields)


def defaults(settings: BaseModel) -> dict[str, Any]:
    """The settings that were left out and have plain defaults, as plain data."""
    return {
        field.alias or name: to_jsonable_python(getattr(settings, name))
        for name, field in type(settings).model_fields.items()
        if name not in settings.model_fields_set and is_plain(getattr(settings, name))
    }
