"""ACT-R's declarative memory: chunks that compete for retrieval by activation."""

import json
import secrets
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from math import exp, inf, isfinite, isnan, nan, sqrt
from pathlib import Path
from typing import Any, Self

import numpy as np

from cogagent.errors import InputError
from cogagent.files.atomic import write_atomically
from cogagent.files.json_file import read_json
from cogagent.memory import declarative_kernels as kernels
from cogagent.memory.associative import DEFAULT, AssociativeMemory
from cogagent.memory.chunk import Chunk, Recent, Request, Value
from cogagent.memory.declarative_index import ChunkIndex, Matcher, Similarities
from cogagent.memory.declarative_kernels import COUNT, CREATED, FIELDS, FIXED, NEWEST, SEED, Array
from cogagent.memory.declarative_settings import validated
from cogagent.memory.declarative_terms import (
    Blend,
    Retrieval,
    Sources,
    Terms,
    consensus,
    fan_spreading,
    learned_spreading,
)

FORMAT = "cogagent-declarative-1"
Slots = Mapping[str, Value] | Chunk
_Result = tuple[Chunk | None, float, float]
_SETTLED_KEPT = 100_000


class DeclarativeMemory:
    """Activation is base level + spreading + mismatch + noise. The most active chunk wins if it reaches ``rt``.

    >>> memory = DeclarativeMemory(bll=0.5, lf=0.4, rt=-2)
    >>> memory.add({"word": "bank", "digit": 0}, time=0)
    >>> memory.retrieve({"word": "bank"}, time=4).chunk["digit"]
    0

    ``parameters`` are those of ``DeclarativeParameters``. With ``associations``, S_ji is the learned strength from
    source j to the values of chunk i under ``relation``, in place of the fan rule. Each call says what time it is.
    """

    def __init__(
        self,
        *,
        similarities: Similarities | None = None,
        associations: AssociativeMemory | None = None,
        relation: str = DEFAULT,
        seed: int | None = None,
        **parameters: Any,
    ) -> None:
        self.parameters = given = validated(parameters)
        if associations is not None and given.mas is not None:
            raise InputError("spreading takes S_ji from the fan rule (mas) or from associations, not both")
        self.associations, self.relation = associations, relation
        self._index = ChunkIndex(Matcher(given.mp, given.ms, given.md, similarities))
        self._history, self._references = array("d"), array("d")
        keep = 0 if given.bll is None or given.ol is True else given.ol or inf
        decay = nan if given.bll is None else given.bll
        self._settings = np.array([decay, keep, given.blc, given.ans or 0, given.pas or 0, 0], dtype=float)
        self._settings[SEED] = secrets.randbits(53) if seed is None else seed % 2**53
        self._keeps_times = keep > 0
        self._rt, self._lf, self._le = given.rt, given.lf, given.le
        self._marks: dict[Chunk, float] = {}
        self._settled: dict[Request, _Result] | None = None if given.bll or given.ans or given.pas else {}
        """Without noise or decay, a plain request has the same result until the contents change."""
        self.draws = 0
        """The number of the next request. With the seed, it decides that request's noise."""

    def __len__(self) -> int:
        return len(self._index.chunks)

    def __iter__(self) -> Iterator[Chunk]:
        return iter(self._index.chunks)

    def add(self, slots: Slots, time: float = 0.0, *, base: float | None = None) -> None:
        """Store a chunk, or give an equal one another reference. ``base`` fixes its base level for good."""
        chunk = slots if isinstance(slots, Chunk) else Chunk(slots)
        if not isfinite(time):
            raise InputError(f"a reference needs a finite time, not {time}")
        history = self._history
        number = self._index.numbers.get(chunk)
        if self._settled is not None and (number is None or base is not None):
            self._settled = {}
        if number is None:
            if self._index.shared:
                self._index = self._index.copy()
            number = self._index.add(chunk)
            history.extend((time, 0.0, nan, -1.0))
        row = number * FIELDS
        if self._keeps_times:
            self._note_time(row, time)
        if time < history[row + CREATED]:
            history[row + CREATED] = time
        history[row + COUNT] += 1
        if base is not None:
            history[row + FIXED] = base

    def retrieve(
        self,
        slots: Slots | None = None,
        time: float = 0.0,
        *,
        where: Iterable[tuple[str, str, Value]] = (),
        sources: Sources | Collection[Value] = (),
        recent: Recent = None,
    ) -> Retrieval:
        """The most active chunk with these slots, which is then marked as recently retrieved but not reinforced.

        ``where`` adds tests such as ``("size", ">", 2)``. ``sources`` in a list share a weight of 1.
        """
        found = Retrieval(*self.compete(_request(slots, where, recent), time, self._weighted(sources)))
        if found.chunk is not None:
            self.mark(found.chunk, time + found.latency)
        return found

    def activations(
        self,
        slots: Slots | Request | None = None,
        time: float = 0.0,
        *,
        where: Iterable[tuple[str, str, Value]] = (),
        sources: Sources | Collection[Value] = (),
        recent: Recent = None,
    ) -> list[Terms]:
        """Each candidate's terms, oldest first, with the noise that the next request will get. Changes nothing."""
        numbers, mismatch = self._candidates(_request(slots, where, recent), time)
        base, noise = self._base_and_noise(numbers, time)
        spreading = self._spreading(numbers, self._weighted(sources))
        terms = np.array([base, spreading, np.zeros(len(numbers)) if mismatch is None else mismatch, noise])
        chunks = self._index.chunks
        return [Terms(chunks[number], sum(row), *row) for number, row in zip(numbers, terms.T.tolist(), strict=True)]

    def blend(
        self,
        slot: str,
        slots: Slots | Request | None = None,
        time: float = 0.0,
        *,
        where: Iterable[tuple[str, str, Value]] = (),
        sources: Sources | Collection[Value] = (),
        recent: Recent = None,
    ) -> Blend:
        """The candidates' consensus on a slot: the weighted mean of numbers, or else the least dissimilar value."""
        temperature = self.parameters.tmp or sqrt(2) * (self.parameters.ans or 0)
        if not temperature:
            raise InputError("blending needs a temperature: set tmp or ans")
        request = _request(slots, where, recent)
        numbers, context = self._context(request, time, self._weighted(sources))
        base, noise = self._base_and_noise(numbers, time)
        self.draws += 1
        activations = base + noise if context is None else base + noise + context
        chunks = [self._index.chunks[number] for number in numbers]
        values = [chunk.slots.get(slot) for chunk in chunks]
        if None in values:
            activations = activations[[value is not None for value in values]]
            chunks = [chunk for chunk in chunks if slot in chunk.slots]
            values = [chunk[slot] for chunk in chunks]
        if not chunks:
            return Blend(None, -inf, self._latency(-inf), {})
        weights, activation = kernels.softmax(activations, temperature)
        shares = weights.tolist()
        value = consensus(self._index.matcher, slot, values, shares) if activation >= self._rt else None
        return Blend(value, activation, self._latency(activation), dict(zip(chunks, shares, strict=True)))

    def compete(self, request: Request, time: float, sources: Sources) -> _Result:
        """What ``retrieve`` gives, without the mark: for a caller that may yet abandon the retrieval."""
        settled = self._settled
        if sources or request.recent is not None:
            settled = None
            numbers, context = self._context(request, time, sources)
        elif settled and (known := settled.get(request)):
            return known
        else:
            numbers, context = self._index.match(request)
        if settled is not None and context is None and len(numbers) == 1:  # calling the kernel would cost the most
            winner = numbers[0]
            fixed = self._history[winner * FIELDS + FIXED]
            activation = self.parameters.blc if isnan(fixed) else fixed
        else:
            winner, activation = kernels.strongest(
                numbers, context, self._history, self._references, self._settings, float(time), self.draws
            )
        self.draws += 1
        result = self._index.chunks[winner] if activation >= self._rt else None, activation, self._latency(activation)
        if settled is not None and len(settled) < _SETTLED_KEPT:
            settled[request] = result
        return result

    def mark(self, chunk: Chunk, time: float) -> None:
        """Mark a chunk as recently retrieved. With no mark to spare, the oldest one moves."""
        marks = self._marks
        marks.pop(chunk, None)
        marks[chunk] = time
        if len(marks) > self.parameters.declarative_num_finsts:
            del marks[next(iter(marks))]

    def copy(self, seed: int | None = None) -> Self:
        """An independent memory with the same contents, and its own noise if given a seed."""
        twin = object.__new__(type(self))
        twin.parameters, twin.associations, twin.relation = self.parameters, self.associations, self.relation
        twin._index, twin._settled, twin.draws = self._index, self._settled, self.draws
        twin._keeps_times, twin._rt, twin._lf, twin._le = self._keeps_times, self._rt, self._lf, self._le
        self._index.shared = True
        twin._marks, twin._settings = self._marks.copy(), self._settings.copy()
        twin._history, twin._references = self._history[:], self._references[:]
        if seed is not None:
            twin._settings[SEED] = seed % 2**53
        return twin

    def state(self) -> dict[str, Any]:
        """The contents as JSON values, without parameters, similarities or associations."""
        return {
            "chunks": [chunk.slots for chunk in self],
            "history": [None if isnan(number) else number for number in self._history],
            "references": self._references.tolist(),
            "marks": [[self._index.numbers[chunk], time] for chunk, time in self._marks.items()],
            "seed": int(self._settings[SEED]),
            "draws": self.draws,
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        """Replace the contents with those of a ``state``."""
        index = ChunkIndex(self._index.matcher)
        for slots in state["chunks"]:
            index.add(Chunk({slot: _frozen(value) for slot, value in slots.items()}))
        history = array("d", (nan if number is None else number for number in state["history"]))
        references = array("d", state["references"])
        kernels.check_links(history, references, len(index.chunks), self._keeps_times)
        self._index, self._history, self._references = index, history, references
        self._settled = None if self._settled is None else {}
        self._marks = {index.chunks[number]: float(time) for number, time in state["marks"]}
        self._settings[SEED], self.draws = int(state["seed"]), int(np.int64(state["draws"]))

    def save(self, path: str | Path) -> None:
        """Write the parameters and contents as JSON. Similarities and associations go to ``load`` again."""
        stored = {
            "format": FORMAT,
            "parameters": {**self.parameters.model_dump(), "relation": self.relation},
            **self.state(),
        }
        write_atomically(Path(path), json.dumps(stored).encode())

    @classmethod
    def load(
        cls,
        path: str | Path,
        *,
        similarities: Similarities | None = None,
        associations: AssociativeMemory | None = None,
    ) -> Self:
        """A saved memory, which goes on with the same noise as the one that was saved."""
        stored = read_json(Path(path))
        try:
            if stored["format"] != FORMAT:
                raise ValueError(f"its format is {stored['format']}, not {FORMAT}")
            memory = cls(similarities=similarities, associations=associations, **stored["parameters"])
            memory.restore(stored)
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise InputError(f"{path}: cannot be read as a declarative memory: {error}") from error
        return memory

    @classmethod
    def warm_up(cls) -> None:
        """Compile every kernel now, so that worker processes find them in the cache."""
        memory = cls(mas=1, mp=1, tmp=1, seed=0)
        memory.add({"a": 1})
        memory.retrieve()
        memory.retrieve({"a": 2}, sources=[1])
        memory.blend("a")

    def _note_time(self, row: int, time: float) -> None:
        """Link a reference into its chunk's list, which stays in order of time."""
        references = self._references
        links, link = self._history, row + NEWEST
        while links[link] >= 0 and references[int(links[link])] > time:
            links, link = references, int(links[link]) + 1
        references.extend((time, links[link]))
        links[link] = len(references) - 2

    def _candidates(self, request: Request, time: float) -> tuple[Array, Array | None]:
        numbers, mismatch = self._index.match(request)
        if request.recent is None or request.recent == "reset":
            return numbers, mismatch
        since = time - self.parameters.declarative_finst_span
        marked = np.zeros(len(self), dtype=bool)
        marked[[self._index.numbers[chunk] for chunk, when in self._marks.items() if when > since]] = True
        wanted = marked[numbers] == request.recent
        return array("q", np.asarray(numbers)[wanted].tobytes()), None if mismatch is None else mismatch[wanted]

    def _context(self, request: Request, time: float, sources: Sources) -> tuple[Array, Array | None]:
        """The candidates, and the sum of their mismatch and spreading if either is at work."""
        if request.recent == "reset":
            self._marks.clear()
        numbers, mismatch = self._candidates(request, time)
        if not sources:
            return numbers, mismatch
        spreading = self._spreading(numbers, sources)
        return numbers, spreading if mismatch is None else spreading + mismatch

    def _base_and_noise(self, numbers: Array, time: float) -> Array:
        return kernels.base_and_noise(numbers, self._history, self._references, self._settings, float(time), self.draws)

    def _spreading(self, numbers: Array, sources: Sources) -> Array:
        if self.associations is not None:
            chunks = [self._index.chunks[number] for number in numbers]
            return learned_spreading(self.associations, self.relation, chunks, sources)
        return fan_spreading(self._index, numbers, sources, self.parameters)

    def _weighted(self, sources: Sources | Collection[Value]) -> Sources:
        if isinstance(sources, str):
            raise InputError(f"sources are a list, such as ['{sources}'], or a mapping to weights")
        if not sources:
            return {}
        if self.parameters.mas is None and self.associations is None:
            raise InputError("sources spread no activation unless mas is set or the memory has associations")
        if isinstance(sources, Mapping):
            return sources
        return {source: count / len(sources) for source, count in Counter(sources).items()}

    def _latency(self, activation: float) -> float:
        exponent = -self._le * (activation if activation > self._rt else self._rt)
        return self._lf * exp(exponent if exponent < 100 else 100)


def _request(slots: Any, where: Iterable[tuple[str, str, Value]], recent: Recent) -> Request:
    return slots if isinstance(slots, Request) else Request.of(slots or {}, where, recent)


def _frozen(value: Any) -> Value:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
