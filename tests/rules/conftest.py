from textwrap import dedent, indent
from typing import NamedTuple

import pytest

from cogagent.experiments.config import Config
from cogagent.loop import Loop, Observer


class Tracing(Observer):
    def traces(self, episode):
        return True


class Played(NamedTuple):
    policy: object
    line: dict

    def events(self, *kinds):
        return [(each.time, each.detail) for each in self.policy.trace.events if each.event in kinds]

    @property
    def responses(self):
        return self.line["trials"]["response"]


@pytest.fixture
def write(tmp_path):
    """A config file whose policy starts on line 5."""

    def write(policy, world="{kind: task}"):
        path = tmp_path / "model.yaml"
        head = f"study: participants\nworld: {world}\npolicy:\n  kind: rules\n"
        path.write_text(head + indent(dedent(policy).lstrip("\n"), "  "))
        return path

    return write


@pytest.fixture
def play(write):
    """Check a model or a ready config, and trace one participant."""

    def play(policy, world="{kind: task}", seed=0, overrides={}):  # noqa: B006
        config = Config(policy if policy.startswith("actr-") else write(policy, world), overrides)
        config.check()
        (condition,) = config.conditions
        model = condition.policy.build()
        model.trace_limit = 10**6
        with config.locating(condition.name):
            (line,) = Loop([condition.world.build()], model, episodes=1, seed=seed, observer=Tracing())
        return Played(model, line)

    return play
