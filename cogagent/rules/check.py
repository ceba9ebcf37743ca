"""Finds a model's mistakes before it runs: unknown slots, and settings or rules that can have no effect."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, partial
from typing import NamedTuple

from cogagent.errors import SettingError, suggest
from cogagent.memory.expression import Term
from cogagent.rules.model import Model
from cogagent.rules.rule import BUFFERS, RECENT, Rule

_FILLS = {"goal": "goal", "new-goal": "goal", "imaginal": "imaginal", "imagine": "imaginal"}
_FILLED_BY = {"retrieval": ("retrieve", "blend"), "imaginal": ("imagine",), "visual": ("look",)}


class Surroundings(NamedTuple):
    """What is known of the world that a model will run in."""

    fields: Collection[str] | None = None
    """What the screen can show, or None if unknown."""
    goal_slots: Collection[str] = ()
    taught_slots: Collection[str] = ()
    """The slots of chunks that reach memory from outside the rules."""
    gives_rewards: bool = True


def check_model(model: Model, around: Surroundings) -> list[SettingError]:
    """Raise the first mistake that would make the model wrong. Return those settings that merely do nothing."""
    for mistake in (*_unknown_slots(model, around), *_unread_slots(model, around), *_half_spreading(model, around)):
        raise mistake
    return [*_idle_parameters(model, around), *_idle_parts(model), *_dead_rules(model, around)]


def _known_slots(model: Model, around: Surroundings) -> dict[str, set[str]]:
    """The slots that each buffer can come to hold."""
    known: dict[str, set[str]] = defaultdict(set)
    known["goal"] |= {*(model.goal or ()), *around.goal_slots}
    for rule in model.rules:
        for verb, buffer in _FILLS.items():
            if verb in rule.actions:
                known[buffer] |= {test.slot for test in rule.actions[verb].slots}
    known["retrieval"] = known["goal"] | known["imaginal"] | _given_slots(model, around) | {RECENT}
    known["visual"] = set(around.fields or ())
    return known


def _given_slots(model: Model, around: Surroundings) -> set[str]:
    facts = {slot for group in model.facts.values() for record in group.records for slot in record}
    return {*facts, *(model.goal or ()), *around.goal_slots, *around.taught_slots}


def _reads(rule: Rule) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Each buffer and slot that a rule tests or asks for, with the place."""
    for buffer, tests in rule.conditions.items():
        yield from ((buffer, test.slot, ("if", buffer, test.slot)) for test in tests)
    for verb in ("retrieve", "blend"):
        if verb in rule.actions:
            slots = (*(test.slot for test in rule.actions[verb].slots), *rule.named(verb))
            yield from (("retrieval", slot, ("then", verb, slot)) for slot in slots)
    yield from (("visual", f, ("then", "look")) for f in rule.named("look") if f != "all" and isinstance(f, str))


def _unknown_slots(model: Model, around: Surroundings) -> Iterator[SettingError]:
    known = _known_slots(model, around)
    origins = {"retrieval": "no chunk in memory can have", "visual": "no screen shows"}
    for rule in model.rules:
        for buffer, slot, at in _reads(rule):
            if (
                slot not in known[buffer]
                and slot not in model.slots
                and (buffer != "visual" or around.fields is not None)
            ):
                origin = origins.get(buffer, f"nothing gives the {buffer} buffer")
                yield rule.error(f"unknown slot: {origin} '{slot}'; {suggest(slot, sorted(known[buffer]))}", *at)


def _unread_slots(model: Model, around: Surroundings) -> Iterator[SettingError]:
    known = {slot for rule in model.rules for _, slot, _ in _reads(rule)} | _given_slots(model, around)
    for rule in model.rules:
        for verb in (verb for verb in _FILLS if verb in rule.actions):
            for slot, *_ in rule.actions[verb].slots:
                if slot not in known and slot not in model.slots:
                    hint = f"{suggest(slot, sorted(known))} If it is meant, list it under the model's `slots`."
                    yield rule.error(f"unknown slot: nothing reads '{slot}'; {hint}", "then", verb, slot)


def _verbs(model: Model) -> set[str]:
    return {verb for rule in model.rules for verb in rule.actions}


def _fillable(model: Model, around: Surroundings) -> set[str]:
    verbs = _verbs(model)
    has_goal = model.goal is not None or around.goal_slots or "new-goal" in verbs
    return {"percept", *["goal"] * bool(has_goal), *(b for b, fills in _FILLED_BY.items() if verbs.intersection(fills))}


