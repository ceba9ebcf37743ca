"""Teach an associative memory from your own files, and see what primes what."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Mapping
from heapq import nlargest
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from cogagent.commands.options import add_actions, positive
from cogagent.errors import InputError, suggest
from cogagent.files.controls import without_controls
from cogagent.files.text_file import plain_suffix

if TYPE_CHECKING:
    from cogagent.memory import AssociativeMemory

LINKS_SHOWN = 5
REASONS_SHOWN = 5
MAX_SUGGESTED_FROM = 100_000


def configure(parser: ArgumentParser) -> None:
    action = add_actions(parser)
    learn = action(_learn, "learn", "learn from text files, folders or archives of them, or CSV files of pairs")
    learn.add_argument("files", nargs="+", type=Path, metavar="FILE")
    learn.add_argument("--relation", default="default", help="the relation to teach")
    learn.add_argument("--items", type=_words, metavar="WORD,...", help="in text, learn only what primes these words")
    learn.add_argument("--titles", action="store_true", help="in text, make each file's name a cue as well")
    learn.add_argument("--columns", type=_words, default=["cue", "item"], metavar="CUE,ITEM[,COUNT]", help="in a CSV")
    learn.add_argument("--keep-case", action="store_true", help="in a CSV, do not put cells in lower case")
    learn.add_argument("--mas", type=float, help="the maximum strength (default: 1)")
    learn.add_argument("--al", type=float, help="the associative learning rate (default: 1)")
    learn.add_argument("--rule", choices=("counts", "error"), help="the learning rule (default: counts)")
    learn.add_argument("--pairs", action="store_true", default=None, help="make each pair of cues a cue as well")
    merge = action(_merge, "merge", "add memories together")
    merge.add_argument("files", nargs="+", type=Path, metavar="MEMORY")
    for own in (learn, merge):
        own.add_argument("--out", required=True, type=Path, metavar="MEMORY", help="the memory to make, or to add to")
    show = action(_show, "show", "list a memory's relations, their commonest cues, and what those prime")
    query = action(_query, "query", "rank what some cues prime, and explain the winner")
    for own in (show, query):
        own.add_argument("memory", type=Path, metavar="MEMORY", help="a memory file, or a run folder")
        own.add_argument("--relation", help="needed by a query if the memory has several")
        own.add_argument("--top", type=positive, default=10, metavar="N", help="how many lines (default: 10)")
    query.add_argument("cues", nargs="+", metavar="CUE")
    query.add_argument("--among", type=_words, metavar="ITEM,...", help="rank these items alone")


def main(args: Namespace) -> None:
    args.action(args)


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _load(path: Path) -> "AssociativeMemory":
    from cogagent.memory import AssociativeMemory

    return AssociativeMemory.load(path)


def _learn(args: Namespace) -> None:
    from cogagent.memory.keeping import changing

    with changing(args.out) as memory:
        total = _teach(memory, args)
    print(f"Learned {total:,} sentences or pairs into {args.out}")


def _teach(memory: "AssociativeMemory", args: Namespace) -> int:
    from cogagent.memory.reading import TABLE_SUFFIXES, learn_pairs, learn_text

    given = {name: value for name in ("mas", "al", "rule", "pairs") if (value := getattr(args, name)) is not None}
    memory.configure(args.relation, **given)
    if memory.rule(args.relation).rule == "error" and not args.items:
        for path in (path for path in args.files if plain_suffix(path) not in TABLE_SUFFIXES):
            raise InputError(f"{path}: the error rule learns from features to items, so text needs --items")
    total = 0
    for path in args.files:
        if plain_suffix(path) in TABLE_SUFFIXES:
            learned = learn_pairs(memory, path, args.relation, args.columns, args.keep_case)
        else:
            learned = learn_text(memory, [path], args.relation, args.items, args.titles)
        if not learned:
            lack = "no sentence has one of the items" if args.items else "there are no sentences or pairs"
            raise InputError(f"{path}: nothing to learn, as {lack}; {args.out} is unchanged")
        total += learned
        if tables := [file for file in path.rglob("*") if plain_suffix(file) in TABLE_SUFFIXES]:
            print(f"Only the text in {path} was read. To learn pairs too, name their files, such as {min(tables)}")
    return total


def _merge(args: Namespace) -> None:
    from cogagent.memory.keeping import changing

    with changing(args.out) as memory:
        for path in (path for path in args.files if path.resolve() != args.out.resolve()):
            other = _load(path)
            try:
                memory.merge(other)
            except InputError as error:
                raise InputError(f"{path}: {error}") from error
    print(f"Merged into {args.out}")


def _show(args: Namespace) -> None:
    memory = _load(args.memory)
    for relation in [_relation(memory, args)] if args.relation else memory.relations:
        rule, counts = memory.rule(relation), memory.counts(relation)
        settings = f"mas {rule.mas:g}, al {rule.al:g}" if rule.rule == "counts" else f"rate {rule.rate:g}"
        _print(f"{relation}: {len(counts):,} cues, by {rule} ({settings})")
        commonest = sorted(counts, key=lambda cue: (-counts[cue], cue))
        primed = ((cue, memory.prime([cue], relation=relation)) for cue in commonest)
        shown = dict(islice(((cue, links) for cue, links in primed if links), args.top))
        for cue, links in shown.items():
            _print(f"  {cue:{max(map(len, shown))}}  seen {counts[cue]:,}, primes {_ranked(links, LINKS_SHOWN)}")


def _query(args: Namespace) -> None:
    from cogagent.memory.words import fold

    memory = _load(args.memory)
    relation = _relation(memory, args)
    cues = [cue if memory.prime([cue], relation=relation) else fold(cue) for cue in args.cues]
    for cue in cues:
        if not memory.prime([cue], relation=relation):
            counts = memory.counts(relation)
            hint = suggest(cue, nlargest(MAX_SUGGESTED_FROM, counts, key=counts.__getitem__))
            _print(f"'{cue}' primes nothing" + (f"; {hint}" if cue not in counts and hint.endswith("?") else ""))
    primed = memory.prime(cues, relation=relation)
    among = args.among and [item if item in primed or fold(item) not in primed else fold(item) for item in args.among]
    if not any(memory.prime(cues, among, relation).values()):
        _print("No item is primed.")
        return
    why = memory.explain(cues, among, relation)
    for item in nlargest(args.top, why.activations, key=why.activations.__getitem__):
        _print(f"{why.activations[item]:10.4g}  {item}")
    if why.runner_up and why.activations[why.winner] > why.activations[why.runner_up]:
        _print(f"\n{why.winner} leads {why.runner_up} through {_ranked(why.cues, REASONS_SHOWN)}")


def _relation(memory: "AssociativeMemory", args: Namespace) -> str:
    known = memory.relations
    name: str = args.relation or (known[0] if len(known) == 1 else "default")
    if name not in known:
        raise InputError(f"{args.memory} has no relation '{name}'; with --relation, {suggest(name, known)}")
    return name


def _ranked(strengths: Mapping[str, float], count: int) -> str:
    entries: Iterable[tuple[str, float]] = islice(strengths.items(), count)
    return ", ".join(f"{name} {strength:.3g}" for name, strength in entries)


def _print(line: str) -> None:
    """Symbols come from users' files, so control codes in them are not sent to the terminal."""
    print(without_controls(line))
