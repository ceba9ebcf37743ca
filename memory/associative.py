"""The priming memory of Roberts and Hiatt, "Improving Sequential Decision Making with Cognitive Priming"."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, compress
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cogagent.errors import InputError, suggest
from cogagent.memory import dense, kernels, stored
from cogagent.memory.batch import Batch, as_batch
from cogagent.memory.relation import Relation, Rule
from cogagent.memory.symbols import UINT32, Symbols, listed

DEFAULT = "default"
_CHECKED_EXACTLY = 10**8
_MOST_TABLED = 2**21
"""The most entries in a table of all pairs of a batch's cues."""
Lines = Batch | Iterable[Iterable[str]]


class Explanation(NamedTuple):
    """Why an item won."""

    winner: str
    runner_up: str | None
    activations: dict[str, float]
    cues: dict[str, float]
    """Each cue's strength to the winner less its strength to the runner-up, largest first. They sum to the lead."""


class AssociativeMemory:
    """Learns which cues prime which items. Each named relation has its own links; only the learning calls write.

    ``rule="counts"`` is the paper's: S_ji = mas · exp(−1 / (al · R_ji)), with R_ji = together / (apart + 1).
    ``rule="error"`` learns S_ji from features to items by the errors that priming makes, at the given ``rate``.
    With ``pairs``, each pair of cues is a cue too.
    """

    def __init__(
        self,
        mas: float = 1.0,
        al: float = 1.0,
        *,
        rule: Literal["counts", "error"] = "counts",
        pairs: bool = False,
        rate: float = 2.0,
    ) -> None:
        self._default = Relation(Rule(mas, al, rule, pairs, rate))
        """Stays empty: it answers for unknown relations, and holds the rule that new ones take."""
        self._symbols = Symbols()
        self._relations: dict[str, Relation] = {}

    @property
    def relations(self) -> list[str]:
        """The names of the relations that have learned or been configured."""
        return list(self._relations)

    def rule(self, relation: str | None = None) -> Rule:
        """A relation's settings, or with None those that a new relation takes."""
        return self._relations.get(relation or "", self._default).rule

    def configure(self, relation: str | None = None, **settings: Any) -> None:
        """Change any of the constructor's settings for one relation, or with None for those that are yet to come.

        Once a relation has learned, its ``rule`` and ``pairs`` are fixed.
        """
        for name in settings.keys() - vars(self._default.rule):
            raise InputError(f"there is no setting '{name}'; {suggest(name, vars(self._default.rule))}")
        old = self._default if relation is None else self._writable(relation)
        rule = replace(old.rule, **settings)
        if old.most_seen and not rule.stores_like(old.rule):
            raise InputError(f"the relation '{relation}' was learned by {old.rule}, and cannot change to {rule}")
        if old.most_seen:
            old.use(rule)
        elif relation is None:
            self._default = Relation(rule)
        else:
            self._relations[relation] = Relation(rule)

    def observe(self, items: Iterable[str], features: Iterable[str] = (), relation: str | None = None) -> None:
        """Learn from one snapshot of working memory. Items prime each other, and features prime items."""
        items = listed(items)
        symbols = self._symbols.encode((*items, *listed(features)), True)
        links = self._writable(relation)
        if len(symbols) > links.most_cues:
            raise links.too_many(len(symbols))
        links.prepare(self._symbols.count, 1)
        while not kernels.observe(*links.arrays, self._symbols.marks, symbols, len(items)):
            links.make_room()

    def strength(self, cue: str, item: str, relation: str | None = None) -> float:
        """S_ji, from the cue j to the item i."""
        return float(self._prime_among((cue,), (item,), relation)[0])

    def prime(
        self, cues: Iterable[str], among: Iterable[str] | None = None, relation: str | None = None
    ) -> dict[str, float]:
        """Each item's activation, the sum of S over the distinct cues: for ``among``, or else all, highest first."""
        if among is not None:
            among = listed(among)
            return dict(zip(among, self._prime_among(cues, among, relation).tolist()))  # noqa: B905
        numbers = self._symbols.encode(listed(cues))
        items, sums = kernels.prime_all(*self._readable(relation, len(numbers)), numbers)
        return {name: -lack for lack, name in sorted(zip((-sums).tolist(), self._symbols.decode(items), strict=True))}

    def choose(self, cues: Iterable[str], among: Iterable[str], relation: str | None = None) -> str:
        """The most active item. The earliest in ``among`` wins a tie."""
        among = _choices(among)
        return among[int(self._prime_among(cues, among, relation).argmax())]

    def explain(
        self, cues: Iterable[str], among: Iterable[str] | None = None, relation: str | None = None
    ) -> Explanation:
        """Which cues made the most active item beat the next. A pair of cues is named ``a & b``."""
        cues = listed(cues)
        known = list(dict.fromkeys(compress(cues, self._symbols.encode(cues))))
        activations = self.prime(known, among, relation)
        if not activations:
            raise InputError("these cues prime nothing, so there is no winner to explain")
        leaders = sorted(activations, key=activations.__getitem__, reverse=True)[:2]
        table = self._strengths(known, leaders, relation)
        leads = (table[:, 0] - table[:, 1:].sum(axis=1)).tolist()
        names = [*known, *map(" & ".join, combinations(known, 2))] if self._links(relation).rule.pairs else known
        ranked = sorted(zip(names, leads, strict=True), key=lambda entry: -entry[1])
        return Explanation(leaders[0], leaders[1] if leaders[1:] else None, activations, dict(ranked))

    def observe_batch(
        self, items: Lines, features: Lines | None = None, relation: str | None = None, times: ArrayLike = 1
    ) -> None:
        """``observe`` each line of items with its line of features. Under the counts rule, ``times`` repeats lines."""
        items = as_batch(items)
        self._run(_blank(len(items)) if features is None else as_batch(features), items, times, (), relation)

    def prime_batch(self, cues: Lines, among: Iterable[str], relation: str | None = None) -> NDArray[np.float64]:
        """A lines × items array of activations."""
        cues, among = as_batch(cues), listed(among)
        if self._links(relation).rule.pairs:
            sums, places = self._prime_distinct(cues, among, relation)
            return np.asarray(sums[places])
        return np.asarray(dense.activations(self._table(cues, among, relation), cues.bounds, cues.codes, len(among)))

    def choose_batch(self, cues: Lines, among: Iterable[str], relation: str | None = None) -> NDArray[np.int64]:
        """``choose`` for each line, as indices into ``among``."""
        cues, among = as_batch(cues), _choices(among)
        if self._links(relation).rule.pairs:
            sums, places = self._prime_distinct(cues, among, relation)
            return np.asarray(sums.argmax(axis=1)[places])
        if len(among) > dense.LANES:
            return np.asarray(self.prime_batch(cues, among, relation).argmax(axis=1))
        return np.asarray(dense.winners(self._table(cues, among, relation)[0], cues.bounds, cues.codes, len(among)))

    def choose_and_learn(
        self, cues: Lines, items: Lines, among: Iterable[str], relation: str | None = None
    ) -> NDArray[np.int64]:
        """Line by line, ``choose`` and then ``observe`` the right items. Returns the choices, as indices."""
        return np.asarray(self._run(as_batch(cues), as_batch(items), 1, _choices(among), relation).argmax(axis=1))

    def counts(self, relation: str | None = None) -> dict[str, int]:
        """How often each cue has been seen."""
        cues, _ = self._links(relation).export()
        single = cues[cues[:, 1] == 0]
        return dict(zip(self._symbols.decode(single[:, 0]), single[:, 2].tolist(), strict=True))

    def links(self, relation: str | None = None) -> Iterator[tuple[str, str, float]]:
        """Each (cue, item, value) from a single cue. The value is the count together, or the error rule's weight."""
        cues, links = self._links(relation).export()
        values = links[:, 1].view(np.float32) if self._links(relation).rule.rule == "error" else links[:, 1]
        names = ["", *self._symbols.names()]
        for cue, _, _, low, high in cues[cues[:, 1] == 0].tolist():
            for item, value in zip(links[low:high, 0].tolist(), values[low:high].tolist(), strict=True):
                yield names[cue], names[item], value

    def merge(self, other: "AssociativeMemory") -> None:
        """Add another memory's counts and weights to these. Counts become what seeing both histories would give."""
        for name, theirs in other._relations.items():
            if name in self._relations and not self.rule(name).stores_like(theirs.rule):
                raise InputError(f"the relation '{name}' has {self.rule(name)} here and {theirs.rule} there")
        numbers = np.insert(self._symbols.encode(other._symbols.names(), True), 0, 0)
        for name, theirs in other._relations.items():
            cues, links = theirs.export()
            cues[:, :2], links[:, 0] = numbers[cues[:, :2]], numbers[links[:, 0]]
            self._relations.setdefault(name, Relation(theirs.rule)).add(cues, links)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the memory to a file, whole or not at all."""
        stored.MEMORY.save(Path(path), self.entries())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a saved memory, or the one in a run folder. A damaged file is refused by name."""
        file = Path(path, stored.MEMORY_FILE) if Path(path).is_dir() else Path(path)
        return cls.from_entries(stored.MEMORY.load(file), file)

    def entries(self) -> dict[str, Any]:
        """The memory as arrays and JSON values, for a file that holds more than the memory."""
        return stored.pack(self._default.rule, self._symbols, self._relations)

    @classmethod
    def from_entries(cls, entries: dict[str, Any], source: Path) -> Self:
        """The memory that gave these ``entries``."""
        memory = cls()
        rule, memory._symbols, memory._relations = stored.unpack(entries, source)
        memory._default = Relation(rule)
        return memory

    def _links(self, relation: str | None) -> Relation:
        return self._relations.get(DEFAULT if relation is None else relation, self._default)

    def _writable(self, relation: str | None) -> Relation:
        if (links := self._links(relation)) is self._default:
            if relation is not None and (not isinstance(relation, str) or not relation):
                raise InputError(f"a relation's name must be a string that is not empty, not {relation!r}")
            links = self._relations[relation or DEFAULT] = Relation(links.rule)
        return links

    def _readable(self, relation: str | None, cues: int) -> tuple[Any, ...]:
        links = self._links(relation)
        if cues > links.most_cues:
            raise links.too_many(cues)
        return *links.arrays, self._symbols.marks

    def _prime_among(self, cues: Iterable[str], among: Sequence[str], relation: str | None) -> Any:
        symbols = self._symbols.encode((*among, *listed(cues)))
        return kernels.prime_among(*self._readable(relation, len(symbols) - len(among)), symbols, len(among))

    def _strengths(self, known: Sequence[str], among: Sequence[str], relation: str | None) -> Any:
        encode = self._symbols.encode
        return kernels.strengths(*self._readable(relation, len(known)), encode(known), encode(among))

    def _known_strengths(self, cues: Batch, among: Sequence[str], relation: str | None) -> tuple[Any, Any]:
        """The strengths from those of a batch's cues that the memory knows, and their codes."""
        known = np.flatnonzero(self._symbols.encode(cues.names))
        return self._strengths([cues.names[code] for code in known.tolist()], among, relation), known

    def _table(self, cues: Batch, among: Sequence[str], relation: str | None) -> NDArray[Any]:
        strengths, known = self._known_strengths(cues, among, relation)
        table = np.zeros((len(cues.names), len(among)))
        table[known] = strengths
        return dense.lay_out(table)

    def _prime_distinct(self, cues: Batch, among: Sequence[str], relation: str | None) -> tuple[Any, Any]:
        """With pairs: the activations of a batch's distinct lines, and each line's place among those."""
        lines, places = dense.distinct_lines(cues.bounds, cues.codes)
        names, lengths = len(cues.names), cues.bounds[lines + 1] - cues.bounds[lines]
        repays = 4 * names**2 < lengths @ lengths
        if not repays or names**2 * max(len(among), dense.LANES) > _MOST_TABLED:
            return self._run(cues.take(lines), _blank(len(lines)), 0, among, relation), places
        table = dense.lay_out_pairs(*self._known_strengths(cues, among, relation), names)
        return dense.pair_activations(table, cues.bounds, cues.codes, lines, len(among)), places

    def _run(
        self, cues: Batch, items: Batch, times: ArrayLike, among: Sequence[str], relation: str | None
    ) -> NDArray[Any]:
        repeats = _repeats(times, len(cues), len(items))
        total = int(repeats.sum())
        links = self._writable(relation) if total else self._links(relation)
        if links.rule.rule == "error" and repeats.max(initial=0) > 1:
            raise InputError("the error rule learns one line at a time: repeat the lines instead of giving times")
        arrays = self._readable(relation, cues.longest() + items.longest())[:-1]
        lines = [(part.bounds, part.codes, self._symbols.encode(part.names, total > 0)) for part in (cues, items)]
        if total:
            most = (
                total
                if total < _CHECKED_EXACTLY
                else max((cues.tally(repeats) + items.tally(repeats)).values(), default=0)
            )
            links.prepare(self._symbols.count, most)
        out = np.empty((len(cues), len(among)))
        arguments = (*arrays, self._symbols.marks, *lines, repeats, self._symbols.encode(among), out)
        reached = 0
        while (reached := kernels.run_batch(*arguments, reached)) < len(cues):
            links.make_room()
        return out


def _choices(among: Iterable[str]) -> Sequence[str]:
    if not (choices := listed(among)):
        raise InputError("there is nothing to choose among")
    return choices


def _blank(lines: int) -> Batch:
    return Batch.from_codes(np.zeros((lines, 0), UINT32), ())


def _repeats(times: ArrayLike, cue_lines: int, item_lines: int) -> NDArray[Any]:
    if cue_lines != item_lines:
        raise InputError(f"{item_lines} lines of items do not match {cue_lines} lines of cues")
    repeats = np.asarray(times)
    whole = repeats.dtype.kind in "iu" or not repeats.size
    if not whole or repeats.shape not in ((), (cue_lines,)) or (repeats < 0).any() or (repeats >= 2**32).any():
        raise InputError("times must be a whole number from 0 to 4,294,967,295, or one for each line")
    return np.full(cue_lines, repeats, np.int64)
