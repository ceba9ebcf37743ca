import subprocess
import sys

import pytest

from cogagent.registry import catalog


def test_help_loads_nothing_heavy():
    script = "import sys; from cogagent.cli import main; main([]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "replay" in loaded
    assert not {"numpy", "numba", "pydantic", "rich", "yaml"} & set(loaded)


@pytest.mark.parametrize("command", catalog()["command"])
def test_each_command_has_help(cli, command):
    status, text, _ = cli(command, "--help")
    assert (status, text.startswith(f"usage: cogagent {command}")) == (0, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["rnu"], "did you mean 'run'?"),
        (["run", "minecraft-maz"], "did you mean 'minecraft-maze'?"),
        (["run", "missing.yaml"], "missing.yaml: No such file"),
        (["run", "minecraft-maze", "--workers", "0"], "a whole number from 1"),
        (["list", "maze-nois"], "did you mean 'maze-noise'?"),
        (["replay", "."], "not a run folder"),
        (["data", "minecraft-wik"], "did you mean 'minecraft-wiki'?"),
    ],
)
def test_mistakes_go_to_standard_error(cli, words, message):
    status, out, errors = cli(*words)
    assert (status, out, message in errors) == (2, "", True)
