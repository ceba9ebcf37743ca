"""The ``memory`` section of a config: what the agent knows when a cell starts."""

from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import Field

from cogagent.data import DataPath
from cogagent.errors import InputError, placed
from cogagent.experiments.settings import Settings
from cogagent.files.paths import InputPath, OutputPath
from cogagent.memory import AssociativeMemory
from cogagent.memory.reading import learn_text
from cogagent.memory.relation import MAX_SETTING

Positive = Annotated[float, Field(gt=0, le=MAX_SETTING)]


class RuleSettings(Settings):
    """``AssociativeMemory``'s settings. One that is not given keeps its loaded value, or else its default."""

    mas: Positive | None = None
    al: Positive | None = None
    rule: Literal["counts", "error"] | None = None
    pairs: bool | None = None
    rate: Positive | None = None

    def given(self, *names: str) -> dict[str, Any]:
        """The settings that are given: of these names, or of all."""
        return self.model_dump(include=set(names or RuleSettings.model_fields), exclude_none=True)


class Reading(Settings):
    """Text to learn from, as ``cogagent memory learn`` does."""

    source: DataPath
    relation: str = "default"
    items: tuple[str, ...] | None = None
    titles: bool = False


class MemorySettings(RuleSettings):
    """The settings at the top are for all relations, except that a loaded relation keeps its ``rule`` and ``pairs``."""

    relations: dict[str, RuleSettings] = {}  # noqa: RUF012
    load: InputPath | None = None
    read: Reading | None = None
    keep: OutputPath | None = None

    def build(self) -> AssociativeMemory:
        """The memory that a cell starts with. Once the ``keep`` file exists, it stands for ``load`` and ``read``."""
        kept = self.keep if self.keep and self.keep.exists() else None
        source = kept or self.load
        memory = AssociativeMemory.load(source) if source else AssociativeMemory()
        memory.configure(**self.given())
        if self.read and not kept:
            memory.merge(_read(self.read, self.read.source.stat().st_mtime_ns))
        for name in memory.relations:
            memory.configure(name, **self.given("mas", "al", "rate"))
        for name, rule in self.relations.items():
            with placed("memory", "relations", name):
                memory.configure(name, **rule.given())
        return memory


@lru_cache(maxsize=1)
def _read(reading: Reading, changed: int) -> AssociativeMemory:
    memory = AssociativeMemory()
    with placed("memory", "read"):
        if not learn_text(memory, [reading.source], reading.relation, reading.items, reading.titles):
            lack = "no sentence has one of the items" if reading.items else "there are no sentences"
            raise InputError(f"{reading.source}: nothing to learn, as {lack}")
    return memory
