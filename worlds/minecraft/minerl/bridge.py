"""Runs MineRL for ``MineRLLink``: a line of JSON in, a line of JSON out. It holds no decisions.

This is a script for MineRL's Python, which may be as old as 3.8. Its argument is the port of a running game, or 0.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.metadata import version
from typing import Any


class Bridge:
    """One MineRL environment, whose course changes at each reset."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.env: Any = None

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """The reply to ``{"mission": XML}`` or ``{"commands": [...]}``."""
        if "mission" in request:
            self.env = self.env or self._make(request["mission"])
            self.env.task.mission = request["mission"]
            self.env.reset()
            return {}
        for action in self.env.task.actions(request["commands"]):
            observation, _, done, info = self.env.step(action)
            if "error" in info:  # MineRL then makes up a random observation.
                return {"error": "the connection to its Minecraft broke"}
            if done:
                return {"done": True}
        return {"observation": self.env.task.report(observation)}

    def _make(self, mission: str) -> Any:
        if not (found := version("minerl")).startswith("0.4."):
            raise RuntimeError(f"this is MineRL {found}, and cogagent needs 0.4.4, which is built on Malmo")
        manager = import_module("minerl.env.malmo").InstanceManager
        instances = [manager.add_existing_instance(self.port)] if self.port else []
        for instance in instances:
            instance.launch()
        # Fault tolerance would have the launch script start Minecraft again and again.
        return import_module("spec").CourseSpec(mission).make(instances=instances, is_fault_tolerant=False)


def main() -> None:
    """Answer until the input ends. What MineRL prints goes to standard error."""
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    bridge = Bridge(int(sys.argv[1]))
    for line in sys.stdin:
        try:
            reply = bridge.answer(json.loads(line))
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(reply), file=replies, flush=True)
    if bridge.env is not None:
        bridge.env.close()


if __name__ == "__main__":
    main()
