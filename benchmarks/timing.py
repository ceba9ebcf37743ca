"""What the benchmarks share: timing in CPU seconds, and printing a table."""

import math
import time


def race(contestants, rounds=7):
    """The best CPU seconds of each function. They take turns, so that a busy machine slows them alike."""
    best = dict.fromkeys(contestants, math.inf)
    for _ in range(rounds + 1):
        for name, function in contestants.items():
            started = time.process_time()
            function()
            best[name] = min(best[name], time.process_time() - started)
    return best


def print_table(title, columns, rows):
    """Print a Markdown table."""
    print(f"\n{title}\n")
    for row in (columns, ["---"] * len(columns), *rows):
        print("| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
