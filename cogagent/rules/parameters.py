"""A model's parameters."""

from typing import Annotated

from pydantic import Field

from cogagent.memory.declarative_settings import DeclarativeParameters, Off, Switch


class Parameters(DeclarativeParameters):
    """Those of declarative memory, then those of rules, seeing and acting. Times are in seconds."""

    ga: float = Field(default=0.0, ge=0, description="source activation W of the goal buffer")
    imaginal_activation: float = Field(default=1.0, ge=0, description="W of the imaginal buffer")
    retrieval_activation: float = Field(default=0.0, ge=0, description="W of the retrieval buffer")
    visual_activation: float = Field(default=0.0, ge=0, description="W of the visual buffer")
    percept_activation: float = Field(default=0.0, ge=0, description="W of the world's cues, which need no look")
    dat: float = Field(default=0.05, ge=0, description="time from a rule's selection to its firing")
    egs: Annotated[float | None, Off] = Field(
        default=None, ge=0, description="scale of the logistic noise on utilities"
    )
    er: Annotated[bool, Switch] = Field(default=False, description="break ties between rules at random, not by order")
    ul: Annotated[bool, Switch] = Field(default=False, description="utility learning")
    alpha: float = Field(default=0.2, ge=0, le=1, description="rate of utility learning")
    time_cost: float = Field(default=1.0, ge=0, description="reward lost for each second since a rule was selected")
    iu: float = Field(default=0.0, description="starting utility of written rules")
    epl: Annotated[bool, Switch] = Field(default=False, description="production compilation")
    nu: float = Field(default=0.0, description="starting utility of compiled rules")
    tt: float = Field(default=2.0, ge=0, description="longest gap between two rules that compile")
    imaginal_delay: float = Field(default=0.2, ge=0, description="time that `imagine` takes")
    visual_attention_latency: float = Field(default=0.085, ge=0, description="time that `look` takes")
    press_time: float = Field(default=0.21, ge=0, description="time from `press` until the key goes down")
    speech_time: float = Field(default=0.2, ge=0, description="time that `say` and `subvocalize` take")
    max_firings: int = Field(
        default=1_000_000, ge=1, description="firings on one screen after which a model counts as looping"
    )

    def declarative(self) -> dict[str, object]:
        """The share that belongs to ``DeclarativeMemory``."""
        return {name: getattr(self, name) for name in DeclarativeParameters.model_fields}

    def source_weights(self) -> dict[str, float]:
        """W for each buffer that has any."""
        weights = {
            "goal": self.ga,
            "imaginal": self.imaginal_activation,
            "retrieval": self.retrieval_activation,
            "visual": self.visual_activation,
            "percept": self.percept_activation,
        }
        return {buffer: weight for buffer, weight in weights.items() if weight}


def milliseconds(seconds: float) -> int:
    """The clock counts whole milliseconds, as Lisp ACT-R's does."""
    return round(seconds * 1000)
