"""What a model knows before it starts: its facts, and how alike their values are."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from cogagent.errors import InputError, placed, suggest
from cogagent.memory.chunk import Chunk, Value, is_number
from cogagent.memory.declarative import DeclarativeMemory
from cogagent.memory.declarative_index import Similarity
from cogagent.memory.expression import evaluate, parse, symbol, variables
from cogagent.memory.slot_table import Table


class Facts(Table):
    """A group of chunks with one history: a fixed ``base`` level, or ``references`` spread since ``created``."""

    base: float | None = None
    references: int = Field(default=1, ge=1, le=100_000)
    created: float = Field(default=0.0, le=0)

    def teach(self, memory: DeclarativeMemory) -> None:
        times = [self.created * (1 - place / self.references) for place in range(self.references)]
        for record in self.records:
            chunk = Chunk(record)
            for time in times:
                memory.add(chunk, time, base=self.base)


class WrittenSimilarities(BaseModel):
    """Similarities of ``pairs`` as [a, b, similarity], and of other ``numbers`` by a formula in $x and $y."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    pairs: list[tuple[Any, Any, float | str]] = []
    numbers: str | None = None

    def function(self, constants: Mapping[str, Value], most: float) -> Similarity:
        """$x is the value that was asked for, and $y the one that the chunk has."""
        table = {}
        for place, (left, right, written) in enumerate(self.pairs):
            with placed("similarities", "pairs", place):
                value = evaluate(_formula(written, constants), constants)
                if not is_number(value) or value > most:
                    raise InputError(f"a similarity is a number of at most ms = {most}, not {value}")
                table[symbol(left), symbol(right)] = table[symbol(right), symbol(left)] = value
        with placed("similarities", "numbers"):
            formula = _formula(self.numbers, {**constants, "x": 0, "y": 0})
            if isinstance(formula, str):
                raise InputError("expected a formula in $x and $y, such as -0.1 * abs($x - $y)")

        def similarity(x: Value, y: Value) -> Any:
            if (x, y) in table or not (is_number(x) and is_number(y)):
                return table.get((x, y))
            return evaluate(formula, {**constants, "x": x, "y": y})

        return similarity


def _formula(written: object, known: Mapping[str, Value]) -> Any:
    term = parse(written)
    if unknown := [name for name in variables(term) if name not in known]:
        raise InputError(f"${unknown[0]} is unknown; {suggest(unknown[0], known)}")
    return term
