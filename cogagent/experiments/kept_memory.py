"""The memory that a cell starts or resumes with, and its part in the file of ``memory.keep``."""

import secrets
import sys
from pathlib import Path
from typing import Any

from cogagent.experiments.cell import MEMORY_FILE, Cell
from cogagent.files.arrays import prefixed, under
from cogagent.memory import AssociativeMemory
from cogagent.memory.keeping import MARK, Keeper
from cogagent.memory.stored import MEMORY

START_FILE = "start.safetensors"
_NOT_KEEPING = ""


class KeptMemory:
    """A resumed cell plays a stretch again that the kept file has learned already, so it goes back to its own memory.

    That is safe only while the file holds nothing but the cell's work, as its mark shows. Otherwise, and in a world
    where nothing is ever repeated, the cell goes on from the file.
    """

    def __init__(self, cell: Cell) -> None:
        self._cell, path, saved = cell, cell.condition.memory.keep, cell.restored or {}
        self.keeper = _keeper_of(path) if path and saved.get(MARK) != _NOT_KEEPING else None
        if self.keeper and getattr(cell.condition.world_for("train").factory, "repeatable", True):
            self.memory = self._rewound(self.keeper) or self._started(self.keeper)
        elif saved and not self.keeper:
            self.memory = AssociativeMemory.from_entries(under("memory", saved), cell.folder)
        else:
            self.memory = cell.condition.memory.build()

    def checkpoint(self) -> dict[str, Any]:
        """The entries for a checkpoint. The file is saved first, so that it never knows less than one."""
        self._save()
        return prefixed("memory", self.memory.entries()) | {MARK: self.keeper.mark if self.keeper else _NOT_KEEPING}

    def save_if_due(self) -> None:
        """Bring the file up to date every few seconds, if this cell keeps one."""
        if self.keeper:
            self.keeper.save_if_due(self.memory)

    def close(self, finished: bool) -> None:
        """Save the memory in the file and in the cell's folder, if it holds anything, and leave the file to others."""
        if self.keeper and finished:
            self.keeper.owed = 0
        self._save()
        if self.memory.relations:
            self.memory.save(self._cell.folder / MEMORY_FILE)
        if self.keeper:
            self.keeper.release()

    def _save(self) -> None:
        if self.keeper and self.memory.relations:
            self.keeper.save(self.memory)

    def _rewound(self, keeper: Keeper) -> AssociativeMemory | None:
        """The memory at the checkpoint or else at the start, if no other has changed the file since."""
        saved, start = self._cell.restored, self._cell.beside(START_FILE)
        if not saved and not start.exists():
            return None
        mark = keeper.read_mark() if keeper.path.exists() else (saved or {}).get(MARK)
        entries: dict[str, Any] = {}
        if saved and saved.get(MARK) == mark:
            entries = under("memory", saved) | {MARK: mark}
        elif start.exists():
            entries = MEMORY.load(start)
        if not mark or entries.get(MARK) != mark:
            return None
        keeper.go_back(mark)
        return AssociativeMemory.from_entries(entries, self._cell.folder)

    def _started(self, keeper: Keeper) -> AssociativeMemory:
        memory, keeper.mark = self._cell.condition.memory.build(), secrets.token_hex(8)
        MEMORY.save(self._cell.beside(START_FILE), memory.entries() | {MARK: keeper.mark})
        return memory


def _keeper_of(path: Path) -> Keeper | None:
    if not (keeper := Keeper.claim(path)):
        print(f"warning: another run is keeping {path}, so this one's memory stays in its own folder", file=sys.stderr)
    return keeper
