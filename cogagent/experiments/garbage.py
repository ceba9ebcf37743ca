"""Frees finished agents at once.

An agent often refers to itself, through a cache of one of its methods, so only the collector can free it. The
collector counts objects and not bytes, and would let a dozen dead networks pile up before it looked at them.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def swept() -> Iterator[None]:
    """Free the cycles that the block leaves. Older objects are set aside, so a collection in the block is cheap."""
    gc.freeze()
    try:
        yield
    finally:
        gc.collect()
        gc.unfreeze()