def _half_spreading(model: Model, around: Surroundings) -> Iterator[SettingError]:
    """Spreading needs strengths and a source. With only one of them it would be off without a word."""
    parameters = model.parameters
    if parameters.mas is not None or model.associations is not None:
        if not _fillable(model, around).intersection(model.source_weights):
            message = "nothing spreads, since no buffer that the model fills has source activation: set ga, say"
            yield SettingError(message, ("parameters", "mas") if model.associations is None else ("associations",))
    elif "mas" not in parameters.model_fields_set:
        for buffer in parameters.source_weights():
            name = "ga" if buffer == "goal" else f"{buffer}_activation"
            if name in parameters.model_fields_set:
                yield SettingError(f"{_dashed(name)} spreads nothing unless mas is set too", _parameter(name))


def _idle_parameters(model: Model, around: Surroundings) -> Iterator[SettingError]:
    given, verbs = model.parameters, _verbs(model)
    rewarded = around.gives_rewards or any(rule.reward is not None for rule in model.rules)
    recent = any(slot == RECENT for rule in model.rules for _, slot, _ in _reads(rule))
    needs: list[tuple[str, object, str]] = [
        ("bll blc ans pas rt lf le mp mas", verbs & {"retrieve", "blend"}, "no rule retrieves"),
        ("ol", given.bll, "bll is not set"),
        ("ms md", given.mp is not None or "blend" in verbs, "mp is not set"),
        ("nsji", given.mas is not None, "mas is not set"),
        ("tmp", "blend" in verbs, "no rule blends"),
        ("declarative_num_finsts declarative_finst_span", recent, f"no request asks about {RECENT}"),
        ("ul", rewarded, "neither a rule nor the task gives a reward"),
        ("alpha", given.ul or given.epl, "ul is off"),
        ("time_cost", given.ul, "ul is off"),
        ("nu tt", given.epl, "epl is off"),
        ("imaginal_delay imaginal_activation", "imagine" in verbs, "no rule imagines"),
        ("visual_attention_latency visual_activation", "look" in verbs, "no rule looks"),
        ("press_time", "press" in verbs, "no rule presses a key"),
        ("speech_time", verbs & {"say", "subvocalize"}, "no rule speaks"),
    ]
    for names, met, reason in needs:
        for name in names.split():
            if not met and name in given.model_fields_set and getattr(given, name) is not None:
                yield SettingError(f"{_dashed(name)} has no effect: {reason}", _parameter(name))


def _idle_parts(model: Model) -> Iterator[SettingError]:
    given = model.parameters
    if model.similarities and given.mp is None and "blend" not in _verbs(model):
        yield SettingError("similarities have no effect: mp is not set", ("similarities",))
    for name, group in model.facts.items():
        for key in sorted(group.model_fields_set & {"references", "created"}):
            if given.bll is None or group.base is not None:
                reason = "bll is not set" if given.bll is None else "base fixes the base level"
                yield SettingError(f"{key} has no effect: {reason}", ("facts", name, key))
    for rule in model.rules:
        if rule.reward is not None and not given.ul:
            yield rule.error("its reward has no effect: ul is off", "reward")
    text = repr((model.written, model.similarities))
    for name in model.constants:
        if f"${name}" not in text:
            yield SettingError(f"{name} has no effect: nothing uses ${name}", ("constants", name))


def _dead_rules(model: Model, around: Surroundings) -> Iterator[SettingError]:
    fillable, settable = _fillable(model, around), cache(partial(_goal_values, model))
    for rule in model.rules:
        for buffer in (buffer for buffer in BUFFERS if buffer in rule.conditions and buffer not in fillable):
            yield rule.error(f"it can never fire: nothing fills the {buffer} buffer", "if", buffer)
        for slot, comparison, wanted in rule.conditions.get("goal", ()):
            if comparison == "=" and isinstance(wanted, str) and slot not in around.goal_slots:
                values = settable(slot)
                if values and wanted not in values and not any(isinstance(value, tuple) for value in values):
                    hint = suggest(wanted, (value for value in values if isinstance(value, str)))
                    message = f"it can never fire: nothing ever sets {slot} to '{wanted}'; {hint}"
                    yield rule.error(message, "if", "goal", slot)


def _goal_values(model: Model, slot: str) -> list[Term]:
    """The terms that a slot of the goal starts with or is given."""
    actions = [rule.actions[verb] for rule in model.rules for verb in ("goal", "new-goal") if verb in rule.actions]
    first = [model.first_goal.slots.get(slot)] if model.first_goal is not None else []
    return list(dict.fromkeys(first + [test.value for each in actions for test in each.slots if test.slot == slot]))


def _dashed(name: str) -> str:
    return name.replace("_", "-")


def _parameter(name: str) -> tuple[str, str]:
    return "parameters", _dashed(name)
