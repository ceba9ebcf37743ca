"""Quest generation: the time for a verified game beside `tw-make tw-cooking`, and 100 quests played in plain TextWorld.

python benchmarks/quests.py speed|won. Both need `cogagent data recipes` and `cogagent quest train`.
"""

import itertools
import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import cost, need, print_table, sized

ROUNDS = sized(5, 1)
BATCH = sized(20, 2)
LM_BATCH = sized(10, 2)


def speed(out):
    """The commands take turns. TextWorld's cooking games have 1, 6, 9 or 12 rooms, and at most 5 ingredients."""

    def theirs(rooms, seed):
        options = f"--recipe 4 --take 4 --cook --cut --open --go {rooms} --seed {seed} --silent".split()
        return cost(["tw-make", "tw-cooking", *options, "--output", out / f"tw-{rooms}-{seed}.z8"]).seconds

    def ours(options, seed, **environment):
        words = ["cogagent", "quest", "make", "--corpus", "recipes", *options.split(), "--seed", seed, "--out", out]
        return cost(words, environment).seconds

    def first_of_its_map(seed):
        """The other map's quest has read the corpus, and nothing else in the cache serves this one."""
        ours("--rooms 1", seed, XDG_CACHE_HOME=(cache := str(out / f"read-{seed}")))
        return ours("--rooms 5", seed, XDG_CACHE_HOME=cache)

    commands = {
        ("tw-make, 4 ingredients", 1): lambda seed: theirs(1, seed),
        ("quest make, 4 ingredients", 1): lambda seed: ours("--rooms 1", seed),
        ("tw-make, 4 ingredients", 6): lambda seed: theirs(6, seed),
        ("quest make, 4 ingredients", 5): lambda seed: ours("--rooms 5", seed),
        ("quest make, 8 ingredients", 5): lambda seed: ours("--rooms 5 --ingredients 8", seed),
        (f"quest make, 4 ingredients, each of {BATCH}", 5): lambda seed: (
            ours(f"--rooms 5 --count {BATCH}", seed) / BATCH
        ),
        ("quest make, 4 ingredients, the first of its theme and map", 5): first_of_its_map,
        ("quest make, 4 ingredients, empty cache", 5): lambda seed: ours(
            "--rooms 5", seed, XDG_CACHE_HOME=str(out / f"cache-{seed}")
        ),
    }
    commands["quest make --method lm, 4 ingredients", 5] = lambda seed: ours("--rooms 5 --method lm", seed)
    commands[f"quest make --method lm, 4 ingredients, each of {LM_BATCH}", 5] = lambda seed: (
        ours(f"--rooms 5 --method lm --count {LM_BATCH}", seed) / LM_BATCH
    )
    for rooms in (1, 5):
        ours(f"--rooms {rooms}", 0)
    times = [[command(seed) for command in commands.values()] for seed in range(1, ROUNDS + 1)]
    seconds = dict(zip(commands, map(median, zip(*times, strict=True)), strict=True))
    rows = [
        (name, rooms, each, seconds["tw-make, 4 ingredients", 1 if rooms == 1 else 6] / each)
        for (name, rooms), each in seconds.items()
    ]
    print_table(f"One game, median of {ROUNDS}", ["command", "rooms", "CPU seconds", "times as fast"], rows)


def won(out):
    """A quest counts if every command was admissible, and the last one won with the maximum score."""
    import textworld

    from cogagent.quests import make_quests
    from cogagent.quests.recipes.corpus import load_corpus

    def wins(quest):
        env = textworld.start(str(quest.story), textworld.EnvInfos(admissible_commands=True, max_score=True))
        state, admissible = env.reset(), True
        for command in state["extra.walkthrough"]:
            admissible &= command in state.admissible_commands
            state, score, _ = env.step(command)
        return admissible and state.won and score == state.max_score

    known, rows = set(map(frozenset, load_corpus("recipes"))), []
    for method, count in (("markov", sized(10, 1)), ("random", sized(10, 1)), ("lm", sized(5, 1))):
        quests = [
            quest
            for seed, (size, rooms) in enumerate(itertools.product(sized((4, 8), (4,)), (1, 5)), 100)
            for quest in make_quests(
                out, method, ingredients=size, rooms=rooms, count=count, seed=seed, corpus="recipes"
            )
        ]
        new = sum({item.written for item in quest.design.ingredients} not in known for quest in quests)
        lengths = [len(quest.walkthrough) for quest in quests]
        rows.append((method, len(quests), sum(map(wins, quests)), new, f"{min(lengths)} to {max(lengths)}"))
    print_table(
        f"{sized('4 and 8', '4')} ingredients in both maps",
        ["method", "quests", "won", "not in the corpus", "commands"],
        rows,
    )


if __name__ == "__main__":
    need("recipes", "models")
    with tempfile.TemporaryDirectory() as scratch:
        {"speed": speed, "won": won}[sys.argv[1]](Path(scratch))
