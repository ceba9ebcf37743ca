"""A Node child that answers requests in JSON lines. Every request has a deadline."""

import json
import os
import subprocess
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from cogagent.worlds.minecraft.live.faults import LiveError, printable
from cogagent.worlds.minecraft.live.packages import BRIDGE, program

ANSWER_SECONDS = 30.0
"""How long a request may go unanswered, beyond the time that its work is known to take."""

Listener = Callable[[Mapping[str, Any]], None]


class NodeProcess:
    """Runs a script of the bridge. The script exits when its input closes, so it ends with Python however that ends."""

    def __init__(self, script: Path, packages: Path, role: str, listener: Listener = lambda event: None) -> None:
        self.role = role
        self.listener = listener
        self.grace = 0.0
        """Seconds added to the deadline of the request in progress."""
        # With DEBUG set, the sign-in libraries print their tokens.
        environment = {name: value for name, value in os.environ.items() if name != "DEBUG"}
        self.child = subprocess.Popen(
            [program("node"), BRIDGE / script, packages],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,  # Ctrl-C goes to Python, which saves its memory before it lets go
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same, on Windows
        )
        self._ids = count()
        self._replies: SimpleQueue[dict[str, Any] | None] = SimpleQueue()
        self._writing = threading.Lock()
        self._last_words = ""
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def call(self, op: str, within: float | None = None, **request: Any) -> Any:
        """The result of an operation. ``within`` is how long its work may take. Call it from one thread at a time."""
        number = self.tell(op, **request)
        seconds = ANSWER_SECONDS + (within or 0.0)
        while (reply := self._next_reply(op, seconds))["id"] != number:
            pass
        if "fault" in reply:
            raise LiveError(reply["fault"], printable(str(reply.get("message"))))
        return reply["result"]

    def tell(self, op: str, **request: Any) -> int:
        """Ask for an operation without waiting for it, from any thread."""
        assert self.child.stdin is not None
        with self._writing, suppress(OSError, ValueError):  # the reader reports a child that is gone
            number = next(self._ids)
            self.child.stdin.write(json.dumps({"id": number, "op": op, **request}).encode() + b"\n")
            self.child.stdin.flush()
        return number

    def close(self) -> None:
        """End the child."""
        assert self.child.stdin is not None
        self.child.kill()
        self.child.wait()
        with self._writing, suppress(OSError):
            self.child.stdin.close()

    def _next_reply(self, op: str, seconds: float) -> dict[str, Any]:
        try:
            reply = self._replies.get(timeout=seconds)
        except Empty:
            if self.grace:
                grace, self.grace = self.grace, 0.0
                return self._next_reply(op, grace)
            self.close()
            raise LiveError("crashed", f"{self.role} did not answer '{op}' within {seconds:.0f} s") from None
        if reply is None:
            self._replies.put(None)
            raise LiveError("crashed", f"{self.role} stopped: {self._last_words or f'status {self.child.wait()}'}")
        return reply

    def _read(self) -> None:
        assert self.child.stdout is not None
        with self.child.stdout as lines, suppress(json.JSONDecodeError, UnicodeDecodeError):  # half a last line
            for line in lines:
                message = json.loads(line)
                if "id" in message:
                    self._replies.put(message)
                elif message["event"] == "crash":
                    self._last_words = printable(message["message"])
                else:
                    self.listener(message)
        self._replies.put(None)
