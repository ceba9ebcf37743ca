"""The things that a command can name in a state, found without a parser of English."""

from collections import Counter
from typing import NamedTuple

from cogagent.errors import require
from cogagent.worlds.text.emulator import Emulator
from cogagent.worlds.text.grammar import WORDS

ROLES = HELD, LOOSE, KEPT, FIXED, ALL = "held", "loose", "kept", "fixed", "all"


class Name(NamedTuple):
    """How to refer to a thing, and its role: held, kept (it cannot be dropped), loose (it can be taken) or fixed."""

    text: str
    role: str


def names_in_scope(emulator: Emulator, state: bytes, look: str, inventory: str) -> tuple[list[Name], int]:
    """One name for each thing, and the count of probes that it took.

    The candidates are the dictionary's words on the screen and in the object tree. Those that the game lets one
    examine are kept. Two are the same thing if examining, taking and dropping them have the same results, or if
    they move alike and the second is not an object's own name.
    """
    words, own = _words(emulator, state, f"{look} {inventory}")
    rows = emulator.probe(state, [f"examine {word}" for word in words]).tolist()
    kept = {word: row for word, row in zip(words, rows, strict=True) if _is_understood(emulator, state, word, row[2])}
    commands = ["wait", *(f"{verb} {word}" for word in kept for verb in ("take", "drop"))]
    (*_, carried), *rows = emulator.probe(state, commands).tolist()
    listed, names, met = emulator.grammar.nouns(inventory), [], set[tuple[int, ...]]()
    for (word, examined), taken, dropped in zip(kept.items(), rows[::2], rows[1::2], strict=True):
        if taken[3] > carried:
            role, change = LOOSE, taken[1]
        elif dropped[3] < carried:
            role, change = HELD, dropped[1]
        else:
            role, change = KEPT if word in listed else FIXED if emulator.player else LOOSE, 0
        replies, changes = (examined[2], taken[2], dropped[2], change), (*examined[:2], change)
        if replies not in met and (word in own or not change or changes not in met):
            names.append(Name(word, role))
        met |= {replies, changes}
    return names, len(words) + len(commands)


def _words(emulator: Emulator, state: bytes, screen: str) -> tuple[list[str], set[str]]:
    """The words to try, the likeliest first, and those of them that end the name of one object in the tree."""
    nouns, near = emulator.grammar.nouns, _near(emulator, state)
    named = [found for name in near if (found := nouns(name))]
    heads = Counter(found[-1] for found in named)
    unclear = [name for name in near if name and (not nouns(name) or heads[nouns(name)[-1]] > 1)]
    phrases = [" ".join(WORDS.findall(name.lower())[-2:]) for name in unclear]
    seen = sorted((*nouns(screen)[::-1], *nouns(" ".join(near))), key=emulator.grammar.is_adjective)
    return list(dict.fromkeys((*heads, *phrases, *seen))), {head for head, count in heads.items() if count == 1}


def _near(emulator: Emulator, state: bytes) -> list[str]:
    """The names of the objects in the player's room, however deep."""
    parents, player = emulator.survey(state)[0].tolist(), emulator.player
    if not 0 < player < len(parents):
        return []
    children: dict[int, list[int]] = {}
    for thing, parent in enumerate(parents):
        children.setdefault(parent, []).append(thing)
    near = children.pop(parents[player]) if parents[player] else [player]
    for thing in near:
        near += children.pop(thing, ())
    return [emulator.names[thing] for thing in near if thing != player]


def _is_understood(emulator: Emulator, state: bytes, word: str, reply: int) -> bool:
    if (known := emulator.understood.find(reply)) is None:
        text = " ".join(emulator.step(state, f"examine {word}").text.split())
        known = emulator.understood[reply] = require("jericho.util", "text").recognized(text)
    return known
