"""Runs every benchmark, one at a time, and keeps what each prints. Run it again to go on after a stop or a failure.

python benchmarks/run_all.py [--quick] [--out FOLDER] [NAME ...]

A benchmark is any script here that can be run, or one part of a script that has several. One that lacks a data set, a
model or a program is passed over, and the last lines say how to get it.
"""

import argparse
import sys
from pathlib import Path

from timing import QUICK_VARIABLE, Lacking, cost

HERE = Path(__file__).parent
PARTS = {"quests": ("speed", "won"), "recipes": ("reading", "parser", "pairs", "redraws")}
FIRST = ("valid_actions_peer",)
"""Others read what these leave."""
APART = ("run_all", "timing", "scaling_calls", "scaling_commands", "scaling_inputs", "sceneit_unseen")
"""These are no benchmarks, or need the folder of a finished run."""


def benchmarks():
    """Each benchmark's name, and its arguments for Python."""
    scripts = sorted(
        (path for path in HERE.glob("*.py") if path.stem not in APART), key=lambda p: (p.stem not in FIRST, p)
    )
    for script in scripts:
        for part in [[part] for part in PARTS.get(script.stem, ())] or [[]]:
            yield "-".join([script.stem, *part]), [script, *part]


def result_of(name, words, out, quick):
    if not (result := out / f"{name}.md").exists():
        own = ["--out", out / name] if name == "scaling" else []
        spent = cost(["python", *words, *own], {QUICK_VARIABLE: "1" * quick})
        note = ", quick: too small to give figures" * quick
        result.write_text(f"# {name} ({spent.seconds:.0f} CPU seconds{note})\n{spent.output}", "utf-8")
    return result.read_text("utf-8")


def main():
    known = dict(benchmarks())
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {', '.join(known)}")
    parser.add_argument("--quick", action="store_true", help="the same code at small sizes, to see that it all works")
    parser.add_argument("--out", type=Path, default=Path("runs/benchmarks"), help="quick results go to quick/ in it")
    args, left = parser.parse_args(), []
    if unknown := [name for name in args.names if name not in known]:
        parser.error(f"there is no benchmark '{unknown[0]}'; choose from {', '.join(known)}")
    (out := args.out / "quick" if args.quick else args.out).mkdir(parents=True, exist_ok=True)
    for name in args.names or known:
        try:
            print(result_of(name, known[name], out, args.quick), flush=True)
        except Lacking as lack:
            left.append(f"{name} {lack}")
        except ChildProcessError as error:
            print(error, file=sys.stderr)
            left.append(f"{name} failed")
    sys.exit("\n".join(left) or None)


if __name__ == "__main__":
    main()
