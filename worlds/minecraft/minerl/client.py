"""MineRL in a child process, since it needs older versions of gym and numpy than cogagent does."""

import json
import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Thread
from typing import Any

from platformdirs import user_log_path

from cogagent.skills.body import BodyError
from cogagent.worlds.minecraft.malmo.link import Link

PYTHON_VARIABLE = "COGAGENT_MINERL_PYTHON"
"""This is no setting of the world, so that a config cannot choose a program to run."""
CLOSE_SECONDS = 10
_LONGEST_CAUSE = 600


class MineRLLink(Link):
    """MineRL under the Python that ``COGAGENT_MINERL_PYTHON`` names, or else this one.

    MineRL starts its own Minecraft, unless ``port`` is that of one that already runs on this machine.
    """

    name = "MineRL"

    def __init__(self, port: int | None = None, timeout: float = 30, start_timeout: float = 600) -> None:
        self.python = os.environ.get(PYTHON_VARIABLE) or sys.executable
        self.port = port
        self.timeout, self.start_timeout = timeout, start_timeout
        self.log = user_log_path("cogagent", ensure_exists=True) / "minerl.log"
        self.process: Popen[str] | None = None

    def start(self, mission: str) -> None:
        if self.process is None or self.process.poll() is not None:
            self.close()
            self.process = self._launch()
        self._ask({"mission": mission}, self.start_timeout, "start the mission")

    def step(self, commands: Sequence[str]) -> Mapping[str, Any]:
        reply = self._ask({"commands": commands}, self.timeout, "answer")
        if reply.get("done"):
            raise self.ended()
        observation: dict[str, Any] = reply["observation"]
        return observation

    def close(self) -> None:
        """MineRL stops the Minecraft that it started: itself, or through its watcher if it has to be killed."""
        if self.process is not None:
            with suppress(TimeoutExpired):
                self.process.communicate(timeout=CLOSE_SECONDS)
            self._kill()

    def _kill(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.wait()
            self.process = None

    def _launch(self) -> Popen[str]:
        python = shutil.which(Path(self.python).expanduser())
        if python is None:
            raise BodyError(f"cannot run {self.python}, which {PYTHON_VARIABLE} names: there is no such program")
        command = [str(Path(python).absolute()), str(Path(__file__).with_name("bridge.py")), str(self.port or 0)]
        with self.log.open("w") as log:
            # MineRL writes a folder of logs wherever it runs.
            return Popen(command, stdin=PIPE, stdout=PIPE, stderr=log, text=True, cwd=self.log.parent)

    def _ask(self, request: Mapping[str, Any], seconds: float, task: str) -> dict[str, Any]:
        if self.process is None:
            raise BodyError("MineRL is not running")
        replies: list[dict[str, Any]] = []
        # A pipe has no timeout of its own.
        errand = Thread(target=_exchange, args=(self.process, request, replies), daemon=True)
        errand.start()
        try:
            errand.join(seconds)
        finally:
            if not replies:
                self._kill()
        if self.process is None:
            raise BodyError(f"MineRL did not {task} within {seconds:g} s; see {self.log}")
        if "error" in replies[0]:
            self.close()
            raise BodyError(self._explain(replies[0]["error"], task))
        return replies[0]

    def _explain(self, cause: str, task: str) -> str:
        if cause.startswith("PackageNotFoundError"):
            return (
                f"{self.python} has no MineRL: install MineRL 0.4.4 in an environment of its own, as in "
                f"docs/malmo-minerl.md, and name its Python in {PYTHON_VARIABLE}"
            )
        cause = " ".join(cause.split())
        # A failed launch comes with all of Minecraft's output, of which the end says most.
        cause = cause if len(cause) <= _LONGEST_CAUSE else f"... {cause[-_LONGEST_CAUSE:]}"
        return f"MineRL could not {task}: {cause}; see {self.log}"


def _exchange(process: Popen[str], request: Mapping[str, Any], replies: list[dict[str, Any]]) -> None:
    assert process.stdin and process.stdout
    try:
        print(json.dumps(request), file=process.stdin, flush=True)
        replies.append(json.loads(process.stdout.readline()))
    except (OSError, ValueError):
        replies.append({"error": "its process stopped"})
