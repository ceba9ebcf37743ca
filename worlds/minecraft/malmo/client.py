"""Malmo's own ``malmoenv`` client, with the deadlines that it lacks."""

import io
import json
import socket
import struct
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, suppress
from typing import Any

from cogagent.errors import require
from cogagent.skills.body import BodyError
from cogagent.worlds.minecraft.malmo.link import Link

WAIT = "move 0"
"""A command that does nothing. Each of malmoenv's steps sends one."""


class _Line:
    """The part of a socket that malmoenv uses, which raises once a deadline has passed or the peer has hung up.

    malmoenv asks again without end while the game is busy, so a timeout for each read would not be enough.
    """

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.deadline = 0.0

    def sendall(self, data: bytes) -> None:
        self._count_down()
        self.connection.sendall(data)

    def recv(self, count: int) -> bytes:
        self._count_down()
        if data := self.connection.recv(min(count, 1 << 20)):
            return data
        raise ConnectionResetError

    def close(self) -> None:
        self.connection.close()

    def _count_down(self) -> None:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        self.connection.settimeout(left)


class MalmoLink(Link):
    """A connection to a Minecraft that was started with ``launchClient.sh -port PORT -env``."""

    def __init__(
        self, host: str = "127.0.0.1", port: int = 9000, timeout: float = 10, start_timeout: float = 120
    ) -> None:
        with redirect_stderr(io.StringIO()):  # gym, which malmoenv imports, prints a notice of its retirement
            self._malmoenv = require("malmoenv", "malmo")
        self.address = host, port
        self.name = f"Malmo at {host}:{port}"
        self.timeout, self.start_timeout = timeout, start_timeout
        self._expected = f"it must be Malmo {self._malmoenv.version.malmo_version}, started with -env"
        self._line: _Line | None = None
        self._env: Any = None

    def start(self, mission: str) -> None:
        self._quit()
        env = self._malmoenv.make()
        env.init(mission, self.address[1], self.address[0], action_space=self._malmoenv.StringActionSpace())
        self._env = env
        if self._line is None:
            self._connect()
        env.client_socket = self._line
        with self._within(self.start_timeout, "start the mission", "Minecraft's own log says why"):
            # What `env.reset` runs, without its 20 retries of any error, 10 s apart.
            type(env)._start_up.__wrapped__(env)

    def step(self, commands: Sequence[str]) -> Mapping[str, Any]:
        with self._within(self.timeout, "answer", "is the game paused or frozen?"):
            # One at a time, since not every revision of Malmo's server splits a step into lines.
            for command in commands or [WAIT]:
                _, _, done, info = self._env.step(command)
            observation: dict[str, Any] = json.loads(info or "{}")
        if done:
            raise self.ended()
        return observation

    def close(self) -> None:
        # Malmo ends a mission when its client hangs up.
        if self._line is not None:
            self._line.close()
            self._line = None

    def _connect(self) -> None:
        try:
            connection = socket.create_connection(self.address, self.timeout)
        except (OSError, UnicodeError) as error:
            raise BodyError(
                f"cannot reach {self.name} ({getattr(error, 'strerror', None) or error}): start it with "
                f"`launchClient.sh -port {self.address[1]} -env`, or try the stand-in (world.stand_in=true)"
            ) from error
        # malmoenv writes a message's length and its text apart, which costs 40 ms a step without this.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        line = self._line = _Line(connection)
        with self._within(self.timeout, "answer a greeting", self._expected, hung_up=self._expected):
            self._env._hello(line)
            self._malmoenv.comms.send_message(line, b"<Status/>")
            json.loads(self._malmoenv.comms.recv_message(line))

    def _quit(self) -> None:
        """End the last mission. If the connection has broken since, ``start`` makes a new one."""
        with suppress(BodyError), self._within(self.timeout, "end the mission", ""):
            while not self._env._quit_episode():
                time.sleep(0.05)

    @contextmanager
    def _within(self, seconds: float, task: str, hint: str, hung_up: str = "has Minecraft stopped?") -> Iterator[None]:
        """Give the calls inside a deadline, and turn their failures into one message."""
        if self._line is None:
            raise BodyError(f"there is no connection to {self.name}")
        self._line.deadline = time.monotonic() + seconds
        try:
            yield
        except (TimeoutError, self._malmoenv.core.MissionInitException) as error:
            self.close()
            raise BodyError(f"{self.name} did not {task} within {seconds:g} s; {hint}") from error
        except OSError as error:
            self.close()
            raise BodyError(f"{self.name} closed the connection; {hung_up}") from error
        except (struct.error, ValueError, RecursionError) as error:
            self.close()
            raise BodyError(f"{self.name} sent a reply that is not MalmoEnv's; {self._expected}") from error
