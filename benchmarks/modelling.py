"""The rule engine beside pyactr, declarative memory beside PyACTUp, and instance-based choice beside PyIBL.

python benchmarks/modelling.py
"""

import random
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyactr
import pyactup
import pyibl
from timing import print_table

import cogagent
from cogagent.experiments.config import Config
from cogagent.loop import Loop
from cogagent.memory import DeclarativeMemory
from cogagent.memory.instances import InstanceAgent

CHUNKS = 10_000


def seconds(prepare: Callable[[], Callable[[], object]], calls: int = 1, repeats: int = 3) -> float:
    """The least CPU time of a call, over several repeats that each prepare it anew."""
    times = []
    for _ in range(repeats):
        call, start = prepare(), time.process_time()
        for _ in range(calls):
            call()
        times.append((time.process_time() - start) / calls)
    return min(times)


def our_count(length: int, participants: int) -> Callable[[], object]:
    """actr-count with a longer number line, through the loop."""
    numbers = [[f"n{number}", f"n{number + 1}"] for number in range(length + 1)]
    overrides = {"policy.facts.numbers.rows": numbers, "world.trials": [{"start": "n0", "end": f"n{length}"}]}
    (condition,) = Config("actr-count", overrides).conditions
    loop = Loop([condition.world.build()], condition.policy.build(), episodes=participants)

    def count() -> None:
        assert sum(line["firings"] for line in loop) == participants * (length + 2)

    return count


def pyactr_count(length: int) -> Callable[[], object]:
    model = pyactr.ACTRModel(subsymbolic=True, baselevel_learning=False, latency_factor=0.05)
    pyactr.chunktype("number", "number, next")
    pyactr.chunktype("count", "start, end, current")
    for number in range(length + 1):
        model.decmem.add(pyactr.makechunk(typename="number", number=f"n{number}", next=f"n{number + 1}"))
    model.goal.add(pyactr.makechunk(typename="count", start="n0", end=f"n{length}"))
    ask = "+retrieval> isa number number"
    rules = {
        "start": f"=g> isa count start =s current None ==> =g> isa count current =s {ask} =s",
        "increment": "=g> isa count current =n end ~=n =retrieval> isa number number =n next =m"
        f" ==> =g> isa count current =m {ask} =m",
        "stop": "=g> isa count current =n end =n =retrieval> isa number number =n ==> ~g>",
    }
    for name, text in rules.items():
        model.productionstring(name=name, string=text)
    simulation = model.simulation(trace=False, gui=False)

    def count() -> None:
        simulation.run(max_time=length + 1)
        assert not model.goal

    return count


def firings() -> list[tuple[str, float, float]]:
    rows = []
    for length, participants in ((10, 1000), (100, 100), (100, 1), (1000, 1)):
        ours = seconds(lambda: our_count(length, participants), repeats=7) / participants  # noqa: B023
        theirs = seconds(lambda: pyactr_count(length), repeats=1 if length > 100 else 3)  # noqa: B023
        label = f"a firing, counting to {length:,}, {participants:,} participant{'s' * (participants > 1)}"
        rows.append((f"{label} (pyactr)", ours / (length + 2), theirs / (length + 2)))
    return rows


def retrievals() -> list[tuple[str, float, float]]:
    facts = [{"kind": "fact", "group": number // 10, "size": number % 97, "name": number} for number in range(CHUNKS)]
    likeness: Callable[[Any, Any], float] = lambda x, y: -abs(x - y) / 100  # noqa: E731
    rows = []
    cases = (("10 match", "group", 1000, False), ("all match", "kind", 3, False), ("all partly match", "size", 3, True))
    for label, slot, calls, partial in cases:
        ours = DeclarativeMemory(bll=0.5, ol=False, ans=0.25, rt=-100, mp=1 if partial else None, similarities=likeness)
        theirs = pyactup.Memory(threshold=None, mismatch=1 if partial else None, index=None if partial else [slot])
        theirs.similarity(["size"], lambda x, y: 1 + likeness(x, y))
        for now, fact in enumerate(facts):
            ours.add(fact, now)
            theirs.learn(fact, advance=1)
        requests = [{slot: fact[slot]} for fact in random.Random(0).sample(facts, calls * 3)]
        mine, peers = iter(requests), iter(requests)
        rows.append(
            (
                f"a retrieval among {CHUNKS:,} chunks, {label} (PyACTUp)",
                seconds(lambda: lambda: ours.retrieve(next(mine), CHUNKS), calls),  # noqa: B023
                seconds(lambda: lambda: theirs.retrieve(next(peers), partial=partial), calls),  # noqa: B023
            )
        )
    return rows


def choices() -> list[tuple[str, float, float]]:
    def gamble(agent: Any) -> Callable[[], object]:
        draw = random.Random(0).random
        return lambda: agent.respond(3 if agent.choose(["safe", "risky"]) == "safe" else 4 * (draw() < 0.8))

    ours, theirs = (seconds(lambda: gamble(make(default_utility=10)), 400) for make in (InstanceAgent, pyibl.Agent))  # noqa: B023
    return [("a choice, of 400 between two gambles (PyIBL)", ours, theirs)]


def paired() -> list[tuple[str, float, float]]:
    rows = []
    for participants, blocks in ((1000, 8), (4000, 8), (1000, 32)):
        overrides = {"study.participants": participants, "world.blocks": blocks}
        overrides |= {f"study.measures.{name}.human": None for name in ("latency", "accuracy") if blocks != 8}
        with TemporaryDirectory() as folder:
            start = time.process_time()
            result = cogagent.run("actr-paired", overrides, out=Path(folder), workers=1, progress=False)
            whole = time.process_time() - start
        rows.append((f"{participants:,} × {20 * blocks}", result.summary["cpu_seconds"], whole))
    return rows


def main() -> None:
    warnings.simplefilter("ignore")
    DeclarativeMemory.warm_up()
    timed = (*firings(), *retrievals(), *choices())
    rows = [(label, ours * 1e6, f"{theirs * 1e6:,.0f}", f"{theirs / ours:.0f}×") for label, ours, theirs in timed]
    print_table("CPU microseconds", ("Job (peer)", "cogagent", "Peer", "Ratio"), rows)
    print_table("actr-paired, CPU seconds", ("Participants × trials", "Simulation", "With files and report"), paired())


if __name__ == "__main__":
    main()
