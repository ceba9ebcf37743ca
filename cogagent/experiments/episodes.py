"""The default study: a policy trains in a world, and is then tested with learning off."""

import time
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, closing
from functools import partial
from math import inf
from pathlib import Path

import numpy as np

from cogagent.errors import SettingError, expect
from cogagent.experiments.cell import Cell
from cogagent.experiments.condition import Condition
from cogagent.experiments.kept_memory import KeptMemory
from cogagent.experiments.settings import Part
from cogagent.experiments.study import Study
from cogagent.experiments.tracing import Tracer
from cogagent.files.arrays import prefixed, under
from cogagent.loop import Loop, Policy, open_batch
from cogagent.loop.worker import WorldLost
from cogagent.memory.warm import warm_up
from cogagent.worlds import Metric, World

PHASES = ("train", "test")
GPU_PROCESSES = 3
"""The most workers that step the worlds of a policy on a GPU, unless ``loop.processes`` is set."""
_PHASE_SEEDS = 2**30
"""Each phase draws its first world seed from a range of its own, so that a test never repeats a training episode."""


class Episodes(Study):
    """Plays the episodes of ``budget``. With none set, a world with a list of episodes trains on it once."""

    def check(self, condition: Condition) -> Iterable[SettingError] | None:
        budget, memory = condition.budget, condition.memory
        if memory.keep and len(condition.seeds) > 1:
            raise SettingError("several seeds cannot keep their memories in one file", ("memory", "keep"))
        known = memory.build()
        policy = condition.policy.build(memory=known, rng=np.random.default_rng(0))
        warnings = []
        reads = list(getattr(policy, "reads", ()))
        if memory.load and reads and not any(known.counts(name) for name in reads if name in known.relations):
            held = ", ".join(f"'{name}'" for name in known.relations if name not in reads) or "nothing"
            lack = f"{condition.name} gets nothing from it: it reads the relation '{reads[0]}', and the file has {held}"
            warnings.append(SettingError(lack, ("memory", "load")))
        if budget.train == 0 and budget.test == 0:
            raise SettingError("there are no episodes to play", ("budget",))
        for phase in _phases(condition):
            world = condition.world_for(phase)
            for module, extra in getattr(world.factory, "extras", {}).items():
                expect(extra, module)
            offered = getattr(world.factory, "privileges", None)
            if isinstance(offered, frozenset) and (lacking := set(policy.privileges(phase == "train")) - offered):
                raise SettingError(f"it needs '{min(lacking)}', which {world.kind} does not give", ("policy",))
            if _fragile(condition, phase):
                warnings += _try_apart(condition, phase)
            elif condition.repeatable and not condition.loop.isolate:  # Any other world may be costly to build.
                with closing(world.build(phase=phase)) as built:
                    _limits(condition, phase, built)
                    warnings += check_policy(policy, built)
        return warnings

    def prepare(self, condition: Condition) -> None:
        warm_up()

    def metrics(self, condition: Condition) -> Mapping[str, Metric]:
        return world_class(condition).metrics

    def run(self, cell: Cell) -> Mapping[str, float]:
        Session(cell).live()
        return world_class(cell.condition).summarise(list(cell.read("episodes")))


class Session(Tracer):
    """One agent's life in a cell: its memory, its policy, and the checkpoints that let it go on."""

    def __init__(self, cell: Cell) -> None:
        super().__init__(cell)
        saved = cell.restored
        self._kept = KeptMemory(cell)
        self.memory = self._kept.memory
        self.rng = cell.rng("policy")
        self.policy: Policy = cell.condition.policy.build(
            memory=self.memory, rng=self.rng, journal=cell.beside("steps.jsonl"), folder=cell.folder
        )
        if saved:
            self.policy.restore(under("policy", saved))
            self.rng.bit_generator.state = saved["rng"]
        self._checkpointed = time.monotonic()

    def live(self) -> None:
        """Play each phase. The memory is saved however they end."""
        finished = False
        try:
            for phase in _phases(self.cell.condition):
                self.play(phase)
            finished = True
        finally:
            with closing(self.policy):
                self._kept.close(finished)

    def play(self, phase: str) -> None:
        """Play a phase, or what the checkpoint leaves of it."""
        cell, saved = self.cell, self.cell.restored
        if saved and PHASES.index(saved["phase"]) > PHASES.index(phase):
            return
        self.phase = phase
        with open_worlds(cell.condition, phase, self.policy.on_gpu, cell.beside("world.jsonl")) as worlds:
            episodes, steps = _limits(cell.condition, phase, worlds[0])
            seed = first_seed(cell, phase, worlds[0])
            learning = phase == "train"
            loop = Loop(
                worlds, self.policy, episodes=episodes, steps=steps, seed=seed, learning=learning, observer=self
            )
            if saved and saved["phase"] == phase:
                if loop.shared and (shared := under("shared", saved)):
                    loop.shared.restore(shared)
                loop.restore(saved["loop"])
            cell.record.privileges[phase] = sorted(loop.granted)
            for line in loop:
                cell.write("episodes", line)
                cell.record.steps += line["steps"]
                cell.record.faults += "fault" in line

    def tick(self, loop: Loop) -> None:
        condition, now = self.cell.condition, time.monotonic()
        phases = _phases(condition)
        share = max(loop.steps / loop.max_steps, (loop.started - 0.5) / loop.max_episodes)
        self.cell.progress((phases.index(self.phase) + share) / len(phases))
        self._kept.save_if_due()
        if now >= self._checkpointed + condition.loop.checkpoint_seconds and loop.resumable:
            self._checkpoint(loop)

    def _checkpoint(self, loop: Loop) -> None:
        if (policy := self.policy.state()) is not None:
            state = {"phase": self.phase, "loop": loop.state(), "rng": self.rng.bit_generator.state}
            state |= prefixed("policy", policy) | self._kept.checkpoint()
            if loop.shared:
                state |= prefixed("shared", loop.shared.state())
            self.cell.checkpoint(state)
            self._checkpointed = time.monotonic()


