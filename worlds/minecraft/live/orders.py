"""Tasks given in chat."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from cogagent.errors import InputError
from cogagent.worlds.minecraft.live.tasks import Task

MOST_WAITING = 20


class Orders:
    """The tasks that the named players have asked for, oldest first. Anyone else's words are dropped."""

    def __init__(self, players: Iterable[str]) -> None:
        self.players = {name.lower() for name in players}
        self.waiting: deque[Task] = deque()

    def hear(self, chat: deque[tuple[str, str]]) -> bool:
        """Take all lines from ``chat``. Returns whether one said "stop", which also drops the tasks before it."""
        stop = False
        while chat:
            sender, text = chat.popleft()
            if sender.lower() not in self.players:
                continue
            if (words := text.lower().strip(".! ")) == "stop":
                self.waiting.clear()
                stop = True
            elif len(self.waiting) < MOST_WAITING:
                with suppress(InputError):  # the rest is conversation
                    order = f"{words} ".replace("follow me ", f"follow {sender} ")
                    self.waiting.append(Task.of(order))
        return stop
