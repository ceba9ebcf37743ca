"""Working memory: the buffers whose contents cue long-term memory."""

from collections.abc import Collection
from itertools import chain

Cues = tuple[str, ...]


class WorkingMemory:
    """Named buffers, each holding symbols: a tuple of cues, or a chunk that iterates over its slots' values.

    The loop fills ``percept`` from each observation. Policies fill the others, and may add buffers.
    """

    __slots__ = ("buffers",)

    def __init__(self) -> None:
        self.buffers: dict[str, Collection[str]] = {"goal": (), "percept": (), "retrieval": (), "imaginal": ()}

    def cues(self) -> Cues:
        """The symbols of all buffers, in buffer order."""
        held = [symbols for symbols in self.buffers.values() if symbols]
        return tuple(held[0]) if len(held) == 1 else tuple(chain.from_iterable(held))
