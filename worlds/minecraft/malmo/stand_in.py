"""A server that speaks MalmoEnv's protocol over the embedded game, for use where Malmo's Minecraft cannot run."""

import json
import socket
import struct
from collections.abc import Iterator
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Lock, Thread
from typing import Any
from xml.etree.ElementTree import ParseError, fromstring

from cogagent.worlds.minecraft.malmo.mod import Mod

VERSION = "0.37.0"
MOST_BYTES = 1 << 24
"""The longest message taken. A course of 500 sections takes a hundredth of it."""


class MalmoStandIn(ThreadingTCPServer):
    """Serves on loopback from a thread, until ``close``. The game ticks as fast as its client asks for observations.

    A message is a big-endian length and its bytes. A step is answered with the observation from before its commands,
    and a mission's first observations have no grid. ``lag`` is as for ``Mod``.
    """

    daemon_threads = allow_reuse_address = True

    def __init__(self, port: int = 0, lag: int = 2) -> None:
        super().__init__(("127.0.0.1", port), BaseRequestHandler)
        self.address: tuple[str, int] = self.socket.getsockname()
        self.lag = lag
        self.mod: Mod | None = None
        """The running mission."""
        self._frame = b""
        self._lock = Lock()
        self._owner: socket.socket | None = None
        self._connections: set[socket.socket] = set()
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop serving, and hang up on any client."""
        self.shutdown()
        self.server_close()
        self.hang_up()

    def hang_up(self) -> None:
        """Drop each connection, as a crash of Minecraft would."""
        for connection in list(self._connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def finish_request(self, request: Any, client_address: Any) -> None:
        self._connections.add(request)
        messages = _messages(request)
        with suppress(OSError, StopIteration, ValueError, LookupError, TypeError, OverflowError):
            if next(messages).startswith(f"<MalmoEnv{VERSION}"):
                for message in messages:
                    replies = self._reply(message, messages, request)
                    request.sendall(b"".join(struct.pack("!I", len(reply)) + reply for reply in replies))
        with self._lock:
            self._connections.discard(request)
            if self._owner is request:
                self.mod = None

    def _reply(self, message: str, rest: Iterator[str], connection: socket.socket) -> list[bytes]:
        if message.startswith(("<MissionInit", "<Step0")):
            next(rest)  # The experiment's token or the turn key, which matter only among several agents.
        with self._lock:
            if message.startswith("<MissionInit") and self.mod is None:
                self._owner = connection
            return self.answer(message)

    def answer(self, message: str) -> list[bytes]:
        """The replies to a message. Like Malmo, the server hangs up on one that it does not know."""
        if message.startswith("<MissionInit"):
            return [struct.pack("!I", self._start(message)), b""]
        if message.startswith("<Step0"):
            observation = self.observe()
            self.play(message)
            return [*self.outcome(), observation, b""]
        if message.startswith("<Peek"):
            return [self._frame, struct.pack("!b", self.mod is None)]
        if message.startswith("<Quit"):
            ended, self.mod = self.mod is None, None
            return [struct.pack("!I", ended)]
        if message.startswith("<Status"):
            return [b"{}"]
        raise ValueError(message)

    def observe(self) -> bytes:
        """The observation's JSON."""
        return json.dumps(self.mod.observe()).encode() if self.mod else b""

    def play(self, step: str) -> None:
        """Take a step's commands, and tick."""
        if mod := self.mod:
            for line in step[step.index(">") + 1 : step.rindex("<")].split("\n"):
                mod.command(line)
            mod.tick()
            if mod.over:
                self.mod = None

    def outcome(self) -> list[bytes]:
        """A step's video frame, which is black, and then its reward, whether it is done and whether it was sent."""
        running = self.mod is not None
        return [self._frame, struct.pack("!dbb", 0.0, not running, running)]

    def _start(self, mission: str) -> bool:
        """A busy Malmo refuses a mission and quits its own. It gives no reason for refusing a faulty one."""
        busy, self.mod = self.mod is not None, None
        if not busy:
            with suppress(ParseError, KeyError, ValueError):
                self.mod = Mod(fromstring(mission), self.lag)
                self._frame = self.mod.frame
        return self.mod is not None


def _messages(connection: socket.socket) -> Iterator[str]:
    with connection.makefile("rb") as stream:
        while len(header := stream.read(4)) == 4 and (length := int.from_bytes(header)) <= MOST_BYTES:
            yield stream.read(length).decode()
