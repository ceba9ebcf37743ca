import os

import pytest


@pytest.fixture(scope="session")
def minerl_python():
    """A Python that has MineRL 0.4.4, with or without its game."""
    if not os.environ.get("COGAGENT_MINERL_PYTHON"):
        pytest.skip("needs MineRL's Python code: set COGAGENT_MINERL_PYTHON as in docs/malmo-minerl.md")
    return os.environ["COGAGENT_MINERL_PYTHON"]
