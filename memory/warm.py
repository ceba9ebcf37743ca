"""Compiles the associative memory's kernels ahead of use."""

from functools import cache
from itertools import permutations

from cogagent.memory.associative import AssociativeMemory


@cache
def warm_up() -> None:
    """Call each kernel once, so that processes started later find them all in numba's cache."""
    memory = AssociativeMemory()
    names = [str(number) for number in range(200)]
    memory.observe(names)
    memory.observe_batch([names])
    memory.explain(names)
    memory.choose(names, names)
    memory.choose_batch([names], names)
    memory.choose_batch([names], names[:1])
    AssociativeMemory(pairs=True).choose_batch(permutations(names[:3]), names[:1])
    AssociativeMemory().merge(memory)
