"""Instance-based learning (Gonzalez, Lerch and Lebiere, 2003): choose the option whose past outcomes blend best."""

from collections.abc import Iterable, Mapping
from math import inf, isfinite
from random import Random
from typing import Any

from cogagent.errors import InputError
from cogagent.memory.chunk import Request, Value, is_number
from cogagent.memory.declarative import DeclarativeMemory
from cogagent.memory.declarative_index import Similarities

_OPTION, _OUTCOME = "_option", "_outcome"


class InstanceAgent:
    """Each instance is a chunk of an option, its context and an outcome. A choice takes one unit of time.

    >>> agent = InstanceAgent(default_utility=10, seed=0)
    >>> choice = agent.choose(["safe", "risky"])
    >>> agent.respond(3)

    An option with no instance gets one of ``default_utility``. With a ``mismatch_penalty``, instances from similar
    contexts count too. The defaults are PyIBL's, and the temperature is ``noise`` * sqrt(2) unless given.
    """

    def __init__(
        self,
        *,
        noise: float = 0.25,
        decay: float = 0.5,
        temperature: float | None = None,
        default_utility: float | None = None,
        mismatch_penalty: float | None = None,
        similarities: Similarities | None = None,
        seed: int | None = None,
    ) -> None:
        if not noise and not temperature:
            raise InputError("without noise, blending needs a temperature")
        if similarities is not None and mismatch_penalty is None:
            raise InputError("similarities have no effect without a mismatch_penalty")
        self.memory = DeclarativeMemory(
            bll=decay,
            ol=False,
            ans=noise,
            tmp=temperature,
            mp=mismatch_penalty,
            rt=-1e300,
            similarities=similarities,
            seed=seed,
        )
        self.default_utility = default_utility
        self.time = 0
        self._random = Random(seed)
        self._chosen: dict[str, Value] | None = None

    def populate(self, option: Value, outcome: float, context: Mapping[str, Value] = {}) -> None:
        """Add an instance now, without a choice."""
        self.memory.add({**context, _OPTION: option, _OUTCOME: _outcome(outcome)}, self.time)

    def values(self, options: Iterable[Value], context: Mapping[str, Value] = {}) -> dict[Value, float]:
        """Each option's blended value at the time of the next choice."""
        return {option: self._value(option, context) for option in options}

    def choose(self, options: Iterable[Value], context: Mapping[str, Value] = {}) -> Value:
        """The option with the highest value. Ties are broken at random."""
        values = self.values(options, context)
        highest = max(values.values(), default=-inf)
        best = [option for option, value in values.items() if value == highest]
        if not best:
            raise InputError("there is nothing to choose among")
        choice = best[0] if len(best) == 1 else self._random.choice(best)
        self.time += 1
        self._chosen = {**context, _OPTION: choice}
        return choice

    def respond(self, outcome: float, choice: Value = None) -> None:
        """Learn the outcome of the last choice, or of another ``choice`` that was made in its place."""
        if self._chosen is None:
            raise InputError("there is no choice awaiting an outcome")
        instead: dict[str, Any] = {} if choice is None else {_OPTION: choice}
        self.memory.add({**self._chosen, **instead, _OUTCOME: _outcome(outcome)}, self.time)
        self._chosen = None

    def _value(self, option: Value, context: Mapping[str, Value]) -> float:
        request = Request.of(context, [(_OPTION, "==", option)])
        value = self.memory.blend(_OUTCOME, request, self.time + 1).value
        if value is not None:
            return float(value)
        if self.default_utility is None:
            raise InputError(f"there is no instance of {option}: set default_utility, or populate it")
        self.memory.add({**context, _OPTION: option, _OUTCOME: self.default_utility}, 0)
        return self.default_utility


def _outcome(outcome: float) -> float:
    if not (is_number(outcome) and isfinite(outcome)):
        raise InputError(f"an outcome is a number, not {outcome!r}")
    return outcome
