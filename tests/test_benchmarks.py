"""The benchmarks' machinery. Nothing here asserts a time."""

import argparse
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from cogagent.registry import catalog

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


def script(name, *words, **environment):
    command = [sys.executable, BENCHMARKS / f"{name}.py", *words]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


@pytest.mark.parametrize("command", catalog()["command"])
def test_every_command_and_action_is_timed(monkeypatch, command):
    monkeypatch.syspath_prepend(BENCHMARKS)
    timed = [f"{case.words} " for case in import_module("scaling_commands").COMMANDS.values()]
    parser = argparse.ArgumentParser()
    import_module(catalog()["command"][command]["target"]).configure(parser)
    actions = parser._subparsers._group_actions[0].choices if parser._subparsers else [""]
    for action in actions:
        assert any(words.startswith(f"{command} {action}".strip() + " ") for words in timed), action


def test_scaling_measures_a_command_and_a_call_at_both_sizes(tmp_path):
    done = script("scaling", "malmo mission", "KnowledgeGraph.see", "--out", tmp_path, COGAGENT_BENCHMARK_QUICK="")
    rows = [line.strip("| ").split(" | ") for line in done.stdout.splitlines() if line.startswith("| `")]
    assert [row[:2] for row in rows] == [["`malmo mission`", "20 sections"], ["`KnowledgeGraph.see`", "200 rooms"]]
    assert all(len(row) == 7 and min(map(float, row[2:])) > 0 for row in rows)


def test_run_all_names_what_is_missing_and_keeps_what_ran(tmp_path):
    words = ["--quick", "--out", tmp_path, "recalled_actions", "malmo"]
    done = script("run_all", *words, COGAGENT_DATA=str(tmp_path / "none"), COGAGENT_MINERL_PYTHON="")
    assert (done.returncode, done.stderr) == (1, "recalled_actions needs `cogagent data jericho`\n")
    assert "malmoenv alone" in done.stdout and "MineRL was left out" in done.stdout
    assert script("run_all", "--quick", "--out", tmp_path, "malmo").stdout == done.stdout
