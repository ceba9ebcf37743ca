"""What the benchmarks share: their quick sizes, what they need, timing in CPU seconds, and printing a table."""

import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

QUICK_VARIABLE = "COGAGENT_BENCHMARK_QUICK"
QUICK = bool(os.environ.get(QUICK_VARIABLE))
LACKING = 69
"""The exit status of a benchmark that this machine cannot run: sysexits' EX_UNAVAILABLE."""
BIN = Path(sys.executable).parent


def sized(full, quick):
    """A size for a run that gives figures, or for a quick one that shows only that the benchmark works."""
    return quick if QUICK else full


def _has_models():
    from cogagent.quests.recipes.corpus import load_corpus
    from cogagent.quests.recipes.training import model_files

    return _has_data("recipes") and all(map(Path.exists, model_files(load_corpus("recipes")).values()))


def _has_generator():
    from cogagent import data
    from cogagent.neural.meanings import Meanings
    from cogagent.neural.pictures.album import read_album
    from cogagent.neural.pictures.imagination import default_path

    return _has_data("mulberry") and default_path(read_album(data.find("mulberry"), 64), Meanings()).exists()


def _has_data(name):
    from cogagent import data

    return data.is_here(name)


_REMEDIES = {
    "node": (partial(shutil.which, "node"), "Node.js 20"),
    "minerl": (partial(os.getenv, "COGAGENT_MINERL_PYTHON"), "COGAGENT_MINERL_PYTHON, as in docs/malmo-minerl.md"),
    "english": (partial(find_spec, "en_core_web_sm"), "`python -m spacy download en_core_web_sm`"),
    "models": (_has_models, "`cogagent quest train --corpus recipes`"),
    "generator": (_has_generator, "`cogagent pictures train`"),
}


def lacking(*wanted):
    """How to get those of the ``wanted`` that are not here. A name is a key of ``_REMEDIES``, or a data set's."""
    remedies = (_REMEDIES.get(name, (partial(_has_data, name), f"`cogagent data {name}`")) for name in wanted)
    return " and ".join(remedy for is_here, remedy in remedies if not is_here())


def stop_for(remedy):
    """End a benchmark that this machine cannot run yet."""
    print(f"needs {remedy}", file=sys.stderr)
    sys.exit(LACKING)


def need(*wanted):
    """Stop unless all are here."""
    if remedy := lacking(*wanted):
        stop_for(remedy)


def race(contestants, rounds=7):
    """The best CPU seconds of each function. They take turns, so that a busy machine slows them alike."""
    best = dict.fromkeys(contestants, math.inf)
    for _ in range(sized(rounds, min(rounds, 1)) + 1):
        for name, function in contestants.items():
            started = time.process_time()
            function()
            best[name] = min(best[name], time.process_time() - started)
    return best


class Lacking(ChildProcessError):
    """A benchmark could not run here. The message says what it needs."""


class Cost(NamedTuple):
    """Of a process and its children, start-up included. The memory is the peak of the largest."""

    seconds: float
    megabytes: float
    output: str


def cost(words, environment=None, serves=False, **options):
    """Run a program of this Python's environment. One that ``serves`` is stopped once it has printed an address."""
    words = [sys.executable if words[0] == "python" else BIN / words[0], *map(str, words[1:])]
    options |= {"env": os.environ | (environment or {}), "stdout": subprocess.PIPE, "text": True}
    with tempfile.TemporaryFile("w+") as errors, subprocess.Popen(words, stderr=errors, **options) as process:
        if served := serves and any("127.0.0.1" in line for line in process.stdout):
            process.kill()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status and not served:
            errors.seek(0)
            raise _failure(words, os.waitstatus_to_exitcode(status), errors.read().strip())
    return Cost(usage.ru_utime + usage.ru_stime, megabytes(usage), output)


def _failure(words, status, errors):
    last = errors.rpartition("\n")[2]
    if status == LACKING:
        return Lacking(last)
    if module := re.match(r"ModuleNotFoundError: No module named '(?!cogagent)(\w+)", last):
        return Lacking(f"needs {module[1]}: `pip install '.[dev]'`")
    return ChildProcessError(f"{' '.join(map(str, words))} failed:\n{errors[-3000:]}")


def megabytes(usage):
    """The peak in a process's resource usage, which macOS gives in bytes and Linux in KiB."""
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def print_table(title, columns, rows):
    """Print a Markdown table."""
    print(f"\n{title}\n")
    for row in (columns, ["---"] * len(columns), *rows):
        print("| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
