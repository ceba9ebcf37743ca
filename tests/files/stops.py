"""Runs a command once into "whole", and then into "stopped" with a kill or a Ctrl-C at one random write after another.

A write is counted by Python's audit events, so the moments do not depend on the clock. "@" stands for the folder.
"""

import json
import os
import signal
import sys
from itertools import count
from pathlib import Path
from random import Random

from safetensors.numpy import load_file

from cogagent import data
from cogagent.cli import main
from cogagent.reports import builder


def run(folder, words):
    Path(folder).mkdir(exist_ok=True)
    os.environ["COGAGENT_DATA"] = os.environ["DATA"].replace("@", folder)
    main([word.replace("@", folder) for word in words])


def stopped(words, write, stop):
    """The exit status of a fork that is sent the signal just before one of its writes."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    writes = count(1)

    def hook(event, args):
        changes = event in ("os.rename", "os.remove", "os.truncate") or (event == "open" and args[2] & os.O_CREAT)
        if changes and "stopped" in str(args[0]) and next(writes) == write:
            signal.raise_signal(stop)

    sys.addaudithook(hook)
    try:
        run("stopped", words)
    except SystemExit as error:
        os._exit(error.code)
    os._exit(0)


def finished_cells():
    """Also opens each stored file, so that a torn one raises."""
    for path in Path("stopped").rglob("*.safetensors"):
        load_file(path)
    for path in Path("stopped").rglob("*.json"):
        json.loads(path.read_bytes())
    return {path: path.stat().st_mtime_ns for path in Path("stopped").rglob("done.json")}


if __name__ == "__main__":
    rng, words = Random(sys.argv[1]), sys.argv[2:]
    builder.write_report = lambda result: None
    data.FILES = os.environ.get("SERVER", "http://127.0.0.1:0")
    run("whole", words)
    sys.stdout.flush()
    kept = {}
    for stops in count():
        stop = (signal.SIGKILL, signal.SIGINT)[stops % 2]
        status = stopped(words, rng.randint(1 + stops // 2, 2 + stops * 3 // 2), stop)
        assert status in (0, 1 if stop == signal.SIGINT else -stop), status
        assert kept.items() <= (kept := finished_cells()).items()
        if not status:
            print(stops)
            break