def check_policy(policy: Policy, world: World) -> list[SettingError]:
    """A policy's warnings about a world, placed in the config's ``policy`` section, as is any error."""
    try:
        return [finding.within("policy") for finding in policy.check(world)]
    except SettingError as error:
        raise error.within("policy") from error


def _fragile(condition: Condition, phase: str) -> str | None:
    world = condition.world_for(phase)
    return _class_of(world).fragile(world.settings)


def _try_apart(condition: Condition, phase: str) -> list[SettingError]:
    """Build a world in a worker, where it cannot crash the check. Returns its caveats."""
    world = condition.world_for(phase)
    if phase == "test" and "train_world" not in condition.parts and condition.budget.train != 0:
        return []
    try:
        with open_batch(partial(world.build, phase=phase), 1, 1) as (built,):
            _limits(condition, phase, built)
            return [SettingError(caveat, ("world",)) for caveat in built.caveats]
    except WorldLost as loss:
        raise SettingError(
            f"{_fragile(condition, phase)} cannot be played: as it started, {loss}", ("world",)
        ) from None


def open_worlds(
    condition: Condition, phase: str, on_gpu: bool = False, journal: Path | None = None
) -> AbstractContextManager[list[World]]:
    """The batch of worlds for a phase, closed afterwards."""
    make = partial(condition.world_for(phase).build, phase=phase, journal=journal)
    return open_batch(make, condition.loop.worlds, _processes(condition, phase, on_gpu), condition.loop.deadline)


def _processes(condition: Condition, phase: str, on_gpu: bool = False) -> int:
    loop = condition.loop
    if loop.isolate:
        return loop.processes or loop.worlds
    if loop.processes is None and on_gpu and loop.worlds > 1:
        from loky import cpu_count

        return min(GPU_PROCESSES, int(cpu_count()))
    return int(bool(_fragile(condition, phase))) if loop.processes is None else loop.processes


def first_seed(cell: Cell, phase: str, world: World) -> int:
    """The world seed of a phase's first episode. It starts the world's list of episodes, if it has one."""
    seed = int(cell.rng("world").integers(_PHASE_SEEDS // 4, _PHASE_SEEDS // 2)) + PHASES.index(phase) * _PHASE_SEEDS
    return seed - seed % (world.episodes or 1)


def _phases(condition: Condition) -> list[str]:
    """There is a test if the budget gives one, or if training has a world of its own or no episodes."""
    budget = condition.budget
    tests = bool(budget.test) or (budget.test is None and ("train_world" in condition.parts or budget.train == 0))
    return [phase for phase, played in zip(PHASES, (budget.train != 0, tests), strict=True) if played]


def _limits(condition: Condition, phase: str, world: World) -> tuple[float, float]:
    budget = condition.budget
    steps = budget.steps if phase == "train" or (budget.train == 0 and budget.test is None) else None
    episodes = budget.train if phase == "train" else budget.test
    if episodes is None and (steps is None or phase == "test"):
        episodes = world.episodes
    if episodes is None and steps is None:
        raise SettingError(f"this world has no end of its own: set budget.{phase}, in episodes", ("budget",))
    return episodes or inf, steps or inf


def world_class(condition: Condition) -> type[World]:
    """The class that names and summarises a condition's metrics."""
    return _class_of(condition.world)


def _class_of(world: Part) -> type[World]:
    factory = world.factory
    return factory if isinstance(factory, type) and issubclass(factory, World) else World
