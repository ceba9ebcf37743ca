import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of oracles and corpora that COGAGENT_DATA names."""
    if not os.environ.get("COGAGENT_DATA"):
        pytest.skip("needs the oracle data: set COGAGENT_DATA to its folder")
    return Path(os.environ["COGAGENT_DATA"]).resolve()
