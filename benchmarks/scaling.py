"""CPU time and peak memory of every command and public call, at its usual size and at ten times that.

    python benchmarks/scaling.py [--out FOLDER] [PATTERN ...]

Each measurement has a process of its own. A command's time is the whole process's; a call's is the call's alone, after
a small one that loads its code. Figures are kept in the folder, so a stopped run goes on. Cases whose names match a
PATTERN, such as 'memory *', are measured again. A quick run takes one small size.
"""

import argparse
import json
import os
import shlex
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path
from string import Formatter

import scaling_calls
import scaling_inputs
from scaling_commands import COMMANDS
from timing import QUICK, cost, lacking, print_table, sized

GROWTH = 10
CASES = COMMANDS | scaling_calls.CALLS
COLUMNS = ("", "size", "CPU s", "at 10×", "growth", "peak MB", "at 10×")


def sizes(case):
    if case.size is None:
        return [None]
    return [case.quick or max(1, case.size // GROWTH)] if QUICK else [case.size, GROWTH * case.size]


class Bench:
    """Runs cases in a scratch folder, where one case can read what another of the same size made."""

    def __init__(self, scratch):
        self.scratch = scratch

    def place(self, name, size):
        return self.scratch / f"{name.replace(' ', '_')}-{size}"

    def value(self, field, name, size):
        """What a {field} of a case's words stands for: its size, its own output, another's, or an input."""
        if field in ("n", "out"):
            return size if field == "n" else self.place(name, size)
        if field not in CASES:
            # Made in another process, since a child's peak memory starts at its parent's.
            return cost(["python", scaling_inputs.__file__, field, size or 0], cwd=self.scratch).output.strip()
        if not self.place(field, size).exists():
            self.measure(field, size)
        return self.place(field, size)

    def measure(self, name, size):
        """CPU seconds and peak MB."""
        case, environment = CASES[name], {}
        fields = [field for _, field, *_ in Formatter().parse(f"{case.words} {case.typed}") if field]
        values = {field: self.value(field, name, size) for field in fields}
        if case.cold:  # Hugging Face's models stay where they are.
            home = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "huggingface")
            environment = {"XDG_CACHE_HOME": tempfile.mkdtemp(dir=self.scratch), "HF_HOME": os.getenv("HF_HOME", home)}
        if name not in COMMANDS:
            spent = cost(["python", scaling_calls.__file__, name, size], environment, cwd=self.scratch)
            return float(spent.output.split()[-1]), spent.megabytes
        words = [word.format_map(values) for word in shlex.split(case.words)]
        with Path(case.typed.format_map(values) or os.devnull).open("rb") as typed:
            return cost(["cogagent", *words], environment, case.serves, cwd=self.scratch, stdin=typed)[:2]


def row(name, figures):
    case, (seconds, peak), (more, higher) = CASES[name], figures[0], figures[-1]
    count = sizes(case)[0]
    size = f"{count:,} {case.unit.removesuffix('s' * (count == 1))}{' †' * case.short}" if count else ""
    if len(figures) == 1:
        return [f"`{name}`", size, seconds, "", "", round(peak), ""]
    return [f"`{name}`", size, seconds, more, f"{more / seconds:.1f}", round(peak), round(higher)]


def main(patterns, out):
    names = [name for name in CASES if any(fnmatchcase(name, pattern) for pattern in patterns or "*")]
    if not names:
        sys.exit(f"no case matches; there are: {', '.join(CASES)}")
    out.mkdir(parents=True, exist_ok=True)
    kept, rows, problems = out / sized("figures.jsonl", "quick.jsonl"), {}, []
    known = dict(map(json.loads, kept.read_text("utf-8").splitlines())) if kept.exists() and not patterns else {}
    with tempfile.TemporaryDirectory() as scratch, kept.open("a", encoding="utf-8") as log:
        bench = Bench(Path(scratch))
        cost(["python", scaling_calls.__file__])
        for name in names:
            if remedy := lacking(*CASES[name].needs):
                print(f"`{name}` was left out: it needs {remedy}.")
                continue
            try:
                if name not in known:
                    known[name] = [bench.measure(name, size) for size in sizes(CASES[name])]
                    print(json.dumps([name, known[name]]), file=log, flush=True)
                rows[name] = row(name, known[name])
            except ChildProcessError as error:
                problems.append(str(error))
    for title, cases in (("Commands, start-up included", COMMANDS), ("Calls", scaling_calls.CALLS)):
        if own := [rows[name] for name in rows if name in cases]:
            print_table(title, COLUMNS, own)
    print("\n† Below the usual size, since ten times that would take too long.")
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", metavar="PATTERN")
    parser.add_argument("--out", type=Path, default=Path("runs/benchmarks/scaling"))
    main(**vars(parser.parse_args()))
