"""What is too large or too deep is refused by a process that has little memory and little time."""

import gzip
import json
import re
import subprocess
import sys
import tarfile
from xml.etree.ElementTree import fromstring

import pytest

from cogagent.worlds.minecraft.malmo import mission_xml, mod
from cogagent.worlds.minecraft.maze import MazeWorld

CAPPED = """
import contextlib, io, json, resource, sys
import psutil
import cogagent.experiments.config, cogagent.neural.pictures.album, cogagent.quests.making, cogagent.worlds.text.jericho
from cogagent.cli import main

memory = psutil.Process().memory_info().vms + 600_000_000
resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
resource.setrlimit(resource.RLIMIT_CPU, (100, 100))
for command in sys.argv[1:]:
    with contextlib.redirect_stderr(io.StringIO()) as errors, contextlib.redirect_stdout(errors):
        try:
            main(command.split())
        except SystemExit as stop:
            print(json.dumps([command, stop.code, errors.getvalue()[-500:]]), file=sys.__stdout__, flush=True)
"""
PACKED = gzip.compress(b"a,b\n" * 1_000_000) * 260
LAUGHS = "a0: &a0 {k: 1}\n" + "".join(f"a{n}: &a{n} {{<<: [*a{n - 1}], x{n}: *a{n - 1}}}\n" for n in range(1, 40))
TRIALS = "check actr-paired world.trials=@"


def archive(kind, size):
    header = tarfile.TarInfo("a.bin")
    header.type, header.size = kind, size
    return gzip.compress(header.tobuf(tarfile.GNU_FORMAT)) + PACKED


def arrays(header, length=None):
    text = json.dumps({"__metadata__": {"cogagent": "{}"}, "a": header}).encode()
    return (length or len(text)).to_bytes(8, "little") + text + bytes(8)


def conditions(count):
    return f"trace: {[0] * 6000}\nconditions: { {number: {} for number in range(count)} }"


CASES = {
    "laughs.yaml": (LAUGHS, "check @", "limit of 500,000 values"),
    "echo.yaml": (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 100_000}]", "check @", "10 MB, with aliases expanded"),
    "merges.yaml": ("<<: [" + "".join(f"{{a{n}: 1}}," for n in range(60_000)) + "]", "check @", "no such setting"),
    "deep.yaml": ("- " * 1_000_000, "quest make --theme @", "deeper than the limit of 50"),
    "many.yaml": (conditions(1000), "check @", "limit of 5,000,000 values in all conditions"),
    "number.yaml": (
        "policy: {kind: rules, parameters: {lf: 1e308}}",
        "check @",
        "line 1: policy.parameters.lf: beyond",
    ),
    "budget.yaml": (f"budget: {{steps: {10**18}}}", "check @", "budget.steps: expected less than"),
    "seeds.yaml": (f"seeds: {10**18}", "check @", "seeds: expected less than"),
    "packed.csv.gz": (PACKED, TRIALS, "limit of 1000 MB"),
    "long.csv": ("a\n" + "1\n" * 5_000_001, TRIALS, "limit of 5,000,000 rows"),
    "wide.csv": (",".join(map(str, range(20_000))) + "\n1\n", TRIALS, "limit of 16,384 columns"),
    "sparse.csv": (",".join(map(str, range(10_000))) + "\n" + "1\n" * 100_000, TRIALS, "limit of 5,000 rows"),
    "name.tar.gz": (archive(tarfile.GNUTYPE_LONGNAME, 3 * 10**9), "pictures check @", "damaged"),
    "large.tar.gz": (archive(tarfile.REGTYPE, 5 * 10**9), "pictures check @", "limit of 4 GB"),
    "album/deep.svg": (
        f"<svg>{'<g>' * 100_000}{'</g>' * 100_000}</svg>",
        "pictures check album",
        "limit of 200 levels",
    ),
    "deep.json": ("[" * 1_000_000, "check twc world.game=@", "nested too deeply"),
    "number.json": ("9" * 1_000_000, "check twc world.game=@", "too many digits"),
    "deep.jsonl": ('{"a":' * 1_000_000, "quest make --corpus @", "line 1: this recipe is not valid JSON"),
    "list.jsonl": (json.dumps({"ingredients": str(["a"] * 10**6)}), "quest make --corpus @", "longer than the limit"),
    "run/summary.json": ("[" * 1_000_000, "replay run", "nested too deeply"),
    "header": (arrays({}, 2**62), "memory show @", "damaged"),
    "shape": (arrays({"dtype": "U8", "shape": [2**40], "data_offsets": [0, 2**40]}), "memory show @", "damaged"),
    "type": (arrays({"dtype": "F8_E4M3", "shape": [8], "data_offsets": [0, 8]}), "memory show @", "damaged"),
}


def test_malmos_stand_in_takes_the_longest_course_and_no_vast_one():
    world = MazeWorld(sections=500, width=31)
    world.reset(0)
    mission = mission_xml(world.course)
    assert mod._size(fromstring(mission)) < mod.MAX_PLACES
    with pytest.raises(ValueError, match="too large"):
        mod.Mod(fromstring(re.sub('x2="[^"]*', 'x2="9999', mission)))


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder, commands = tmp_path_factory.mktemp("limits"), {}
    for name, (content, command, _) in CASES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        commands[command.replace("@", name)] = name
    done = subprocess.run([sys.executable, "-c", CAPPED, *commands], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout, done.stderr)
    return {commands[command]: rest for command, *rest in map(json.loads, done.stdout.splitlines())}


@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_by_name_and_cause(outcomes, name):
    status, message = outcomes[name]
    assert (status, name in message, CASES[name][2] in message) == (2, True, True), message
