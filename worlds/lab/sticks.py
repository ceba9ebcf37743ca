"""The building sticks task (Lovett and Anderson, 1996): an example of a task that needs logic."""

from random import Random

from cogagent.errors import SettingError
from cogagent.memory.chunk import is_number
from cogagent.memory.slot_table import Table
from cogagent.worlds.lab.experiment import Experiment, Response, Screen, Session

STICKS = ("a", "b", "c")


class Sticks(Experiment):
    """Build the ``target`` length from sticks a (short), b (long) and c. Any other key starts the problem again.

    A stick is taken away while the ``current`` length is past the target, and added otherwise. To begin with b is
    to overshoot. A problem ends when it is solved, or after ``moves`` keys.
    """

    fields = (*STICKS, "target", "current")
    columns = ("trial", *STICKS, "target", "overshoot", "solved", "moves", "rt")
    keys = (*STICKS, "reset")
    gives_rewards = False

    def __init__(self, problems: Table, moves: int = 200) -> None:
        for problem in problems.records:
            if set(problem) != {*STICKS, "target"} or not all(is_number(n) and n > 0 for n in problem.values()):
                raise SettingError(
                    f"a problem has lengths above 0 for a, b, c and target, unlike {problem}", ("problems",)
                )
        if moves < 1:
            raise SettingError("moves must be 1 or more", ("moves",))
        self._problems, self._moves = problems.records, moves

    def session(self, random: Random) -> Session:
        for number, problem in enumerate(self._problems, start=1):
            current, target = 0, problem["target"]
            pressed: list[Response] = []
            while current != target and len(pressed) < self._moves:
                responses = yield Screen({**problem, "current": current})
                if not responses:
                    break
                pressed.append(responses[0])
                stick = problem[responses[0].value] if responses[0].value in STICKS else None
                current = 0 if stick is None else current - stick if current > target else current + stick
            yield Screen({**problem, "current": current}, duration=1)
            self.trials.append(
                {
                    "trial": number,
                    **problem,
                    "overshoot": int(pressed[0].value == "b") if pressed else None,
                    "solved": int(current == target),
                    "moves": len(pressed),
                    "rt": round(sum(response.rt for response in pressed), 3),
                }
            )
