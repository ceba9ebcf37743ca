import os
from collections import namedtuple
from pathlib import Path

import pytest
from hypothesis import settings

from cogagent.cli import main

Finished = namedtuple("Finished", "status out err")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of oracles and corpora that COGAGENT_DATA names."""
    if not os.environ.get("COGAGENT_DATA"):
        pytest.skip("needs the oracle data: set COGAGENT_DATA to its folder")
    return Path(os.environ["COGAGENT_DATA"]).resolve()


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command line in a scratch folder, and gives its exit status, output and error output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COGAGENT_DEBUG", raising=False)

    def run(*words):
        try:
            main(list(map(str, words)))
            status = 0
        except SystemExit as stop:
            status = stop.code
        return Finished(status, *capsys.readouterr())

    return run
