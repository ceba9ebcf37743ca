"""Runs every benchmark, one at a time, and keeps what each prints. Run it again to go on after a stop or a failure.

python benchmarks/run_all.py [--out FOLDER] [NAME ...]

A benchmark is any script here that can be run, or one part of a script that has several.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
PARTS = {"quests": ("speed", "won"), "recipes": ("reading", "parser", "pairs", "redraws")}
FIRST = ("valid_actions_peer",)
"""Others read what these leave."""
APART = ("run_all", "timing", "sceneit_unseen")
"""These are no benchmarks, or need the folder of a finished run."""


def benchmarks():
    """Each benchmark's name, and its arguments for Python."""
    scripts = sorted(
        (path for path in HERE.glob("*.py") if path.stem not in APART), key=lambda p: (p.stem not in FIRST, p)
    )
    for script in scripts:
        for part in [[part] for part in PARTS.get(script.stem, ())] or [[]]:
            yield "-".join([script.stem, *part]), [script, *part]


def main():
    known = dict(benchmarks())
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {', '.join(known)}")
    parser.add_argument("--out", type=Path, default=Path("runs/benchmarks"))
    args, failed = parser.parse_args(), []
    if unknown := [name for name in args.names if name not in known]:
        parser.error(f"there is no benchmark '{unknown[0]}'; choose from {', '.join(known)}")
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.names or known:
        if not (result := args.out / f"{name}.md").exists():
            started = time.monotonic()
            done = subprocess.run([sys.executable, *known[name]], stdout=subprocess.PIPE, text=True)
            if done.returncode:
                failed.append(name)
                continue
            result.write_text(f"# {name} ({time.monotonic() - started:.0f} s)\n{done.stdout}", "utf-8")
        print(result.read_text("utf-8"), flush=True)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
