"""The priming paper's Figure 1 and Table 1, for a run of tool choices."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from cogagent.experiments.result import Result
from cogagent.reports.blocks import Plot, Section, Table
from cogagent.reports.plots import band, by_seed, confusions, panels
from cogagent.worlds.minecraft.tools import TOOLS

MAX_BLOCKS = 20
PAPER_TABLE = "softmax-primed"
"""The condition that the paper tabulates."""

Lines = Sequence[Mapping[str, Any]]


def sections(result: Result) -> Iterator[Section]:
    """Reward and regret over the tries, first choices, and the priors and values of one run."""
    conditions = by_seed(line for line in result.episodes if "best" in line)
    if not conditions:
        return
    yield Section("Reward and regret", [_curves(conditions), _first_tries(conditions)])
    shown = [name for name in (PAPER_TABLE, "agent") if name in conditions] or list(conditions)[-1:]
    for name in shown:
        if lines := [line for line in conditions[name][0] if "values" in line][:MAX_BLOCKS]:
            yield Section(f"Priors and learned values: {name}", list(_tables(lines)))


def _curves(conditions: Mapping[str, Sequence[Lines]]) -> Plot:
    figure, (reward, regret) = panels(2, height=3.2)
    for name, seeds in conditions.items():
        tries = max(line["steps"] for lines in seeds for line in lines)
        right, wrong = np.zeros((2, len(seeds), tries))
        for seed, lines in enumerate(seeds):
            for line in lines:
                best = np.array([tool in line["best"] for tool in line["actions"]], bool)
                right[seed, : len(best)] += best
                wrong[seed, : len(best)] += ~best
        band(reward, np.arange(1, tries + 1), right.cumsum(axis=1), name)
        band(regret, np.arange(1, tries + 1), wrong.cumsum(axis=1), name)
    reward.set(xlabel="try", ylabel="cumulative reward")
    regret.set(xlabel="try", ylabel="cumulative regret")
    reward.legend()
    return Plot("reward-and-regret", figure, "Tries with the fastest tool and without it, summed over the blocks.")


def _first_tries(conditions: Mapping[str, Sequence[Lines]]) -> Plot:
    tools = list(TOOLS)
    counts = {name: np.zeros((len(tools), len(tools)), int) for name in conditions}
    for name, seeds in conditions.items():
        for line in (line for lines in seeds for line in lines if line["actions"][:1] and line["actions"][0] in TOOLS):
            first = line["actions"][0]
            counts[name][tools.index(first if first in line["best"] else line["best"][0]), tools.index(first)] += 1
    return confusions("first-tries", counts, tools, "The first tool tried on each block.", "fastest")


def _tables(lines: Lines) -> Iterator[Table]:
    captions = {
        "priors": "The first seed's priors. An asterisk marks the fastest tool, and bold the highest value.",
        "values": "Its values after the last try, with the number of tries in brackets.",
    }
    for field, caption in captions.items():
        rows, strong = [], set()
        for number, line in enumerate(lines):
            values = [line[field].get(tool, 0.0) for tool in TOOLS]
            marks = [" *" * (tool in line["best"]) for tool in TOOLS]
            tries = [f" ({line['actions'].count(tool)})" * (field == "values") for tool in TOOLS]
            rows.append([line["block"], *(f"{v:.2f}{t}{m}" for v, t, m in zip(values, tries, marks, strict=True))])
            if values.count(max(values)) == 1:
                strong.add((number, 1 + values.index(max(values))))
        yield Table(["block", *TOOLS], rows, caption, strong)
