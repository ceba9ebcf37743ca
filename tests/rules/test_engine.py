import json
import math

import pytest

from cogagent.errors import InputError
from cogagent.experiments.config import Config
from cogagent.loop import Loop
from cogagent.memory.chunk import Chunk
from cogagent.memory.working import WorkingMemory
from cogagent.rules.engine import Engine


def as_lisp(played, name=lambda words: words[0]):
    """Events in the oracle's form, which names a chunk by its values."""
    found = []
    for event in played.policy.trace.events:
        if event.event == "retrieved":
            found.append(
                [event.time, event.event, name([part.split(": ")[1] for part in event.detail[1:-1].split(", ")])]
            )
        elif event.event in ("fire", "failure"):
            found.append([event.time, event.event, event.detail])
    return found


@pytest.fixture
def lisp(data):
    return json.loads((data / "actr/events.json").read_text())


def test_counting_and_adding_give_lisps_events(play, lisp):
    count, addition = play("actr-count"), play("actr-addition")
    assert as_lisp(count) == lisp["count"]["events"]
    assert count.responses == [" ".join(lisp["count"]["output"])]
    assert as_lisp(addition) == lisp["addition"]["events"]
    assert addition.responses == [lisp["addition"]["output"]]


def test_category_questions_give_lisps_events(play, lisp):
    for query in lisp["semantic"]["queries"]:
        played = play("actr-semantic", overrides={"world.trials.rows": [[query["object"], query["category"], "?"]]})
        assert as_lisp(played, "->".join) == query["events"]
        assert played.responses == [query["answer"]]


def test_rules_fire_while_a_retrieval_runs_and_a_new_request_replaces_it(play):
    played = play("""
        facts: {all: [{name: a}, {name: b}]}
        goal: {step: 1}
        rules:
          ask: {if: {goal: {step: 1}}, then: {goal: {step: 2}, retrieve: {name: a}}}
          ask-again: {if: {goal: {step: 2}, retrieval: busy}, then: {goal: {step: 3}, retrieve: {name: b}}}
          tell: {if: {retrieval: {name: $name}}, then: {output: $name, finish: yes}}
    """)
    assert played.events("retrieved") == [(1.1, "{name: b}")]


def test_a_new_request_empties_the_retrieval_buffer_at_once(play):
    played = play("""
        facts: {all: [{name: a}]}
        goal: {step: 1}
        rules:
          ask: {if: {goal: {step: 1}}, then: {goal: {step: 2}, retrieve: {name: a}}}
          ask-again: {if: {goal: {step: 2}, retrieval: full}, then: {goal: {step: 3}, retrieve: {name: b}}}
          stale: {if: {goal: {step: 3}, retrieval: {name: $name}}, then: {output: $name, finish: yes}}
          forgot: {if: {retrieval: failed}, then: {output: nothing, finish: yes}}
    """)
    assert (played.responses, played.line["trials"]["rt"]) == (["nothing"], [2.15])


@pytest.mark.parametrize(
    ("action", "left"), [("", "empty"), (", keep: imaginal", "full"), (", imaginal: {x: 2}", "full")]
)
def test_strict_harvesting(play, action, left):
    played = play(f"""
        goal: {{step: 1}}
        rules:
          make: {{if: {{goal: {{step: 1}}}}, then: {{goal: {{step: 2}}, imagine: {{x: 1}}}}}}
          use: {{if: {{goal: {{step: 2}}, imaginal: {{x: 1}}}}, then: {{goal: {{step: 3}}{action}}}}}
          empty: {{if: {{goal: {{step: 3}}, imaginal: empty}}, then: {{finish: yes}}}}
          full: {{if: {{goal: {{step: 3}}, imaginal: full}}, then: {{finish: yes}}}}
    """)
    assert played.events("fire") == [(0.05, "make"), (0.3, "use"), (0.35, left)]


