"""One simulated participant: buffers, modules and rules on a clock of whole milliseconds."""

from collections.abc import Callable
from functools import lru_cache
from heapq import heapify, heappop, heappush
from itertools import count
from math import inf
from typing import Any

from cogagent.errors import InputError, SettingError
from cogagent.memory.chunk import Chunk, Request, Value
from cogagent.memory.working import WorkingMemory
from cogagent.rules.matching import EMPTY, Match, State
from cogagent.rules.model import Model
from cogagent.rules.parameters import milliseconds
from cogagent.rules.procedural import Procedural
from cogagent.rules.rule import BUFFERS, BUSY, FAILED, SCREEN_BLANK, SCREEN_NEW, Rule
from cogagent.rules.trace import Trace, looping, stalled

Act = tuple[str, tuple[Value, ...]]
"""An outward action, as a verb and its arguments."""
_Happening = Callable[["Engine", Any], Act | None]

_RETRIEVING, _IMAGINING, _LOOKING, _MOVING, _SPEAKING = BUSY.values()
_FORGOT, _, _MISSED, _FUMBLED, _ = FAILED.values()
_BLANK = Chunk({})
_NO_SOURCES: dict[Value, float] = {}
_WATCHED = 60
"""How many firings before the limit are kept, to name the rules of a loop."""


