import copy
import json
import math
import pickle
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogagent.errors import InputError
from cogagent.memory import AssociativeMemory, Batch

NAMES = list("abcdefghijklmn")
symbols = st.lists(st.sampled_from(NAMES), max_size=7)
histories = st.lists(st.tuples(symbols, symbols), max_size=25)
rules = st.fixed_dictionaries({"rule": st.sampled_from(["counts", "error"]), "pairs": st.booleans()})


def cue_sets(members, pairs):
    members = sorted(set(members))
    return [(one,) for one in members] + (list(combinations(members, 2)) if pairs else [])


def counted(history, cues, pairs, mas=1.0, al=1.0):
    """The paper's equations, in plain Python."""
    seen, together = Counter(), Counter()
    for items, features in history:
        for cue in cue_sets(items + features, pairs):
            seen[cue] += 1
            together.update((cue, item) for item in set(items) - set(cue))
    activations = dict.fromkeys(NAMES, 0.0)
    for (cue, item), count in together.items():
        if cue in cue_sets(cues, pairs):
            activations[item] += mas * math.exp(-1 / (al * count / (seen[cue] - count + 1)))
    return activations


def corrected(history, cues, pairs, rate=2.0):
    """The error rule, in plain Python."""
    weights = defaultdict(dict)
    for items, features in history:
        active = cue_sets(set(features) - set(items), pairs)
        rivals = set(items).union(*(weights[cue] for cue in active))
        odds = {item: math.exp(sum(weights[cue].get(item, 0) for cue in active)) for item in rivals}
        for item in rivals:
            error = (1 / len(set(items)) if item in items else 0) - odds[item] / (1 + sum(odds.values()))
            for cue in active if abs(error) >= 1e-3 else ():
                weights[cue][item] = weights[cue].get(item, 0) + rate * error / len(active)
    return {item: sum(weights[cue].get(item, 0) for cue in cue_sets(cues, pairs)) for item in NAMES}


def taught(history, **settings):
    memory = AssociativeMemory(**settings)
    for items, features in history:
        memory.observe(items, features)
    return memory


def test_strengths_match_the_oracle(data):
    cases = json.loads((data / "actr" / "priming.json").read_text())["cases"]
    assert cases
    for case in cases:
        history = [(["i"], ["j"])] * case["together"] + [(["other"], ["j"])] * case["apart"]
        assert taught(history, mas=case["mas"], al=case["al"]).strength("j", "i") == pytest.approx(case["S"], rel=1e-12)


def test_features_prime_items_but_not_the_reverse():
    memory = taught([(["shovel"], ["sand"])])
    assert memory.prime(["sand"]) == {"shovel": pytest.approx(math.exp(-1))}
    assert memory.prime(["sand"], among=["shovel", "axe"]) == {"shovel": pytest.approx(math.exp(-1)), "axe": 0}
    assert memory.prime(["shovel"]) == {}


@given(histories, symbols, st.booleans(), st.floats(0.1, 5), st.floats(0.1, 5))
def test_counts_rule_matches_plain_python(history, cues, pairs, mas, al):
    memory = taught(history, pairs=pairs, mas=mas, al=al)
    expected = counted(history, cues, pairs, mas, al)
    assert memory.prime(cues, NAMES) == pytest.approx(expected, rel=1e-11, abs=0)
    assert memory.prime(cues) == pytest.approx({item: s for item, s in expected.items() if s}, rel=1e-11, abs=0)


@given(histories, symbols, st.booleans())
def test_error_rule_matches_plain_python(history, cues, pairs):
    memory = taught(history, rule="error", pairs=pairs)
    assert memory.prime(cues, NAMES) == pytest.approx(corrected(history, cues, pairs), abs=1e-4)