@pytest.mark.parametrize(
    ("test", "fires"),
    [
        ("b: above $a", True),
        ("b: '> $a'", True),
        ("b: < $a", False),
        ("b: at least $a + 2", True),
        ("b: at most $a + 1", False),
        ("b: [not 4, not $a]", True),
        ("b: $a", False),
        ("b: '3'", True),
        ("empty: $x", False),
        ("empty: not $a", True),
        ("empty: nil", True),
        ("word: no", True),
        ("word: above $a", False),
        ("phrase: = not sure", True),
        ("small: 3e-4", True),
        ("switch: on", True),
    ],
)
def test_slot_tests(play, test, fires):
    played = play(f"""
        goal: {{a: 1, b: 3, empty: nil, word: no, phrase: not sure, small: 0.0003, switch: "on"}}
        rules:
          tested: {{if: {{goal: {{{test}, a: $a}}}}, then: {{finish: yes}}}}
          otherwise: {{then: {{finish: yes}}}}
    """)
    assert played.events("fire") == [(0.05, "tested" if fires else "otherwise")]


def test_seeing_and_pressing_take_time_and_a_rule_waits_for_a_busy_hand(play):
    played = play(
        """
        rules:
          look: {if: {screen: new}, then: {look: letter, press: early}}
          type: {if: {visual: {letter: $letter}}, then: {press: $letter}}
        """,
        "{kind: task, screens: [{duration: 1}, {show: {letter: k}, duration: 2, scored: yes}]}",
    )
    assert played.events("seen", "press") == [(1.135, "{letter: k}"), (1.26, "early"), (1.52, "k")]
    assert played.line["trials"]["rt"] == [0.26]


def test_a_screen_of_fixed_duration_gets_every_response_in_order(play):
    played = play(
        """
        goal: {n: 1}
        rules:
          count: {if: {goal: {n: [$n, below 4]}}, then: {goal: {n: $n + 1}, say: $n}}
        """,
        "{kind: task, answer: [1, 2, 3], screens: [{duration: 5}]}",
    )
    assert played.line["actions"] == ["say(1, 0.25)", "say(2, 0.5)", "say(3, 0.75, wait)"]
    assert (played.responses, played.line["trials"]["correct"]) == (["1 2 3"], [1])


def test_equal_chunks_merge_as_they_leave_a_buffer(play):
    played = play("""
        parameters: {bll: 0.5, ol: no}
        goal: {n: 0}
        rules:
          note: {if: {goal: {n: [$n, below 3]}, imaginal: empty}, then: {goal: {n: $n + 1}, imagine: {x: 1}}}
          store: {if: {imaginal: {x: 1}}, then: {}}
          ask: {if: {goal: {n: 3}, imaginal: [empty, free]}, then: {goal: {n: 4}, retrieve: {x: 1}}}
          end: {if: {retrieval: {}}, then: {finish: yes}}
    """)
    ages = [0.95 - time for time in (0.3, 0.6, 0.9)]
    assert played.events("retrieved") == [(round(0.95 + 1 / sum(age**-0.5 for age in ages), 3), "{x: 1}")]


def test_the_goal_spreads_activation_and_a_request_can_blend(play):
    played = play("""
        parameters: {mas: 2, ga: 1, tmp: 1}
        facts: {all: [{colour: red, size: 10}, {colour: blue, size: 20}]}
        goal: {seen: red}
        rules:
          tell: {if: {retrieval: {size: $size}}, then: {output: $size, finish: yes}}
          ask: {if: {retrieval: free}, then: {blend: {slot: size}}}
    """)
    odds = math.exp(2 - math.log(2))
    assert played.responses == [pytest.approx((10 * odds + 20) / (odds + 1))]


def test_a_reward_reaches_each_rule_less_the_time_since_its_selection(play):
    played = play("""
        parameters: {ul: yes}
        goal: {step: 1}
        rules:
          first: {utility: 5, duration: 1, if: {goal: {step: 1}}, then: {goal: {step: 2}}}
          second: {reward: 10, if: {goal: {step: 2}}, then: {goal: {step: 3}}}
          third: {reward: 0, if: {goal: {step: 3}}, then: {finish: yes}}
    """)
    assert played.line["utilities"] == pytest.approx({"first": 5 + 0.2 * (8.95 - 5), "second": 1.99, "third": -0.01})


