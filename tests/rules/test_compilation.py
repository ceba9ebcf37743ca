import random

import pytest

from cogagent.files.yaml_file import parse_yaml

EAGER = {
    "policy.parameters.epl": True,
    "policy.parameters.nu": 5,
    "policy.parameters.er": True,
    "policy.parameters.alpha": 0,
}
NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


def compiled(played):
    events = [event for event in played.policy.trace.events if event.event == "compile"]
    return {event.detail.split("#")[0]: parse_yaml("\n".join(event.more), "rule").data for event in reversed(events)}


def test_a_retrieval_between_two_rules_is_built_into_the_new_one(play):
    rule = compiled(play("actr-count", overrides=EAGER))["start..increment"]
    assert rule["if"] == {"goal": {"start": "two", "current": "nil", "end": "not two"}}
    assert rule["then"] == {"goal": {"current": "three"}, "retrieve": {"number": "three"}, "output": "two"}


@pytest.mark.parametrize("seed", range(4))
def test_compiled_rules_add_as_correctly_as_their_parents_and_faster(play, seed):
    draw = random.Random(seed)
    pairs = [(draw.randrange(5), draw.randrange(6)) for _ in range(60)]
    trials = [{"a": NUMBERS[a], "b": NUMBERS[b], "answer": NUMBERS[a + b]} for a, b in pairs]
    plain = play("actr-addition", overrides={"world.trials": trials}).line["trials"]
    eager = play("actr-addition", seed=seed, overrides={"world.trials": trials, **EAGER}).line["trials"]
    assert eager["correct"] == [1] * 60
    assert sum(eager["rt"][30:]) < 0.7 * sum(plain["rt"][30:])


def test_variables_comparisons_and_arithmetic_survive_compilation(play):
    model = """
        parameters: {epl: yes, nu: %d, alpha: 0, er: yes}
        rules:
          halve: {if: {goal: {n: $n, steps: $s}, test: $n %% 2 = 0}, then: {goal: {n: $n / 2, steps: $s + 1}}}
          grow:
            if: {goal: {n: [$n, above 1], steps: $s}, test: $n %% 2 = 1}
            then: {goal: {n: 3 * $n + 1, steps: $s + 1}}
          end: {if: {goal: {n: 1, steps: $s}}, then: {output: $s, finish: yes}}
    """
    world = "{kind: task, factors: {n: [6, 7, 9, 3, 12, 11, 7]}, screens: [{goal: {n: $n, steps: 0}, until: finish}]}"
    slow, fast = play(model % -5, world), play(model % 5, world)
    assert fast.responses == slow.responses == [8, 16, 19, 7, 9, 14, 16]
    assert fast.line["firings"] < 0.6 * slow.line["firings"]


def test_a_long_loop_stops_compiling_before_its_rules_grow_huge(play):
    played = play("""
        parameters: {epl: yes, nu: 5, alpha: 0, er: yes}
        goal: {n: 0}
        rules:
          step: {if: {goal: {n: [$n, below 3000]}}, then: {goal: {n: $n + 1}}}
          end: {if: {goal: {n: [$n, at least 3000]}}, then: {output: $n, finish: yes}}
    """)
    assert played.responses == [3000]
    assert played.line["compiled"] < 100


def test_no_rule_skips_a_look_or_a_failed_retrieval(play):
    played = play("actr-paired-compiled", overrides={"world.blocks": 2, "study.measures": None})
    names = set(compiled(played))
    assert {"fetch..recall", "fetch..type", "recall..recalled"} <= names
    assert not {"recall..forgotten", "read..recall"} & names


def test_a_new_rule_starts_at_nu_and_moves_towards_its_first_parent(play):
    played = play(
        """
        parameters: {epl: yes, iu: 10}
        rules:
          first: {if: {goal: {step: 1}}, then: {goal: {step: 2}}}
          second: {if: {goal: {step: 2}}, then: {finish: yes}}
        """,
        "{kind: task, repeats: 4, screens: [{goal: {step: 1}, until: finish}]}",
    )
    rivals = [
        event.more[-1].split()[1] for event in played.policy.trace.events if event.event == "select" and event.more
    ]
    assert rivals == ["0.000", "2.000", "3.600"]
