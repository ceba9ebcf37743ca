import pytest

from cogagent.skills import Skill
from cogagent.worlds.text.jericho import JerichoWorld


@pytest.fixture
def story(data):
    """The path of a game, by name."""
    return lambda name: next((data / "jericho").glob(f"{name}.z?"))


@pytest.fixture
def plain(story):
    """A game in plain Jericho, at its start."""
    from jericho import FrotzEnv

    def start(name, seed=None):
        env = FrotzEnv(str(story(name)), seed)
        env.opening = env.reset()[0]
        return env

    return start


@pytest.fixture
def played(story):
    """A world in which some commands have been played."""

    def play(name, *commands, **settings):
        world = JerichoWorld(story(name), **settings)
        world.reset(0)
        for command in commands:
            world.step(Skill(command))
        return world

    return play
