"""A connection to the user's server, or to an embedded one with natural terrain, that is made again when lost."""

import math
import time
from collections.abc import Collection, Mapping
from contextlib import suppress

from cogagent.skills.body import Vector
from cogagent.worlds.minecraft.live.body import LiveBody, cell_of
from cogagent.worlds.minecraft.live.faults import LiveError
from cogagent.worlds.minecraft.live.login import Allow, Login
from cogagent.worlds.minecraft.live.packages import installed
from cogagent.worlds.minecraft.live.server import HOST, VERSION, EmbeddedServer
from cogagent.worlds.minecraft.live.terrain import Terrain
from cogagent.worlds.minecraft.live.view import View

JOIN_TRIES = 2
PAUSE_SECONDS = 5.0
"""Between two tries. Spigot and Paper turn away a second login within 4 s."""


class Session:
    """Joins ``login``'s server. With ``embedded``, it first starts that server, and gives the player ``items``.

    The body hears the chat of the players in ``heeds``.
    """

    def __init__(
        self,
        login: Login,
        embedded: bool,
        allow: Allow,
        items: Mapping[str, int],
        mineflayer: str | None,
        view: View,
        heeds: Collection[str],
    ) -> None:
        self.login, self.embedded, self.allow, self.items = login, embedded, allow, items
        self.mineflayer, self.view, self.heeds = mineflayer, view, heeds
        self.place: Vector | None = None
        """Where the embedded server puts the player, if not at its spawn."""
        self.server: EmbeddedServer | None = None
        self.terrain: Terrain | None = None
        self._left = -math.inf

    def join(self, seed: int) -> Terrain:
        """The terrain around a body that is in the game. ``seed`` shapes a new embedded server's."""
        if self.terrain is not None:
            return self.terrain
        for _ in range(JOIN_TRIES - 1):
            try:
                return self._join(seed)
            except LiveError as error:
                if not error.passing:
                    raise
        return self._join(seed)

    def _join(self, seed: int) -> Terrain:
        packages = installed(self.mineflayer, viewer=self.view.wanted)
        login, body = self.login, None
        if not self.embedded:
            time.sleep(max(0.0, self._left + PAUSE_SECONDS - time.monotonic()))
        elif self.server is None or not self.server.running:
            self.server = EmbeddedServer(packages, login.version or VERSION, "natural", seed)
        if self.server is not None:
            login = login.model_copy(update={"host": HOST, "port": self.server.port})
        try:
            body = LiveBody(packages, login, self.allow, swims=True, heeds=self.heeds)
            if self.server is not None:
                self.server.put(body.username, self.place and self.server.room_from(self.place), self.items)
            body.settle(body.teleports + self.embedded)
            self.view.follow(body)
        except BaseException:
            self._left = time.monotonic()
            if body is not None:
                body.close()
            raise
        self.terrain = Terrain(body, self.allow)
        return self.terrain

    def position(self) -> list[int] | None:
        """The player's block: as the embedded server has it, or the last one that another server did not correct."""
        if self.terrain is None:
            return None
        body = self.terrain.body
        with suppress(LiveError):
            body.settle()
            if self.server is not None and self.terrain.at(body.position) != "water":
                return list(cell_of(self.server.where(body.username, body.exact)))
        return list(body.position)

    def leave(self) -> None:
        """Leave the game."""
        if self.terrain is not None:
            self.terrain.body.close()
            self.terrain = None
            self._left = time.monotonic()

    def close(self) -> None:
        """Leave, and stop the embedded server."""
        self.leave()
        if self.server is not None:
            self.server.close()
            self.server = None
