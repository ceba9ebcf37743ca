"""Tests the agents of a finished `sceneit-twc` run on other games, with no more training."""

import argparse
import tempfile

from timing import print_table

import cogagent
from cogagent.experiments.study import estimate


def tested(result, name, seed, games):
    own, cell = result.conditions[name], result.folder / "cells" / name / str(seed)
    config = own | {"seed": seed, "seeds": 1, "trace": "none", "budget": {"train": 0}}
    config["world"] = own["world"] | {"test": games}
    if own["budget"]["train"]:
        config |= {"policy": own["policy"] | {"load": str(cell)}, "memory": {"load": str(cell / "memory.safetensors")}}
    with tempfile.TemporaryDirectory() as scratch:
        return cogagent.run(config, out=scratch, workers=1).summary["conditions"]["default"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", help="the run's folder")
    parser.add_argument("games", nargs="?", default="unseen", help="a value of world.test (default: unseen)")
    args = parser.parse_args()
    result, rows = cogagent.Result(args.run), []
    for name, own in result.conditions.items():
        runs = [tested(result, name, seed, args.games) for seed in range(own["seed"], own["seed"] + own["seeds"])]
        score, steps = (estimate([run[metric]["mean"] for run in runs], 0) for metric in ("normalised", "steps"))
        rows.append([name, f"{score.mean:.2f} ({score.low:.2f}–{score.high:.2f})", f"{steps.mean:.1f}"])
    print_table(f"On {args.games}", ("condition", "normalised", "steps"), rows)
