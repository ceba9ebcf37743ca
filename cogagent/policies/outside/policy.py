"""An agent with ``act(obs, reward, done, infos) -> str`` as a policy."""

import hashlib
import inspect
import json
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from cogagent import registry
from cogagent.errors import CogagentError, InputError, SettingError
from cogagent.files.journal import Journal
from cogagent.loop import Context, Decision, Policy, Transition
from cogagent.memory import AssociativeMemory
from cogagent.policies.outside.knowledge import Knowledge, priors_prompt
from cogagent.skills import Skill
from cogagent.skills.text import spell

JOURNAL_VERSION = 1


@dataclass
class _Episode:
    knowledge: Knowledge | None
    digest: Any
    history: list[tuple[str, str]] = field(default_factory=list)
    way: Iterator[str] = field(default_factory=lambda: iter(()))


class AgentPolicy(Policy):
    """Asks an agent for each command. ``policy_for`` makes a kind of this class for configs.

    The agent is made with ``options``, once for each world. With ``knowledge`` its ``infos`` have the graph and the
    priors as text; that is the default for an agent whose attribute ``wants_knowledge`` is true.
    """

    make: ClassVar[Callable[..., Any]]
    parallel = repeatable = False
    """An agent's calls may cost money, so its cells run one at a time and are never run again for a replay."""

    def __init__(
        self,
        memory: AssociativeMemory,
        journal: Path | None = None,
        options: dict[str, Any] | None = None,
        knowledge: bool | None = None,
    ) -> None:
        self.memory, self.journal, self.options = memory, Journal(journal, JOURNAL_VERSION), options or {}
        try:
            inspect.signature(type(self).make).bind(**self.options)
        except TypeError as error:
            raise SettingError(f"the agent cannot be made with these options: {error}", ("options",)) from None
        self._answers: dict[str, str] = {row["history"]: row["action"] for row in self.journal.recover()}
        self.knows = bool(getattr(type(self).make, "wants_knowledge", False)) if knowledge is None else knowledge
        self.agents: dict[int, Any] = {}
        self._episodes: dict[int, _Episode] = {}

    def privileges(self, learning: bool) -> Collection[str]:
        return ("describe",) if self.knows else ()

    def begin(self, context: Context) -> None:
        digest = hashlib.sha256(f"{context.learning} {context.episode} {context.seed}".encode())
        self._episodes[context.index] = _Episode(Knowledge(self.memory) if self.knows else None, digest)
        if context.index not in self.agents:
            self.agents[context.index] = type(self).make(**self.options)
        _reset(self.agents[context.index], context.observation.text or "", self._infos(context))

    def decide(self, context: Context) -> Decision:
        episode, text, infos = self._episodes[context.index], context.observation.text or "", self._infos(context)
        priors = None
        if knowledge := episode.knowledge:
            look, inventory = context.ask("describe")
            knowledge.graph.see(episode.history[-1][1] if episode.history else None, text, look, inventory)
            priors = knowledge.priors()
            infos |= {"description": look, "inventory": inventory}
            infos |= {"graph": knowledge.graph.prompt(), "priors": priors_prompt(priors)}
        episode.digest.update(ascii(text).encode())
        command = next(episode.way, None)
        if command is None:
            command = self._ask(context, text, infos, episode.digest.hexdigest()[:24])
            episode.way = knowledge.way(command) if knowledge else iter(())
            command = next(episode.way, command)
        episode.history.append((text, command))
        return Decision(Skill(command), knowledge.graph.cues() if knowledge else (), priors)

    def _ask(self, context: Context, text: str, infos: dict[str, Any], history: str) -> str:
        if (command := self._answers.get(history)) is None:
            infos.setdefault("seed", int(history, 16) % 2**31)
            command, stats = _answer(self.agents[context.index].act(text, infos["score"], False, infos))
            place = {"phase": "train" if context.learning else "test", "episode": context.episode}
            row = {"step": context.steps, "obs": text, "score": infos["score"], "action": command, "stats": stats}
            self.journal.add(place | row | {"history": history})
        return command

    def learn(self, transitions: Collection[Transition]) -> None:
        for transition in transitions:
            if transition.outcome.success and (knowledge := self._episodes[transition.context.index].knowledge):
                knowledge.reinforce(transition.decision.skill.verb)

    def _infos(self, context: Context) -> dict[str, Any]:
        observation = context.observation
        infos: dict[str, Any] = {"feedback": observation.text, "moves": context.steps, "score": 0}
        infos |= {"won": False, "lost": False}
        infos |= {"admissible_commands": list(map(spell, observation.skills))}
        return infos | dict(observation.arrays or {}) | {"history": list(self._episodes[context.index].history)}


def register_agent(name: str, agent: Any) -> type[AgentPolicy]:
    """Make an agent, or its class, usable in configs as ``policy: {kind: NAME}``."""
    if not callable(getattr(agent, "act", None)):
        raise InputError(f"{getattr(agent, '__name__', agent)} has no method act(obs, reward, done, infos)")
    registry.register("policy", name, kind := policy_for(agent))
    return kind


def policy_for(agent: Any) -> type[AgentPolicy]:
    """The kind of policy that asks this agent, or one of this class. It counts as code of the agent's module."""

    def same() -> Any:
        return agent

    vars(same)["wants_knowledge"] = getattr(agent, "wants_knowledge", False)
    make, module = agent if inspect.isclass(agent) else same, getattr(agent, "__module__", __name__)
    return type("AgentPolicy", (AgentPolicy,), {"make": make, "__module__": module})


def _reset(agent: Any, text: str, infos: Mapping[str, Any]) -> None:
    """Call the agent's ``reset``, if it has one in TALES's form, in its older form, or with no parameters."""
    if reset := getattr(agent, "reset", None):
        for arguments in ((text, infos, infos.get("game", "")), (text, infos), ()):
            try:
                inspect.signature(reset).bind(*arguments)
            except TypeError:
                continue
            reset(*arguments)
            return


def _answer(given: Any) -> tuple[str, Any]:
    """TALES's agents return statistics beside the command. What JSON cannot hold of them becomes its text."""
    command, stats = given if isinstance(given, tuple) and len(given) == 2 else (given, None)
    if not isinstance(command, str):
        raise CogagentError(f"the agent's act must return a command as a string, not {given!r:.200}")
    return command.strip(), json.loads(json.dumps(stats, default=str, skipkeys=True))
