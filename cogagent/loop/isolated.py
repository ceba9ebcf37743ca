"""Worlds in worker processes: each is used as any other, and a batch of them is called in parallel."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any, Self

from cogagent.errors import CogagentError
from cogagent.loop.worker import Call, Worker, WorldLost
from cogagent.skills import Skill
from cogagent.worlds import Observation, Outcome, World
from cogagent.worlds.world import Shared, together


class IsolatedWorld(World):
    """Runs ``make()`` in a child process, and gives each call ``deadline`` seconds."""

    _lasting: dict[str, Any]

    def __init__(self, make: Callable[[], World], deadline: float = 30.0) -> None:
        worker = Worker(make, 1, deadline)
        worker.ready()
        self._sit(worker, 0, _Copies([worker]))

    @classmethod
    def seated(cls, workers: Sequence[Worker]) -> list[Self]:
        """The worlds of these workers, as one batch."""
        copies = _Copies(workers)
        return [cls.__new__(cls)._sit(each, seat, copies) for each in workers for seat in range(len(each.seats))]

    @property
    def process(self) -> Any:
        """The process that holds the world, or None after a failure."""
        return self.worker.process

    def reset(self, seed: int) -> Observation:
        seat = self.worker.seats[self.seat]
        seat.lost, seat.history, self._lasting = None, [], {}
        answers = call_all([(self, "__setattr__", ("granted", self.granted)), (self, "reset", (seed,))])
        observation: Observation = unless_error(answers[-1])
        record = self.call("record") if self.lasting else {}
        self._lasting = {name: record[name] for name in self.lasting if name in record}
        return observation

    def step(self, skill: Skill) -> Outcome:
        outcome: Outcome = self.call("step", skill)
        return outcome

    def record(self) -> dict[str, Any]:
        return self._try("record") or dict(self._lasting)

    def resume(self, record: Mapping[str, Any]) -> None:
        self._try("resume", record)

    def render(self) -> str:
        return self._try("render") or ""

    def show(self, skill: Skill, cues: Sequence[str], priors: Mapping[str, float] | None) -> None:
        self._try("show", skill, cues, priors)

    def close(self) -> None:
        if self.worker.idle:
            self._try("close")
        self.worker.seats[self.seat].lost = "the world was closed"
        if all(seat.lost for seat in self.worker.seats):
            self.worker.stop()

    def call(self, method: str, *args: Any) -> Any:
        """Call one of the world's methods."""
        return unless_error(call_all([(self, method, args)])[0])

    def _try(self, method: str, *args: Any) -> Any:
        with suppress(WorldLost):
            return self.call(method, *args)

    def _sit(self, worker: Worker, seat: int, copies: Shared) -> Self:
        self.worker, self.seat, self._lasting = worker, seat, {}
        vars(self).update(worker.traits, shared=None)
        if worker.traits["shared"]:
            self.shared, self.findings = copies, worker.seats[seat].findings
        return self


class _Copies(Shared):
    """Stands for the copy that each worker holds."""

    def __init__(self, workers: Sequence[Worker]) -> None:
        self.workers = workers

    def absorb(self, key: Any, finding: Any) -> None:
        for worker in self.workers:
            worker.news.append((key, finding))

    def state(self) -> Mapping[str, Any]:
        return next((state for state in self._ask("shared.state") if not isinstance(state, WorldLost)), {})

    def restore(self, state: Mapping[str, Any]) -> None:
        list(self._ask("shared.restore", state))

    def _ask(self, method: str, *args: Any) -> Iterator[Any]:
        for worker in self.workers:
            call = Call(next((number for number, seat in enumerate(worker.seats) if not seat.lost), 0), method, args)
            worker.send([call])
            worker.finish()
            yield call.answer if isinstance(call.answer, WorldLost) else unless_error(call.answer)


def call_all(requests: Sequence[tuple[IsolatedWorld, str, tuple[Any, ...]]]) -> list[Any]:
    """The answer or the error of each (world, method, arguments). Each worker gets one message; all work at once."""
    calls = [Call(world.seat, method, args) for world, method, args in requests]
    shares: dict[Worker, list[Call]] = {}
    for (world, *_), call in zip(requests, calls, strict=True):
        shares.setdefault(world.worker, []).append(call)
    for worker, share in shares.items():
        worker.send(share)
    for worker in shares:
        worker.finish()
    return [call.answer for call in calls]


def unless_error(answer: Any) -> Any:
    """An answer of ``call_all``, which is raised if it is an error."""
    if isinstance(answer, CogagentError):
        raise answer
    return answer


@contextmanager
def open_batch(
    make: Callable[[], World], count: int, processes: int = 0, deadline: float = 30.0
) -> Iterator[list[World]]:
    """``count`` worlds that share what they can, in this process or spread over workers. They are closed afterwards."""
    with ExitStack() as stack:
        if not (processes := min(processes, count)):
            yield together([stack.enter_context(closing(make())) for _ in range(count)])
            return
        workers = []
        for number in range(processes):
            workers.append(Worker(make, len(range(number, count, processes)), deadline))
            stack.callback(workers[-1].stop)
        for worker in workers:
            worker.ready()
        yield [stack.enter_context(closing(world)) for world in IsolatedWorld.seated(workers)]
