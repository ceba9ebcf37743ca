"""A model: what all of its simulated participants share."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from cogagent.errors import InputError, SettingError
from cogagent.memory.associative import DEFAULT, AssociativeMemory
from cogagent.memory.chunk import Chunk, Value
from cogagent.memory.declarative import DeclarativeMemory
from cogagent.memory.expression import symbol
from cogagent.rules.compilation import Compiler
from cogagent.rules.facts import Facts, WrittenSimilarities
from cogagent.rules.matching import Match, State, matches
from cogagent.rules.parameters import Parameters
from cogagent.rules.syntax import WrittenRule, parse_rule

_STATES_KEPT = 50_000


@dataclass
class Model:
    """Parsed rules and starting memory, and the conflict set of each state met so far.

    Matching depends on nothing but the state, and participants pass through the same few states again and again.
    """

    written: Mapping[str, WrittenRule]
    parameters: Parameters = field(default_factory=Parameters)
    facts: Mapping[str, Facts] = field(default_factory=dict)
    goal: Mapping[str, Any] | None = None
    similarities: WrittenSimilarities | None = None
    constants: Mapping[str, Value] = field(default_factory=dict)
    slots: Collection[str] = ()
    associations: AssociativeMemory | None = None
    relation: str = DEFAULT

    def __post_init__(self) -> None:
        if not self.written:
            raise SettingError("a model needs at least one rule", ("rules",))
        parameters = self.parameters
        self.constants = _symbols(self.constants, "constants")
        self.rules = [parse_rule(name, rule, parameters, self.constants) for name, rule in self.written.items()]
        self.first_goal = None if self.goal is None else Chunk(_symbols(self.goal, "goal"))
        self.memory = DeclarativeMemory(
            similarities=self.similarities.function(self.constants, parameters.ms) if self.similarities else None,
            associations=self.associations,
            relation=self.relation,
            seed=0,
            **parameters.declarative(),
        )
        for group in self.facts.values():
            group.teach(self.memory)
        spreads = parameters.mas is not None or self.associations is not None
        self.source_weights = parameters.source_weights() if spreads else {}
        self.conflict_sets: dict[State, list[Match]] = {}
        self.compiler = Compiler(self.rules)

    def conflict_set(self, state: State) -> list[Match]:
        """The written rules that match, for a state that is not yet in ``conflict_sets``."""
        if len(self.conflict_sets) >= _STATES_KEPT:
            self.conflict_sets.clear()
        found = self.conflict_sets[state] = matches(self.rules, state)
        return found


def _symbols(written: Mapping[str, Any], section: str) -> dict[str, Value]:
    values = {}
    for name, value in written.items():
        try:
            values[name] = symbol(value)
        except InputError as error:
            raise SettingError(str(error), (section, name)) from error
    return values
