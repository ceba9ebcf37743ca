"""A story file as a pure function: from a state and a command to the next state and the game's reply."""

import ctypes
import hashlib
import os
import re
import threading
import unicodedata
import weakref
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cogagent.errors import InputError, require
from cogagent.worlds.text import processor as cpu
from cogagent.worlds.text.grammar import Grammar, abbreviations_loop, decode
from cogagent.worlds.text.recent import Recent
from cogagent.worlds.text.story import length_of, read_story, word

MEMORY_BYTES = (1 << 20) + (1 << 16)
"""More than any instruction can address, so that a game gone wrong reads nothing outside its memory."""
START_BUDGET = 100_000_000
LEAST_BUDGET = 400_000
LOOKS_PER_PROBE = 40
"""A probe counts as hung once it has run as many instructions as this many ``look`` commands."""
PROBES_PER_STEP = 50
PRINT = 0xB2
REMEMBERED_TURNS = 30_000
FAULTS = {cpu.HALTED: "the game halted with a run-time error", cpu.HUNG: "the game hung"}
_LAST_QUESTION = re.compile(r"(?:like to|Type) RESTART, RESTORE[^>]*>.*\s*$")
"""What Inform's and Infocom's games ask once they have ended."""
_VICTORY = re.compile(r"\*\*\* +(?:You have won|The End)")
_UNTYPABLE = dict.fromkeys((*range(32), 127, ord("\\")), " ") | {0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"'}


class Turn(NamedTuple):
    """A game as it waits for a command, and how it came there."""

    state: bytes
    text: str
    score: int
    command: str = ""
    """Exactly what the game was sent."""
    valid: bool = False
    """Whether the command changed the world or the score, or ended the game."""
    won: bool = False
    over: bool = False
    fault: str | None = None


_turns: Recent[tuple[object, bytes, str], Turn] = Recent(REMEMBERED_TURNS)
"""One cache for all stories, so that its size does not grow with their number."""


class Thing(NamedTuple):
    """An object in the game's own tree. Its parent is 0 if it has none."""

    number: int
    name: str
    parent: int


def open_story(path: Path) -> "Emulator":
    """The process's one emulator for a story. It keeps no game in progress, so any number of worlds can share it."""
    return _open(path, read_story(path))


def bindings_of(story: bytes) -> dict[str, Any]:
    """What Jericho has on file about exactly these bytes. It is empty for any other story."""
    return dict(require("jericho.jericho", "text")._load_bindings(hashlib.md5(story).hexdigest()) or {})


class Emulator:
    """Runs a story file on Jericho's Frotz, with Jericho's knowledge of its score, its endings and its changes."""

    def __init__(self, path: Path, story: bytes) -> None:
        jericho = require("jericho.jericho", "text")
        self.path, self.story, self.checksum = path, story, zlib.crc32(story)
        self._lock, self._identity = threading.Lock(), object()
        self._frotz = jericho._load_frotz_lib()
        self.supported = bool(self._frotz.is_supported(os.fsencode(path)))
        """Whether Jericho knows where the game keeps its score and its player."""
        self.names = _object_names(story)
        bindings = bindings_of(story)
        if not bindings and abbreviations_loop(story):  # Frotz would follow them until it crashed.
            raise InputError(f"{path} cannot be played: its table of abbreviations is damaged")
        self._rom = ctypes.create_string_buffer(story)
        self._original = np.frombuffer(story[: length_of(story)].ljust(MEMORY_BYTES, b"\xff"), np.uint8)
        self._code, self._rows = np.zeros(cpu.ROW * (len(story) + 1), np.int32), np.zeros(len(story), np.int32)
        self._code[cpu.OP] = cpu.STOP
        self._machine = self._link()
        self._address: int = self._machine.ctypes.data
        self._starts: Recent[int, Turn] = Recent(256)
        self.understood: Recent[int, bool] = Recent(REMEMBERED_TURNS)
        """By the hash of a reply, whether it shows that the parser understood the command."""
        self.budget, self._longest = START_BUDGET // PROBES_PER_STEP, 76
        self._booted = False
        first = self.start(1)
        weakref.finalize(self, _unload, self._frotz, jericho.dlclose_func).atexit = False
        self.player: int = self._frotz.get_self_object_num() if self.supported else 0
        self._machine[cpu.PLAYER] = self.player
        special = ctypes.POINTER(ctypes.c_uint16).in_dll(self._frotz, "special_ram_addrs")
        self._special = np.array(special[: self._frotz.get_special_ram_size()], np.int64)
        self.name: str = bindings.get("name", str(path))
        """What finds the story again: Jericho's name for it, or else its path."""
        templates = jericho.TemplateActionGenerator(bindings).templates if bindings else None
        self.grammar = Grammar(bindings.get("name", path.stem), story, templates, self._frotz.get_max_score())
        self._find_prompt(self._calibrate(first))

    def start(self, seed: int) -> Turn:
        """The game at its first prompt. The seed is Jericho's, so it must be neither 0 nor −1."""
        if (turn := self._starts.find(seed)) is None:
            with self._lock:
                turn = self._starts[seed] = self._boot(seed)
        return turn

    def step(self, state: bytes, command: str) -> Turn:
        """What a command leads to. After a fault, or once the game has quit, the state is the one before."""
        if (turn := _turns.find(key := (self._identity, state, command))) is None:
            with self._lock:
                turn = _turns[key] = self._step(state, self._typed(state, command), self.budget * PROBES_PER_STEP)
        return turn

    def probe(self, state: bytes, commands: Sequence[str], limit: int = 0) -> NDArray[np.int64]:
        """A row for each command: its flags, hashes of its changes and its reply, and the count of things then held.

        With a ``limit``, the rows stop after so many valid commands.
        """
        whole = "".join(commands)
        if not _is_plain(whole) or max(map(len, commands), default=0) > self._room(state):
            commands = [self._typed(state, command) for command in commands]
        lines = "\n".join((*commands, "")).encode()
        with self._lock:
            found: NDArray[np.int64] = cpu.probe(self._address, _words(state), _letters(lines), self.budget, limit)
        return found

    def survey(self, state: bytes) -> tuple[NDArray[np.int64], int]:
        """Each object's parent, and a hash of the world: the objects' places and attributes, without the clock."""
        with self._lock:
            parents, digest = cpu.survey(self._address, _words(state), len(self.names) - 1, self._special)
        return parents, digest

    def objects(self, state: bytes) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
        """Each object's parent, and the bytes of its attributes, by number. Row 0 is no object."""
        size, flags, start = (9, 4, 62) if self.story[0] <= 3 else (14, 6, 126)
        with self._lock:
            parents, _ = cpu.survey(self._address, _words(state), len(self.names) - 1, self._special)
            table = ctypes.c_int64.in_dll(self._frotz, "zmp").value + word(self.story, 10) + start - size
            entries = ctypes.string_at(table, size * len(self.names))
        return parents, _letters(entries).reshape(-1, size)[:, :flags]

    def tree(self, state: bytes) -> list[Thing]:
        """The game's objects, from number 1."""
        return list(map(Thing, range(len(self.names)), self.names, self.survey(state)[0].tolist()))[1:]

    def _typed(self, state: bytes, command: str) -> str:
        """A command as a player could type it: one line of ASCII that fits the game's buffer, or one key."""
        if not _is_plain(command):
            letters = unicodedata.normalize("NFKD", command).translate(_UNTYPABLE)
            command = "".join(each for each in letters if not unicodedata.combining(each))
            command = command.encode("ascii", "replace").decode().strip()
        return command[: self._room(state)]

    def _room(self, state: bytes) -> int:
        return 1 if state[8 * (cpu.HEADER_WORDS - 1)] else self._longest

    def _step(self, state: bytes, command: str, budget: int) -> Turn:
        line = _letters(f"{command}\n".encode())
        status, flags, score, reply, after = cpu.step(self._address, _words(state), line, budget)
        if status in FAULTS:
            return Turn(state, "", score, command, fault=f"{FAULTS[status]} on '{command}'")
        text = ctypes.string_at(reply).decode("cp1252", "replace")
        if not self.supported and _LAST_QUESTION.search(text):
            flags |= cpu.VALID | (cpu.WON if _VICTORY.search(text) else cpu.LOST)
        over = bool(flags & (cpu.WON | cpu.LOST))
        return Turn(after.tobytes(), text, score, command, bool(flags & cpu.VALID), bool(flags & cpu.WON), over)

    def _link(self) -> NDArray[np.int64]:
        machine = np.zeros(cpu.REGISTERS, np.int64)
        machine[: len(cpu.LINKS)] = [ctypes.addressof(ctypes.c_char.in_dll(self._frotz, name)) for name in cpu.LINKS]
        machine[[cpu.ORIGINAL, cpu.CODE, cpu.ROWS]] = [a.ctypes.data for a in (self._original, self._code, self._rows)]
        machine[[cpu.SIZE, cpu.DYNAMIC, cpu.PROMPTED]] = length_of(self.story), word(self.story, 14), True
        return machine

    def _boot(self, seed: int) -> Turn:
        """Frotz starts a game that it knows. It is stopped at the first instruction of any other, which may hang."""
        frotz, start = self._frotz, word(self.story, 6)
        if read_story(self.path) != self.story:  # Frotz reads the file again, and would exit if it could not.
            raise InputError(f"{self.path} has changed since it was opened")
        if self._booted:
            frotz.shutdown()
        self._booted, self._machine[cpu.SEED] = True, seed
        if not self.supported:
            self._rom[start] = b"\0"
        text = frotz.setup(os.fsencode(self.path), seed, self._rom, len(self.story)).decode("cp1252", "replace")
        self._rom[start] = self.story[start : start + 1]
        self._widen_memory()
        if self.supported:
            return Turn(cpu.save(self._address).tobytes(), text, frotz.get_score())
        ctypes.c_int.in_dll(frotz, "emulator_halted").value = 0
        ctypes.c_uint8.from_address(ctypes.c_int64.in_dll(frotz, "zmp").value + start).value = self.story[start]
        frotz.setPC(start + 1)
        self._machine[cpu.PROMPTED] = False
        turn = self._step(cpu.save(self._address).tobytes(), "", START_BUDGET)
        self._machine[cpu.PROMPTED] = True
        if turn.fault or turn.over:
            raise InputError(f"{self.path} cannot be played: it stops or hangs before its first prompt")
        return Turn(turn.state, turn.text, 0)

    def _widen_memory(self) -> None:
        realloc = ctypes.CDLL(None).realloc
        realloc.argtypes, realloc.restype = [ctypes.c_int64, ctypes.c_size_t], ctypes.c_int64
        memory, pc, length = ctypes.c_int64.in_dll(self._frotz, "zmp"), self._frotz.getPC(), length_of(self.story)
        memory.value = realloc(memory.value, MEMORY_BYTES)
        ctypes.memset(memory.value + length, 0xFF, MEMORY_BYTES - length)
        self._frotz.setPC(pc)

    def _calibrate(self, turn: Turn) -> Turn:
        """Learn from a few commands, past any "press a key", how long a command may run and how long it may be."""
        spent = 0
        for _ in range(4):
            turn = self._step(turn.state, self._typed(turn.state, "look"), START_BUDGET)
            spent = max(spent, int(self._machine[cpu.SPENT]))
        self.budget = max(LEAST_BUDGET, LOOKS_PER_PROBE * spent)
        self._longest = min(int(self._machine[cpu.LINE_LENGTH]) or 80, 200) - 3
        return turn

    def _find_prompt(self, turn: Turn) -> None:
        """Let probes stop at the ">", if that changes no answer. The status line that follows is half of a turn."""
        story, commands = self.story, ["look", "take all", "north", "down", "wait", "jump", "qqq"]
        printed = (pc for pc in np.flatnonzero(self._rows).tolist() if story[pc] == PRINT)
        prompts = [pc for pc in printed if decode(story, pc + 1, 4).strip() == ">"]
        if len(prompts) == 1 and not self.path.name.startswith("tw-"):  # TextWorld's score is in the status line.
            whole = self.probe(turn.state, commands)
            self._machine[cpu.PROMPT] = prompts[0]
            if (self.probe(turn.state, commands) != whole)[:, :2].any():
                self._machine[cpu.PROMPT] = 0


_open = lru_cache(maxsize=2)(Emulator)


def _unload(frotz: Any, dlclose: Any) -> None:
    frotz.shutdown()
    dlclose(frotz._handle)


def _object_names(story: bytes) -> tuple[str, ...]:
    """The objects' short names, by number. The table of objects ends where the first one's properties begin."""
    size, entry = (9, word(story, 10) + 62) if story[0] <= 3 else (14, word(story, 10) + 126)
    names, end = [""], word(story, 14)
    while entry + size <= end and entry < (properties := word(story, entry + size - 2)) < len(story):
        names.append(decode(story, properties + 1, story[properties]))
        entry, end = entry + size, min(end, properties)
    return tuple(names)


def _is_plain(text: str) -> bool:
    """A backslash would start a command to Frotz itself."""
    return text.isascii() and text.isprintable() and "\\" not in text


def _words(state: bytes) -> NDArray[Any]:
    return np.frombuffer(state, np.int64)


def _letters(lines: bytes) -> NDArray[Any]:
    return np.frombuffer(lines, np.uint8)