@given(histories, rules, st.integers(1, len(NAMES)))
def test_batch_calls_equal_single_calls(history, rule, choices):
    among = NAMES[:choices]
    items, features = [[snapshot[part] for snapshot in history] for part in (0, 1)]
    single, chosen = AssociativeMemory(**rule), []
    for line_items, line_features in history:
        chosen.append(among.index(single.choose(line_features, among)))
        single.observe(line_items, line_features)
    batched, observed = AssociativeMemory(**rule), AssociativeMemory(**rule)
    assert batched.choose_and_learn(features, items, among).tolist() == chosen
    observed.observe_batch(items, features)
    lines = [*features, ["unknown", "a"]]
    for memory in (batched, observed):
        assert memory.prime_batch(lines, among).tolist() == [list(single.prime(c, among).values()) for c in lines]
        assert [among[n] for n in memory.choose_batch(lines, among)] == [single.choose(c, among) for c in lines]


@pytest.mark.parametrize("rule", ["counts", "error"])
@pytest.mark.parametrize(("names", "choices"), [(12, 0), (12, 5), (12, 11), (600, 5)])
def test_a_long_batch_with_pairs_equals_single_calls(rule, names, choices):
    """Few names get a table of their pairs, and many do not. Lines repeat, and some cues are unknown."""
    rng, cues = np.random.default_rng(0), [f"cue {n}" for n in range(names)]
    lines = [[cues[at] for at in rng.permutation(names)[: rng.integers(9)]] for _ in range(3000)]
    memory = taught([([rng.choice(NAMES)], set(line) - {"cue 3"}) for line in lines[:200]], rule=rule, pairs=True)
    lines, among = [lines[at] for at in rng.integers(len(lines), size=4000)], NAMES[:choices]
    assert memory.prime_batch(lines, among).tolist() == [list(memory.prime(line, among).values()) for line in lines]
    if among:
        assert [among[n] for n in memory.choose_batch(lines, among)] == [memory.choose(line, among) for line in lines]


@given(histories, histories, symbols, st.booleans())
def test_merging_counts_equals_seeing_both_histories(first, second, cues, pairs):
    memory = taught(first, pairs=pairs)
    memory.merge(taught(second, pairs=pairs))
    assert memory.prime(cues, NAMES) == pytest.approx(counted(first + second, cues, pairs), rel=1e-11)


@given(histories, histories, symbols, rules)
def test_a_copy_goes_on_learning_exactly_like_the_original(tmp_path_factory, first, second, cues, rule):
    path = tmp_path_factory.mktemp("memory") / "m"
    memory = taught(first, al=2, **rule)
    memory.save(path)
    for twin in (AssociativeMemory.load(path), copy.deepcopy(memory), pickle.loads(pickle.dumps(memory, 5))):
        for snapshot in second:
            twin.observe(*snapshot)
        assert twin.prime(cues, NAMES) == taught(first + second, al=2, **rule).prime(cues, NAMES)


@given(histories, symbols, rules)
def test_an_explanation_sums_to_the_lead(history, cues, rule):
    memory = taught(history, **rule)
    why = memory.explain([*cues, "unknown"], NAMES)
    assert why.winner == memory.choose(cues, NAMES)
    assert sum(why.cues.values()) == pytest.approx(why.activations[why.winner] - why.activations[why.runner_up])


def test_an_explanation_names_the_deciding_cue():
    memory = taught([(["shovel"], ["sand", "block"]), (["axe"], ["log", "block"])])
    assert memory.explain(["block", "sand"]).cues == {"sand": pytest.approx(math.exp(-1)), "block": 0}


def test_large_memory_keeps_every_count_through_growth():
    pairs = np.random.default_rng(0).zipf(1.3, (60_000, 2)) % 5000
    cues, items = [f"c{n}" for n in pairs[:, 0]], [f"i{n}" for n in pairs[:, 1]]
    memory = AssociativeMemory()
    memory.observe_batch([[item] for item in items], [[cue] for cue in cues])
    assert {(cue, item): count for cue, item, count in memory.links()} == Counter(zip(cues, items, strict=True))
    assert memory.counts() == Counter(cues + items)


def test_pairs_solve_what_single_cues_cannot():
    history = [(["same"], ["a0", "b0"]), (["same"], ["a1", "b1"]), (["odd"], ["a0", "b1"]), (["odd"], ["a1", "b0"])]
    for pairs in (True, False):
        memory = taught(history * 30, rule="error", pairs=pairs)
        assert all([memory.choose(cues, ["same", "odd"])] == items for items, cues in history) == pairs


