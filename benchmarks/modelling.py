"""The rule engine beside pyactr, declarative memory beside PyACTUp, and instance-based choice beside PyIBL.

python benchmarks/modelling.py
"""

import random
import time
import warnings
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyactr
import pyactup
import pyibl
from timing import print_table, race, sized

import cogagent
from cogagent.experiments.config import Config
from cogagent.loop import Loop
from cogagent.memory import DeclarativeMemory
from cogagent.memory.instances import InstanceAgent
from cogagent.memory.working import WorkingMemory
from cogagent.rules.engine import Engine

CHUNKS = sized(10_000, 1000)
Job = Callable[[], object]
Prepare = Callable[[], Job]


def beside(ours: Prepare, theirs: Prepare, rounds: int) -> tuple[float, float]:
    """Each side's best CPU seconds. They take turns, and each turn's job is prepared just before it is timed."""
    turns = [
        [race({"job": prepare()}, rounds=0)["job"] for prepare in (ours, theirs)] for _ in range(sized(rounds + 1, 1))
    ]
    return min(mine for mine, _ in turns), min(peers for _, peers in turns)


def our_count(length: int, participants: int, whole: bool) -> Job:
    """actr-count with a longer number line: the whole of each participant's session, or only the engine's run."""
    numbers, goal = [[f"n{n}", f"n{n + 1}"] for n in range(length + 1)], {"start": "n0", "end": f"n{length}"}
    overrides = {"policy.facts.numbers.rows": numbers} | ({"world.trials": [goal]} if whole else {"policy.goal": goal})
    (condition,) = Config("actr-count", overrides).conditions
    policy = condition.policy.build()
    loop = Loop([condition.world.build()], policy, episodes=participants)
    engines = [] if whole else [Engine(policy.model, WorkingMemory(), seed) for seed in range(participants)]

    def sessions() -> None:
        assert sum(line["firings"] for line in loop) == participants * (length + 2)

    def runs() -> None:
        for engine in engines:
            engine.run()
            assert engine.firings == length + 2

    return sessions if whole else runs


def pyactr_count(length: int, whole: bool) -> Job:
    """The same model. ``whole`` also times setting the goal and making the simulation."""
    model = pyactr.ACTRModel(subsymbolic=True, baselevel_learning=False, latency_factor=0.05)
    pyactr.chunktype("number", "number, next")
    pyactr.chunktype("count", "start, end, current")
    for number in range(length + 1):
        model.decmem.add(pyactr.makechunk(typename="number", number=f"n{number}", next=f"n{number + 1}"))
    ask = "+retrieval> isa number number"
    rules = {
        "start": f"=g> isa count start =s current None ==> =g> isa count current =s {ask} =s",
        "increment": "=g> isa count current =n end ~=n =retrieval> isa number number =n next =m"
        f" ==> =g> isa count current =m {ask} =m",
        "stop": "=g> isa count current =n end =n =retrieval> isa number number =n ==> ~g>",
    }
    for name, text in rules.items():
        model.productionstring(name=name, string=text)

    def set_up() -> Any:
        model.goal.add(pyactr.makechunk(typename="count", start="n0", end=f"n{length}"))
        return model.simulation(trace=False, gui=False)

    simulation = None if whole else set_up()

    def count() -> None:
        (simulation or set_up()).run(max_time=length + 1)
        assert not model.goal

    return count


def firings() -> list[tuple[str, float, float]]:
    """pyactr keeps nothing from one participant to the next, so it runs only one."""
    rows = []
    alone = [(100, 100, False), (10, 1000, False), (sized(1000, 200), 1, False), (100, 1, False), (10, 1, False)]
    for length, participants, whole in (*alone, (10, 1000, True), (100, 1, True)):
        sides = partial(our_count, length, participants, whole), partial(pyactr_count, length, whole)
        ours, theirs = beside(*sides, rounds=1 if length > 100 else 15)
        label = f"a firing, counting to {length:,}, {participants:,} participant{'s' * (participants > 1)}"
        label += ", with set-up" * whole
        rows.append((f"{label} (pyactr)", ours / participants / (length + 2), theirs / (length + 2)))
    return rows


def retrievals() -> list[tuple[str, float, float]]:
    facts = [{"kind": "fact", "group": number // 10, "size": number % 97, "name": number} for number in range(CHUNKS)]
    likeness: Callable[[Any, Any], float] = lambda x, y: -abs(x - y) / 100  # noqa: E731
    rows = []
    cases = (
        ("10 match", "group", CHUNKS // 10, False),
        ("all match", "kind", 3, False),
        ("all partly match", "size", 3, True),
    )
    for label, slot, calls, partly in cases:
        ours = DeclarativeMemory(bll=0.5, ol=False, ans=0.25, rt=-100, mp=1 if partly else None, similarities=likeness)
        theirs = pyactup.Memory(threshold=None, mismatch=1 if partly else None, index=None if partly else [slot])
        theirs.similarity(["size"], lambda x, y: 1 + likeness(x, y))
        for now, fact in enumerate(facts):
            ours.add(fact, now)
            theirs.learn(fact, advance=1)
        requests = [{slot: fact[slot]} for fact in random.Random(0).sample(facts, calls * 7)]
        sides = partial(ours.retrieve, time=CHUNKS), partial(theirs.retrieve, partial=partly)
        mine, peers = beside(*(in_batches(retrieve, requests, calls) for retrieve in sides), rounds=6)
        rows.append((f"a retrieval among {CHUNKS:,} chunks, {label} (PyACTUp)", mine / calls, peers / calls))
    return rows


def in_batches(function: Callable[[Any], object], arguments: list[Any], size: int) -> Prepare:
    """Each job calls the function on the next ``size`` arguments."""
    remaining = iter(arguments)
    return lambda: lambda: [function(argument) for argument in islice(remaining, size)]


def choices() -> list[tuple[str, float, float]]:
    def gamble(make: Any) -> Job:
        agent, draw = make(default_utility=10), random.Random(0).random
        return lambda: [
            agent.respond(3 if agent.choose(["safe", "risky"]) == "safe" else 4 * (draw() < 0.8)) for _ in range(400)
        ]

    ours, theirs = beside(partial(gamble, InstanceAgent), partial(gamble, pyibl.Agent), rounds=3)
    return [("a choice, of 400 between two gambles (PyIBL)", ours / 400, theirs / 400)]


def paired() -> list[tuple[str, float, float]]:
    rows = []
    for participants, blocks in sized(((1000, 8), (4000, 8), (1000, 32)), ((20, 8), (5, 32))):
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
