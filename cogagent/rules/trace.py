"""What a model did and why: its events, each retrieval's activation terms, and why a rule did not fire."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple

from cogagent.errors import SettingError
from cogagent.files.yaml_file import dump_yaml
from cogagent.memory.chunk import Request
from cogagent.memory.declarative_terms import Terms
from cogagent.rules.matching import EMPTY, Match, State, why_not
from cogagent.rules.rule import BUFFERS, FAILED, Rule
from cogagent.rules.syntax import unparse

CANDIDATES_SHOWN = 10
RULES_SHOWN = 30


class Event(NamedTuple):
    """Something that happened at a time in seconds. ``more`` has its activation terms, rivals or compiled rule."""

    time: float
    module: str
    event: str
    detail: str
    more: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.time:9.3f}  {self.module:<10}  {self.event:<11}  {self.detail}".rstrip()


class _Resolution(NamedTuple):
    time: float
    state: State
    utilities: dict[Rule, float]
    chosen: Rule | None


class Trace:
    """Collects an engine's events, until it has ``limit`` of them."""

    def __init__(self, limit: int) -> None:
        self.events: list[Event] = []
        self.offset = 0
        """The task's time, in milliseconds, when the engine's clock read 0."""
        self._limit = limit
        self._resolutions: list[_Resolution] = []

    @property
    def full(self) -> bool:
        return len(self.events) >= self._limit

    def note(self, now: int, module: str, event: str, detail: object, more: Sequence[str] = ()) -> None:
        self.events.append(Event((now + self.offset) / 1000, module, event, str(detail), tuple(more)))

    def resolution(
        self, now: int, state: State, matches: list[Match], chosen: Match | None, utilities: Mapping[Rule, float]
    ) -> None:
        rivals = {match.rule: utilities[match.rule] for match in matches}
        self._resolutions.append(
            _Resolution((now + self.offset) / 1000, state, rivals, chosen.rule if chosen else None)
        )
        if chosen:
            more = [f"utility {utility:7.3f}  {rule.name}" for rule, utility in rivals.items() if len(rivals) > 1]
            self.note(now, "procedural", "select", chosen.rule.name, more)

    def request(self, now: int, request: Request, candidates: list[Terms]) -> None:
        best = sorted(candidates, key=lambda terms: -terms.activation)[:CANDIDATES_SHOWN]
        more = [
            f"activation {activation:.3f} = base {base:.3f} + spreading {spreading:.3f}"
            f" + mismatch {mismatch:.3f} + noise {noise:.3f}  {chunk}"
            for chunk, activation, base, spreading, mismatch, noise in best
        ]
        if len(candidates) > len(best):
            more.append(f"and {len(candidates) - len(best)} less active chunks")
        self.note(now, "retrieval", "request", request, more or ["no chunk matches"])

    def compiled(self, now: int, rule: Rule) -> None:
        self.note(now, "procedural", "compile", rule.name, dump_yaml(unparse(rule)).splitlines())

    def lines(self, start: float = 0, end: float = inf, details: bool = True, skip: int = 0) -> Iterator[str]:
        """The events between two times, but for the first ``skip`` of all, as text."""
        for event in self.events[skip:]:
            if start <= event.time <= end:
                yield str(event)
                yield from (f"{'':25}{line}" for line in event.more if details)
        if skip < len(self.events):
            yield from self._cut_short(end)

    def why(self, rule: Rule, start: float = 0, end: float = inf) -> Iterator[str]:
        """What became of a rule each time that one was due to be chosen, from the last such time up to ``start``."""
        first = max((each.time for each in self._resolutions if each.time <= start), default=0)
        before = None
        for time, state, utilities, chosen in self._resolutions:
            if not first <= time <= end:
                continue
            if chosen is rule:
                verdict = "selected"
            elif rule in utilities and chosen:
                verdict = (
                    f"matched, at utility {utilities[rule]:.3f}, but {chosen.name} won, at {utilities[chosen]:.3f}"
                )
            else:
                verdict = str(why_not(rule, state))
            if verdict != before or chosen is rule:
                yield f"{time:9.3f}  {verdict}"
            before = verdict
        yield from self._cut_short(end)

    def _cut_short(self, end: float) -> Iterator[str]:
        if self.full and end > self.events[-1].time:
            yield f"The trace stops at {self.events[-1].time:.3f} s, at its limit of {self._limit:,} events."


def stalled(rules: Sequence[Rule], state: State, last: Rule | None, now: int) -> SettingError:
    """The error of a model that has nothing left to do, in a task that is waiting for it."""
    reasons = [f"  {rule.name}: {why_not(rule, state)}" for rule in rules[:RULES_SHOWN]]
    advice = "If the model is done, give its last rule `finish: yes`."
    lines = [
        f"no rule can fire at {now / 1000:.3f} s, and the task is waiting",
        *_contents(state),
        "Why not:",
        *reasons,
    ]
    text = "\n".join([*lines, advice])
    return last.error(f"the model stalls after this rule: {text}") if last else SettingError(text, ("rules",))


def looping(fired: Sequence[Rule], limit: int, state: State, now: int) -> SettingError:
    """The error of a model that goes on firing without getting anywhere."""
    names = ", ".join(dict.fromkeys(rule.name for rule in fired))
    lines = [f"the model loops: {limit:,} firings on one screen by {now / 1000:.3f} s, lately of {names}"]
    return fired[-1].error("\n".join([*lines, *_contents(state), "If that is meant, raise max-firings."]))


def _contents(state: State) -> list[str]:
    lines = []
    for buffer, held in zip(BUFFERS, state, strict=False):
        failed = ", after a failed request" if state[-1] & FAILED.get(buffer, 0) else ""
        lines.append(f"  {buffer}: {'empty' if held is EMPTY else held}{failed}")
    return lines