def test_relations_are_apart_and_reading_stores_nothing():
    memory = AssociativeMemory()
    memory.observe(["shovel"], ["sand"], relation="tool")
    for _ in range(200):
        memory.observe(["walk"], ["sand"], relation="subgoal")
    before = repr(memory.entries())
    assert memory.strength("sand", "shovel", "tool") == pytest.approx(math.exp(-1))
    assert memory.strength("sand", "shovel") == memory.strength("new", "newer", "tool") == 0
    assert memory.prime_batch([["new"]], ["newer"], "nowhere").tolist() == [[0]]
    assert repr(memory.entries()) == before


def test_times_repeats_a_line_up_to_the_limit():
    memory = AssociativeMemory()
    memory.observe_batch([["i"], ["k"]], [["j"], ["j"]], times=[3, 1])
    assert memory.strength("j", "i") == pytest.approx(math.exp(-2 / 3))
    with pytest.raises(InputError, match="limit"):
        memory.observe_batch([["i"]], [["j"]], times=2**32 - 2)
    assert memory.counts()["j"] == 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.observe("shovel"), "bare string"),
        (lambda m: m.observe(["shovel"], "sand"), "bare string"),
        (lambda m: m.prime("sand"), "bare string"),
        (lambda m: m.prime(["sand"], among="axe"), "bare string"),
        (lambda m: m.prime_batch(["sand"], ["axe"]), "bare string"),
        (lambda m: m.observe([1]), "must be a string"),
        (lambda m: m.choose(["sand"], []), "nothing to choose"),
        (lambda m: m.observe_batch([["a"]], [["b"], ["c"]]), "do not match"),
        (lambda m: m.configure("default", rule="error"), "cannot change"),
        (lambda m: m.merge(taught([(["a"], ["b"])], pairs=True)), "with pairs there"),
        (lambda m: m.configure("x", ale=1), "did you mean 'al'"),
        (lambda m: AssociativeMemory(pairs="no"), "True or False"),
        (lambda m: AssociativeMemory(al=0), "al must be"),
        (lambda m: AssociativeMemory(pairs=True).prime(list(map(str, range(1001)))), "limit"),
        (lambda m: Batch.from_codes([[0, 2]], ["a", "b"]), "from 0 to 1"),
    ],
)
def test_mistakes_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call(taught([(["shovel"], ["sand"])]))


def test_a_batch_holds_each_lines_distinct_symbols():
    batch = Batch([["a", "b", "a"], [], {"d", "c"}])
    assert list(batch.take([2, 0, 2])) == [["c", "d"], ["a", "b"], ["c", "d"]]
    assert list(Batch.from_codes([[1, 0], [1, 1]], ["x", "y"])) == [["y", "x"], ["y"]]


def test_a_saved_memory_does_not_depend_on_the_order_of_slots_and_copies_do_not_grow(tmp_path):
    names = [f"s{number}" for number in range(300)]
    for name, order in (("forward", names), ("backward", names[::-1])):
        memory = AssociativeMemory(pairs=True)
        memory.observe_batch([[name] for name in names], relation="first")
        memory.observe_batch([[item] for item in order], [[item, "s7"] for item in order])
        for _ in range(30 if name == "backward" else 0):
            memory = copy.deepcopy(memory)
        memory.save(tmp_path / name)
        assert len(memory._relations["default"].rows) < 5 * len(names)
    assert (tmp_path / "forward").read_bytes() == (tmp_path / "backward").read_bytes()
    assert [item for cue, item, _ in memory.links() if cue == "s7"] == [name for name in names if name != "s7"]


def test_none_is_the_default_relation_and_the_limit_is_for_each_cue():
    memory = AssociativeMemory()
    memory.observe_batch([["i"], ["k"]], [["a"], ["b"]], None, times=3 * 10**9)
    assert memory.prime(["a"], relation=None) == memory.prime(["a"], relation="default") == {"i": pytest.approx(1)}
