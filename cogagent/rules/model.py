"""A model: what all of its simulated participants share."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from cogagent.errors import SettingError, placed
from cogagent.memory.associative import DEFAULT, AssociativeMemory
from cogagent.memory.chunk import Chunk, Value
from cogagent.memory.declarative import DeclarativeMemory
from cogagent.memory.expression import symbol
from cogagent.rules.compilation import Compiler
from cogagent.rules.facts import Facts, WrittenSimilarities
from cogagent.rules.matching import ConflictSets
from cogagent.rules.parameters import Parameters
from cogagent.rules.rule import RECENT
from cogagent.rules.syntax import WrittenRule, parse_rule


@dataclass
class Model:
    """Parsed rules, the starting memory, and the caches of matching and compilation."""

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
        self.conflict_sets = ConflictSets(self.rules)
        self.marks_matter = any(
            test.slot == RECENT for rule in self.rules for each in rule.actions.values() for test in each.slots
        )
        self.compiler = Compiler(self.rules)


def _symbols(written: Mapping[str, Any], section: str) -> dict[str, Value]:
    values = {}
    for name, value in written.items():
        with placed(section, name):
            values[name] = symbol(value)
    return values
