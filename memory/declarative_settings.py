"""The parameters of declarative memory."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from cogagent.errors import InputError, SettingError
from cogagent.files.paths import Paths
from cogagent.files.validation import validate


def _lisp(value: object) -> object:
    return None if value in ("nil", "off", "no") or value is False else value


def _switch(value: object) -> object:
    words = {"t": True, "yes": True, "on": True, "nil": False, "no": False, "off": False, None: False}
    return words.get(value, value) if value is None or isinstance(value, str) else value


Off = BeforeValidator(_lisp)
"""Reads Lisp's ``nil``, and ``off``, as None."""
Switch = BeforeValidator(_switch)
"""Reads Lisp's ``t`` and ``nil``, and ``yes``, ``no``, ``on`` and ``off``, as booleans."""


class DeclarativeParameters(BaseModel):
    """Lisp ACT-R's names and defaults. None turns a mechanism off. Hyphens and underscores are the same."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        populate_by_name=True,
        alias_generator=lambda name: name.replace("_", "-"),
    )

    bll: Annotated[float | None, Off] = Field(default=None, gt=0, description="decay d of base-level learning")
    ol: Annotated[bool | Annotated[int, Field(ge=1)], Switch] = Field(
        default=True, description="base levels are optimized (true), exact (false) or exact for the newest k references"
    )
    blc: float = Field(default=0.0, description="constant added to base levels")
    ans: Annotated[float | None, Off] = Field(default=None, ge=0, description="scale of each request's logistic noise")
    pas: Annotated[float | None, Off] = Field(default=None, ge=0, description="scale of each chunk's permanent noise")
    rt: float = Field(default=0.0, description="retrieval threshold")
    lf: float = Field(default=1.0, ge=0, description="latency factor F in F * exp(-f * A)")
    le: float = Field(default=1.0, ge=0, description="latency exponent f")
    mp: Annotated[float | None, Off] = Field(default=None, ge=0, description="mismatch penalty of partial matching")
    ms: float = Field(default=0.0, description="similarity of equal values")
    md: float = Field(default=-1.0, description="default similarity of unequal values")
    mas: Annotated[float | None, Off] = Field(default=None, description="S in the fan rule S_ji = S - ln(fan)")
    nsji: Annotated[bool, Switch] = Field(default=False, description="whether the fan rule may give negative strengths")
    tmp: Annotated[float | None, Off] = Field(
        default=None, gt=0, description="blending temperature; else ans * sqrt(2)"
    )
    declarative_num_finsts: int = Field(
        default=4, ge=0, description="how many chunks can be marked as recently retrieved"
    )
    declarative_finst_span: float = Field(default=3.0, gt=0, description="seconds that such a mark lasts")

    @model_validator(mode="before")
    @classmethod
    def _one_spelling(cls, written: object) -> object:
        """An override of ``press_time`` replaces a file's ``press-time``."""
        if not isinstance(written, dict):
            return written
        latest = {str(key).replace("_", "-"): key for key in written}
        return {key: written[key] for key in latest.values()}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.bll is not None and self.bll >= 1 and self.ol is not False:
            raise SettingError("optimized learning needs a decay below 1: lower bll, or set ol to false", ("bll",))
        if self.md > self.ms:
            raise SettingError("md, the similarity of unequal values, cannot be above ms", ("md",))
        return self


def validated(parameters: Mapping[str, Any]) -> DeclarativeParameters:
    """Parameters from Python, with a mistake among them put in plain words."""
    try:
        return validate(DeclarativeParameters, dict(parameters), (), Paths())
    except SettingError as error:
        raise InputError(f"{error.at[0] if error.at else 'parameters'}: {error}") from None
