"""The associative memory's file format."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cogagent.errors import InputError
from cogagent.files.arrays import Format
from cogagent.memory.relation import Relation, Rule
from cogagent.memory.symbols import UINT32, Symbols

MEMORY = Format("memory", 1)
MEMORY_FILE = "memory.safetensors"
"""Its name in a run folder."""


def pack(default: Rule, symbols: Symbols, relations: Mapping[str, Relation]) -> dict[str, Any]:
    """The rules, the symbols in order from number 1, and each relation's exported cues and links."""
    entries: dict[str, Any] = {"rule": asdict(default), "symbols": symbols.names(), "relations": {}}
    for number, (name, relation) in enumerate(relations.items()):
        entries["relations"][name] = asdict(relation.rule)
        entries[f"cues/{number}"], entries[f"links/{number}"] = relation.export()
    return entries


def unpack(entries: Mapping[str, Any], source: Path) -> tuple[Rule, Symbols, dict[str, Relation]]:
    """The reverse of ``pack``. Everything is checked first, since the kernels trust their indices."""
    try:
        symbols = Symbols()
        symbols.encode(entries["symbols"], store=True)
        if symbols.count - 1 != len(entries["symbols"]):
            raise ValueError("a symbol is there twice")
        relations = {}
        for number, (name, rule) in enumerate(entries["relations"].items()):
            relations[name] = relation = Relation(Rule(**rule))
            cues, links = entries[f"cues/{number}"], entries[f"links/{number}"]
            if not _sound(cues, links, symbols.count, relation.rule):
                raise ValueError(f"the links of '{name}' do not fit its symbols and counts")
            relation.add(cues, links)
        return Rule(**entries["rule"]), symbols, relations
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{source}: damaged: {error}") from error


def _sound(cues: NDArray[Any], links: NDArray[Any], symbols: int, rule: Rule) -> bool:
    if (cues.dtype, cues.shape[1:], links.dtype, links.shape[1:]) != (UINT32, (5,), UINT32, (2,)):
        return False
    cue, partner, seen, low, high = cues.T
    item, value = links.T
    if not np.array_equal(np.append(low, len(links)), np.insert(high, 0, 0)) or (low > high).any():
        return False
    numbered = all(part.min(initial=1) > 0 and part.max(initial=0) < symbols for part in (cue, item))
    if not numbered or partner.max(initial=0) >= (symbols if rule.pairs else 1):
        return False
    if rule.rule == "error":
        return bool(np.isfinite(value.view(np.float32)).all())
    return bool((value <= np.repeat(seen, high - low)).all())