def test_the_tasks_payoff_teaches_utilities(play):
    played = play(
        """
        parameters: {ul: yes, egs: 0.2, time-cost: 0}
        rules:
          left: {then: {press: left}}
          right: {then: {press: right}}
        """,
        "{kind: task, repeats: 60, payoff: {left: 0, right: 3}, screens: [{until: response}]}",
    )
    assert played.responses[-20:] == ["right"] * 20
    assert played.line["utilities"]["right"] == pytest.approx(3, abs=0.01)


def test_a_stall_names_the_last_rule_its_line_and_why_each_rule_is_stuck(play):
    with pytest.raises(InputError) as error:
        play("""
            goal: {step: 1}
            rules:
              first: {if: {goal: {step: 1}}, then: {goal: {step: 2}}}
              second: {if: {goal: {step: 3}}, then: {finish: yes}}
        """)
    for part in ("model.yaml, line 7", "rule 'first'", "0.050 s", "second: goal has step: 2, but the rule needs 3"):
        assert part in str(error.value)


@pytest.mark.parametrize(
    ("parameters", "world"), [("", "{kind: task}"), (", dat: 0", "{kind: task, screens: [{duration: 1}]}")]
)
def test_an_endless_loop_stops_and_names_its_rules(play, parameters, world):
    with pytest.raises(InputError, match=r"model.yaml, line \d+.*loops.*lately of (ping, pong|pong, ping)"):
        play(
            f"""
            parameters: {{max-firings: 500{parameters}}}
            goal: {{step: 0}}
            rules:
              start: {{if: {{goal: {{step: 0}}}}, then: {{goal: {{step: 1}}}}}}
              ping: {{if: {{goal: {{step: 1}}}}, then: {{goal: {{step: 2}}}}}}
              pong: {{if: {{goal: {{step: 2}}}}, then: {{goal: {{step: 1}}}}}}
            """,
            world,
        )


def test_arithmetic_on_a_word_names_the_rule_and_line(play):
    with pytest.raises(InputError, match=r"line 10.*rule 'add'.*needs numbers"):
        play("""
            goal: {n: two}
            rules:
              add:
                if: {goal: {n: $n}}
                then:
                  goal: {n: $n + 1}
        """)


def test_a_trace_has_the_activation_terms_and_says_why_a_rule_did_not_fire(play):
    played = play("actr-fan")
    text = "\n".join(played.policy.trace.lines(end=1))
    assert "activation 0.907 = base 0.000 + spreading 0.907 + mismatch 0.000 + noise 0.000" in text
    rule = next(rule for rule in played.policy.model.rules if rule.name == "other-place")
    reasons = list(played.policy.trace.why(rule, 0.8, 1))
    assert "retrieval has place: store, but the rule needs not $place ($place is store)" in reasons[1]


def test_a_participant_depends_on_its_seed_alone_and_tracing_changes_nothing(play):
    overrides = {"world.blocks": 3, "study.measures": None}
    (condition,) = Config("actr-paired-compiled", overrides).conditions
    lines = list(Loop([condition.world.build()], condition.policy.build(), episodes=4, seed=10))
    assert lines[3]["trials"] == play("actr-paired-compiled", seed=13, overrides=overrides).line["trials"]
    assert lines[3]["trials"] != lines[2]["trials"]


def test_what_a_model_learned_can_be_saved_as_json_and_restored(play):
    model = play("actr-count", overrides={"policy.parameters.epl": True}).policy.model
    engine = Engine(model, WorkingMemory(), 0)
    engine.instruct(Chunk({"start": "one", "end": "five"}))
    engine.run()
    saved = json.loads(json.dumps(engine.learned()))
    other = Engine(model, WorkingMemory(), 0)
    other.recall(saved)
    assert len(saved["rules"]) > len(model.rules)
    assert other.procedural.utilities == engine.procedural.utilities
    assert other.learned() == engine.learned()
