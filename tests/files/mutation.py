"""Seeded changes to text and to plain data."""

import copy
import signal
from contextlib import contextmanager

from cogagent.errors import CogagentError

PIECES = [*"()[]{}\"'$-+*/^%.,:;|=<>!~#&\\\n\t 01e_\0²İ\u0301\u2028🙂", "of ", "and ", "the ", "1e999", "9" * 5000]
VALUES = [None, True, 0, -1, 1.5, 10**30, 1e308, "", "x", "$x", "$a +", "nil", "../x", "~nobody/x", "\0", "é\n", "{0}"]
VALUES += ["x" * 300, [], [[]], [None], [1, "a"], {}, {"a": {}}, [{}], {"kind": []}, {"kind": "random"}]


def mutated_text(text, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 0, 1, 2, 5, 20])
        text = text[:start] + rng.choice([*PIECES, "", "", text[start:end] * 2]) + text[end:]
    return text


def pumped(text, rng, length):
    """The text with one short piece repeated, as makes a regular expression backtrack or a parser recurse."""
    at = rng.randrange(len(text))
    piece = rng.choice([text[at : at + rng.randint(1, 5)], *" ([1\n"])
    return text[:at] + piece * (length // len(piece)) + rng.choice(["", "!", text[at:]])


def mutated_data(data, rng):
    """A copy with one value, or one key, deleted or replaced."""
    parent = data = copy.deepcopy(data)
    while True:
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (isinstance(parent[key], dict | list) and parent[key] and rng.random() < 0.85):
            break
        parent = parent[key]
    value, draw = copy.deepcopy(rng.choice(VALUES)), rng.random()
    if draw < 0.1:
        del parent[key]
    elif draw < 0.25 and isinstance(parent, dict) and not isinstance(value, dict | list):
        parent[value] = parent.pop(key)
    else:
        parent[key] = value
    return data


def refusals(read, inputs):
    """How many of the inputs are refused. Any error but ours is raised, with its input."""
    count = 0
    for each in inputs:
        try:
            read(each)
        except CogagentError:
            count += 1
        except BaseException as error:
            error.add_note(f"on {each!r:.2000}")
            raise
    return count


@contextmanager
def no_hang(cpu_seconds=20):
    """Fails work that should take a hundredth of this. Other processes' load does not count."""

    def stop(*_):
        raise AssertionError("it hangs")

    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