class Engine:
    """``run`` goes from event to event until the model acts on the world, or the world is due to change.

    A rule is selected once every event of the current millisecond has happened, and fires ``dat`` later.
    Requests run in parallel with rules: each module has at most one event in the queue.
    """

    def __init__(self, model: Model, working: WorkingMemory, seed: int, trace: Trace | None = None) -> None:
        self.model, parameters = model, model.parameters
        self.memory = model.memory.copy(seed)
        self.procedural = Procedural(model, seed)
        self.now = 0
        self._learns, self._compiles = parameters.ul or parameters.epl, parameters.epl
        self._imagining = milliseconds(parameters.imaginal_delay)
        self._looking = milliseconds(parameters.visual_attention_latency)
        self._pressing, self._speaking = milliseconds(parameters.press_time), milliseconds(parameters.speech_time)
        self._patience = self._watch_from = parameters.max_firings - _WATCHED
        self._counts_uses, self._blending = parameters.bll is not None, False
        self.buffers: dict[str, Any] = working.buffers
        self.buffers.update(dict.fromkeys(BUFFERS, EMPTY))
        if self.model.first_goal is not None:
            self.buffers["goal"] = self.model.first_goal
        self.trace = trace
        self.screen, self.flags = _BLANK, SCREEN_BLANK
        self.outputs: list[Value] = []
        self.firings = 0
        self._queue: list[tuple[int, int, _Happening, Any]] = []
        self._order = count()
        self._selected = False
        self._last: Rule | None = None
        self._watched: list[Rule] = []

    def learned(self) -> dict[str, Any]:
        """All that outlasts an episode, as JSON values: the chunks, the rules and their utilities, and the clock."""
        return {"memory": self.memory.state(), "rules": self.procedural.state(), "now": self.now}

    def recall(self, learned: dict[str, Any]) -> None:
        """Start from what an engine with the same model had ``learned``, but with this one's noise."""
        self.memory.restore(learned["memory"] | {"seed": self.procedural.seed % 2**53})
        self.procedural.restore(learned["rules"])
        self.now = learned["now"]

    def see(self, screen: Chunk) -> None:
        """The screen changes. Its requests get the same noise however many went before, which steadies a fit."""
        self.memory.draws = (self.memory.draws | 0xFFFF) + 1
        self.screen, self._watch_from = screen, self.firings + self._patience
        self.flags = self.flags & ~(SCREEN_NEW | SCREEN_BLANK) | (SCREEN_NEW if screen else SCREEN_BLANK)
        if self.outputs:
            self.outputs = []
        if self.trace:
            self.trace.note(self.now, "screen", "shows", screen)

    def instruct(self, goal: Chunk) -> None:
        """The task sets a new goal. A rule that was selected under the old one does not fire."""
        if self._selected:
            self._cancel(Engine._fire)
            self._selected = False
        self._clear("goal")
        self._new_goal(goal)

    def reward(self, reward: float) -> None:
        self.procedural.reward(reward, self.now)
        if self.trace:
            self.trace.note(self.now, "procedural", "reward", reward)

    def pause(self, duration: int) -> None:
        """Time passes in which the model can do nothing. Whatever fell due in it happens at its end."""
        self.now += max(duration, 0)
        self._queue[:] = sorted((max(event[0], self.now), *event[1:]) for event in self._queue)

    def acted(self, success: bool) -> None:
        """A ``do`` is over: the world carried it out, or it was not on offer."""
        self.flags = self.flags & ~_MOVING | (0 if success else _FUMBLED)

    def state(self) -> State:
        buffers = self.buffers
        return buffers["goal"], buffers["retrieval"], buffers["imaginal"], buffers["visual"], self.flags

    def run(self, horizon: float = inf) -> Act | None:
        """The next outward action, or None if there is none before the clock reaches ``horizon``."""
        queue, buffers, known = self._queue, self.buffers, self.model.conflict_sets
        while True:
            due = queue[0][0] if queue else inf
            if not self._selected and due > self.now:
                state = buffers["goal"], buffers["retrieval"], buffers["imaginal"], buffers["visual"], self.flags
                matches = known[state]
                if self._compiles or self.trace or len(matches) > 1:
                    matches = self._resolve(state, matches)
                if matches:
                    fires = self.now + matches[0].rule.milliseconds
                    if fires < due and fires < horizon:  # nothing can come between, so the queue is not needed
                        self.now = fires
                        self._fire(matches[0])
                        continue
                    self._selected, due = True, min(due, fires)
                    heappush(queue, (fires, next(self._order), Engine._fire, matches[0]))
            if due >= horizon:
                if horizon == inf:
                    raise stalled(self.model.rules, self.state(), self._last, self.now)
                return None
            self.now, _, happen, argument = heappop(queue)
            if act := happen(self, argument):
                return act

    def _resolve(self, state: State, matches: list[Match]) -> list[Match]:
        """Narrow the conflict set to its winner, if it has one."""
        if self._compiles:
            matches = matches + self.procedural.compiled_matches(state)
        winner = [self.procedural.choose(matches)] if len(matches) > 1 else matches
        if self.trace:
            self.trace.resolution(self.now, state, matches, winner[0] if winner else None, self.procedural.utilities)
            self.trace = None if self.trace.full else self.trace
        return winner

    def _fire(self, match: Match) -> None:
        self._selected = False
        self._last = rule = match.rule
        changes, harvest, requests = match.effects or match.work_out()
        self.firings += 1
        if self.firings > self._watch_from:
            self._watch(rule)
        if self.trace:
            self.trace.note(self.now, "procedural", "fire", rule.name)
        if self._learns:
            self._learn(match)
        self.buffers |= changes
        for buffer in harvest:
            self._clear(buffer)
        try:
            for verb, argument in requests:
                _REQUESTS[verb](self, argument)
        except InputError as error:
            raise (error if isinstance(error, SettingError) else rule.error(error, "then", verb)) from None

    def _watch(self, rule: Rule) -> None:
        self._watched = [*self._watched[-_WATCHED:], rule]
        if self.firings > self._watch_from + _WATCHED:
            raise looping(self._watched, self.model.parameters.max_firings, self.state(), self.now)

    def _learn(self, match: Match) -> None:
        compiled = self.procedural.fired(match, self.now)
        if compiled and self.trace:
            self.trace.compiled(self.now, compiled)
        if match.rule.reward is not None:
            self.reward(match.rule.reward)

    def _clear(self, buffer: str) -> None:
        """A chunk that leaves a buffer goes to declarative memory, unless it is only a glance at the screen."""
        chunk = self.buffers[buffer]
        if chunk is not EMPTY:
            self.buffers[buffer] = EMPTY
            known = buffer == "retrieval" and not self._blending
            if buffer != "visual" and chunk and (self._counts_uses or not known):
                self.memory.add(chunk, self.now / 1000)
            if self.trace:
                self.trace.note(self.now, buffer, "clear", chunk)
        elif buffer != "goal":
            self.flags &= ~FAILED[buffer]

    def _cancel(self, happen: _Happening) -> None:
        self._queue[:] = [event for event in self._queue if event[2] != happen]
        heapify(self._queue)

    def _new_goal(self, goal: Chunk) -> None:
        self.buffers["goal"] = goal
        if self.trace:
            self.trace.note(self.now, "goal", "set", goal)

    def _imagine(self, chunk: Chunk) -> None:
        self.flags |= _IMAGINING
        heappush(self._queue, (self.now + self._imagining, next(self._order), Engine._imagined, chunk))

    def _imagined(self, chunk: Chunk) -> None:
        self.flags &= ~_IMAGINING
        self.buffers["imaginal"] = chunk
        if self.trace:
            self.trace.note(self.now, "imaginal", "set", chunk)

    def _retrieve(self, argument: tuple[Request, str | None]) -> None:
        request, blended = argument
        if self.flags & _RETRIEVING:
            self._cancel(Engine._retrieved)
        self.flags |= _RETRIEVING
        time, sources = self.now / 1000, self._sources() if self.model.source_weights else _NO_SOURCES
        if self.trace:
            self.trace.request(self.now, request, self.memory.activations(request, time, sources=sources))
        if blended is None:
            chunk, _, latency = self.memory.compete(request, time, sources)
        else:
            value, _, latency, _ = self.memory.blend(blended, request, time, sources=sources)
            asked = {slot: wanted for slot, comparison, wanted in request.tests if comparison in ("=", "==")}
            chunk = None if value is None else Chunk({**asked, blended: value})
        self._blending = blended is not None
        heappush(self._queue, (self.now + round(latency * 1000), next(self._order), Engine._retrieved, chunk))

    def _retrieved(self, chunk: Chunk | None) -> None:
        if chunk is None:
            self.flags ^= _RETRIEVING | _FORGOT
        else:
            self.flags ^= _RETRIEVING
            self.buffers["retrieval"] = chunk
            if self.model.marks_matter and not self._blending:
                self.memory.mark(chunk, self.now / 1000)
        if self.trace:
            self.trace.note(self.now, "retrieval", *(("failure", "") if chunk is None else ("retrieved", chunk)))

    def _sources(self) -> dict[Value, float]:
        """Each buffer's W, split over the words in it. As in Lisp ACT-R, numbers are not sources."""
        sources: dict[Value, float] = {}
        for buffer, weight in self.model.source_weights.items():
            held = self.buffers[buffer]
            words = [value for value in held.slots.values() if type(value) is str] if type(held) is Chunk else held
            for word in words:
                sources[word] = sources.get(word, 0.0) + weight / len(words)
        return sources

    def _look(self, fields: tuple[Value, ...]) -> None:
        self.flags = self.flags & ~SCREEN_NEW | _LOOKING
        glance = _glance(self.screen, fields)
        heappush(self._queue, (self.now + self._looking, next(self._order), Engine._seen, glance))

    def _seen(self, glance: Chunk) -> None:
        self.flags &= ~_LOOKING
        if glance:
            self.buffers["visual"] = glance
        else:
            self.flags |= _MISSED
        if self.trace:
            self.trace.note(self.now, "visual", *(("seen", glance) if glance else ("failure", "")))

    def _press(self, key: tuple[Value, ...]) -> None:
        self.flags = self.flags & ~_FUMBLED | _MOVING
        heappush(self._queue, (self.now + self._pressing, next(self._order), Engine._done, ("press", key, _MOVING)))

    def _do(self, skill: tuple[Value, ...]) -> None:
        self.flags = self.flags & ~_FUMBLED | _MOVING
        heappush(self._queue, (self.now, next(self._order), Engine._done, ("do", skill, 0)))

    def _say(self, word: tuple[Value, ...], verb: str = "say") -> None:
        self.flags |= _SPEAKING
        heappush(self._queue, (self.now + self._speaking, next(self._order), Engine._done, (verb, word, _SPEAKING)))

    def _output(self, values: tuple[Value, ...]) -> None:
        self.outputs += values
        if self.trace:
            self.trace.note(self.now, "procedural", "output", " ".join(map(str, values)))

    def _finish(self, _: object) -> None:
        heappush(self._queue, (self.now, next(self._order), Engine._done, ("finish", tuple(self.outputs), 0)))

    def _done(self, action: tuple[str, tuple[Value, ...], int]) -> Act | None:
        verb, args, freed = action
        self.flags &= ~freed
        if self.trace:
            self.trace.note(self.now, _OUTLETS[verb], verb, " ".join(map(str, args)))
        return None if verb == "subvocalize" else (verb, args)


@lru_cache(maxsize=4096)
def _glance(screen: Chunk, fields: tuple[Value, ...]) -> Chunk:
    return screen if fields == ("all",) else Chunk({field: screen.slots.get(field) for field in fields})


_OUTLETS = {"press": "manual", "do": "manual", "say": "vocal", "subvocalize": "vocal", "finish": "procedural"}
_REQUESTS: dict[str, Callable[[Engine, Any], None]] = {
    "new-goal": Engine._new_goal,
    "imagine": Engine._imagine,
    "look": Engine._look,
    "press": Engine._press,
    "do": Engine._do,
    "say": Engine._say,
    "subvocalize": lambda engine, word: engine._say(word, "subvocalize"),
    "retrieve": Engine._retrieve,
    "blend": Engine._retrieve,
    "output": Engine._output,
    "finish": Engine._finish,
}
