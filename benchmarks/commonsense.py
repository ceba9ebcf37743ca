"""The `twc` config on each level, on `valid` and on our own unseen things, beside SceneIT's published figures.

The unseen games are built from worlds/text/household.yaml, and are the same on every machine. Arguments are passed on
as overrides of the `agent` condition's policy, such as `pictures=mulberry`; only that condition is then run.
"""

import sys
import tempfile

from timing import need, print_table, sized

import cogagent
from cogagent.reports.commonsense import TABLE_1


def spelt(normalised, steps, won):
    return f"{normalised['mean']:.2f} in {steps['mean']:.1f} ± {steps['high'] - steps['mean']:.1f}"


need("twc")
policy = dict(word.split("=", 1) for word in sys.argv[1:])
changes = {f"conditions.agent.policy.{name}": value for name, value in policy.items()}
names, rows = ["agent"] if policy else ["agent", "unprimed", "random"], []
for test, at in (("valid", 0), ("unseen", 2)):
    for level, (*_, sceneit) in list(TABLE_1.items())[: sized(None, 1)]:
        with tempfile.TemporaryDirectory() as folder:
            settings = {
                "world.level": level,
                "world.test": test,
                **changes,
                **sized({}, {"seeds": 1, "budget.train": 2}),
            }
            summary = cogagent.run("twc", settings, only=names, out=folder, workers=1).summary
        cells = [spelt(**own) for own in summary["conditions"].values()]
        seconds = summary["cpu_seconds"] / summary["seeds"]["agent"]
        rows.append((test, level, *cells, f"{sceneit[at]:.2f} in {sceneit[at + 1]:.1f}", seconds))
print_table("Normalised score, and steps", ("test", "level", *names, "SceneIT", "CPU seconds a seed"), rows)
