from contextlib import ExitStack, closing
from itertools import count, product

import pytest

from cogagent import MinecraftAgent
from cogagent.worlds.minecraft.live import session
from cogagent.worlds.minecraft.live.body import LiveBody
from cogagent.worlds.minecraft.live.login import Allow, Login
from cogagent.worlds.minecraft.live.packages import installed
from cogagent.worlds.minecraft.live.server import HOST, EmbeddedServer

_numbers = count()


class Yard:
    """Stands for a user's own server: a flying-squid that the agent did not start, with a fenced bedrock floor.

    Players join at (-8, 64, -8). The floor is 5 blocks wide, from x = -10 to -6, and runs from z = -9 to 20.
    """

    def __init__(self, server, stack, folder):
        self.server, self.stack, self.memory = server, stack, folder / "memory.safetensors"
        self.address = {"host": HOST, "port": server.port}
        self.build()

    def build(self, *boxes):
        """Replace all that stands in the yard with these (low corner, high corner, block) boxes."""
        frame = [((-11, 58, -10), (-5, 69, 21), "bedrock"), ((-10, 64, -9), (-6, 69, 20), "air")]
        self.blocks = {}
        for low, high, block in (*frame, *boxes):
            self.blocks |= dict.fromkeys(product(*map(range, low, (end + 1 for end in high))), block)
        self.server.build(self.blocks)

    def changed(self):
        """The places whose block is no longer the one that was built, by the server's own account."""
        found = zip(self.blocks, self.server.blocks(list(self.blocks)), strict=True)
        return [place for place, block in found if block != self.blocks[place]]

    def agent(self, items=(), **settings):
        agent = MinecraftAgent(self.memory, username=f"agent{next(_numbers)}", **self.address, **settings)
        self.stack.enter_context(agent)
        self.put(agent.world.session.terrain.body, None, dict(items))
        return agent

    def player(self, name, position=None):
        body = LiveBody(installed(), Login(username=name, **self.address), Allow())
        self.put(self.stack.enter_context(closing(body)), position, {})
        return body

    def put(self, body, position, items):
        body.wait(0)
        self.server.put(body.username, position, items)
        body.settle(body.teleports + 1)


@pytest.fixture(scope="package")
def server():
    with closing(EmbeddedServer(installed())) as started:
        yield started


@pytest.fixture
def yard(server, tmp_path):
    with ExitStack() as stack:
        yield Yard(server, stack, tmp_path)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Keeps tests away from the user's own memory, and spares them the pause between two logins."""
    monkeypatch.setattr("cogagent.experiments.playing.user_data_path", lambda name: tmp_path / "data")
    monkeypatch.setattr(session, "PAUSE_SECONDS", 0.3)
