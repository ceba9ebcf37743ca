import json
import math
import pickle
import random
from collections import Counter

import pyactup
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogagent.errors import InputError
from cogagent.memory import AssociativeMemory, DeclarativeMemory
from cogagent.memory.chunk import Chunk


@pytest.fixture
def lisp(data):
    return json.loads((data / "actr/activations.json").read_text())


@pytest.mark.parametrize(("case", "ol"), [("base_exact", False), ("base_optimized", True), ("base_hybrid_k1", 1)])
def test_base_levels_match_lisp(lisp, case, ol):
    case = lisp[case]
    memory = DeclarativeMemory(bll=case["d"], lf=case["lf"], ol=ol)
    for time in case["references"]:
        memory.add({"a": 1}, time)
    found = memory.retrieve({"a": 1}, case["now"])
    assert found.activation == pytest.approx(case["activation"], abs=1e-6)
    assert round(found.latency, 3) == case["latency"]


def test_spreading_matches_lisp(lisp):
    case = lisp["spreading"]
    memory = DeclarativeMemory(mas=case["mas"], lf=case["lf"])
    for person, place in case["facts"]:
        memory.add({"person": person, "place": place})
    found = memory.retrieve(sources=case["sources"])
    assert list(found.chunk) == case["target"]
    assert found.activation == pytest.approx(case["activation"], abs=1e-6)
    assert round(found.latency, 3) == case["latency"]
    alone = [memory.activations(sources=[source])[0].spreading for source in case["sources"]]
    assert alone == pytest.approx(case["sji"], abs=1e-6)


def test_partial_matching_and_blending_match_lisp(lisp):
    case, blending = lisp["partial_matching"], lisp["blending"]
    settings = {"bll": case["d"], "ol": False, "mp": case["mp"], "lf": case["lf"], "tmp": blending["temperature"]}
    memory = DeclarativeMemory(rt=-5, similarities=lambda x, y: -abs(x - y) / 10, **settings)
    for chunk in case["chunks"]:
        memory.add({"size": chunk["size"], "v": chunk["v"]}, chunk["t"])
    terms = memory.activations(case["request"], case["now"])
    assert [each.activation for each in terms] == pytest.approx(case["activations"], abs=1e-6)
    found = memory.retrieve(case["request"], case["now"])
    assert (found.chunk["v"], round(found.latency, 3)) == (case["winner_v"], case["latency"])
    blend = memory.blend("v", case["request"], case["now"])
    assert blend.value == pytest.approx(blending["value"], abs=1e-5)
    assert list(blend.probabilities.values()) == pytest.approx(blending["probabilities"], abs=1e-6)
    assert blend.activation == pytest.approx(blending["lisp_only"]["activation"], abs=1e-6)
    assert round(blend.latency, 3) == blending["lisp_only"]["latency"]


@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3)), min_size=1, max_size=30),
    st.integers(0, 5),
    st.floats(0.1, 0.9),
    st.booleans(),
)
def test_activations_and_blends_agree_with_pyactup(history, wanted, decay, optimized):
    ours = DeclarativeMemory(
        bll=decay, ol=optimized, mp=1.5, rt=-99, tmp=0.7, similarities=lambda x, y: -abs(x - y) / 5
    )
    theirs = pyactup.Memory(noise=0, decay=decay, temperature=0.7, mismatch=1.5, optimized_learning=optimized)
    theirs.similarity(["size"], lambda x, y: 1 - abs(x - y) / 5)
    for time, (size, value) in enumerate(history):
        ours.add({"size": size, "value": value}, time)
        theirs.learn({"size": size, "value": value}, advance=1)
    theirs.activation_history = []
    blended = theirs.blend("value", {"size": wanted})
    assert ours.blend("value", {"size": wanted}, len(history)).value == pytest.approx(blended)
    expected = sorted(entry["activation"] for entry in theirs.activation_history)
    assert sorted(each.activation for each in ours.activations({"size": wanted}, len(history))) == pytest.approx(
        expected
    )


@given(st.lists(st.floats(0, 50), min_size=1, max_size=8), st.integers(1, 9))
def test_references_in_any_order_follow_the_hybrid_formula(times, k):
    memory = DeclarativeMemory(bll=0.4, ol=k)
    for time in times:
        memory.add({"a": 1}, time)
    ages = sorted(60 - time for time in times)
    kept, life = ages[:k], ages[-1]
    each = (life**0.6 - kept[-1] ** 0.6) / (0.6 * (life - kept[-1])) if life - kept[-1] > 1e-4 else life**-0.4
    expected = math.log(sum(age**-0.4 for age in kept) + (len(ages) - len(kept)) * each)
    assert len(memory) == 1
    assert memory.activations(time=60)[0].base == pytest.approx(expected, abs=1e-4)


def test_requests_find_what_a_plain_filter_finds_while_the_memory_grows():
    draw, memory, stored = random.Random(1), DeclarativeMemory(), []
    for _ in range(300):
        slots = {slot: draw.choice([None, 1, 2, 3, "x"]) for slot in "abc"}
        memory.add(slots)
        stored += [] if slots in stored else [slots]
        a, b, c = draw.choice([None, 1, "x"]), draw.choice([None, 2]), draw.choice([1, 2])
        found = memory.activations({"a": a}, where=[("b", "!=", b), ("c", ">", c)])
        expected = [each for each in stored if each["a"] == a and each["b"] != b and each["c"] in (2, 3)[c - 1 :]]
        assert [terms.chunk for terms in found] == list(map(Chunk, expected))


@pytest.mark.parametrize("ol", [True, False, 1])
def test_the_winner_is_the_chunk_with_the_highest_terms(ol):
    draw, memory = random.Random(2), DeclarativeMemory(bll=0.45, ol=ol, ans=0.2, pas=0.1, mp=0.3, rt=-99, seed=1)
    for time in range(1000):
        memory.add({"a": draw.randrange(20), "b": draw.randrange(20)}, time)
    for wanted in range(100):
        best = max(memory.activations({"a": wanted % 20}, 2000), key=lambda terms: terms.activation)
        assert memory.retrieve({"a": wanted % 20}, 2000)[:2] == (best.chunk, pytest.approx(best.activation))


def test_a_repeated_request_sees_each_change_to_its_own_memory_and_none_to_a_copy():
    memory = DeclarativeMemory(mp=1, rt=-9)
    memory.add({"a": 1})
    assert memory.retrieve({"a": 2}).chunk["a"] == 1
    twin = memory.copy()
    twin.add({"a": 2})
    assert [each.retrieve({"a": 2}).chunk["a"] for each in (twin, memory)] == [2, 1]
    twin.add({"a": 1}, base=5)
    assert [each.retrieve({"a": 2}).activation for each in (twin, memory)] == [4, -1]


def test_defaults_are_those_of_lisp():
    given = DeclarativeMemory().parameters
    assert (given.lf, given.le, given.rt, given.blc, given.ms, given.md, given.ol) == (1, 1, 0, 0, 0, -1, True)
    assert (given.bll, given.ans, given.mp, given.mas) == (None, None, None, None)
    assert (given.declarative_num_finsts, given.declarative_finst_span) == (4, 3)


def test_noise_is_logistic_and_failure_takes_the_thresholds_time():
    memory = DeclarativeMemory(ans=0.5, rt=0.4, lf=2, seed=3)
    memory.add({"a": 1})
    shown = memory.activations()[0].activation
    results = [memory.retrieve({"a": 1}) for _ in range(20_000)]
    assert results[0].activation == shown
    failures = [result for result in results if result.chunk is None]
    assert len(failures) / len(results) == pytest.approx(1 / (1 + math.exp(-0.8)), abs=0.01)
    assert {result.latency for result in failures} == {2 * math.exp(-0.4)}


def test_each_chunk_has_its_own_noise_and_permanent_noise_stays():
    fickle, steady = DeclarativeMemory(ans=1, rt=-99, seed=0), DeclarativeMemory(pas=1, rt=-99, seed=0)
    for name in "abc":
        fickle.add({"name": name})
        steady.add({"name": name})
    assert min(Counter(fickle.retrieve().chunk for _ in range(3000)).values()) > 900
    assert len({steady.retrieve()[:2] for _ in range(20)}) == 1
    assert len({terms.noise for terms in steady.activations()}) == 3


def test_marks_run_out_in_number_and_in_time():
    memory = DeclarativeMemory(lf=0, declarative_num_finsts=2)
    for name in "abc":
        memory.add({"name": name})
    assert [memory.retrieve(recent=False).chunk["name"] for _ in range(4)] == list("abca")
    assert [terms.chunk["name"] for terms in memory.activations(time=2.9, recent=True)] == list("ac")
    assert memory.activations(time=3.1, recent=True) == []
    memory.retrieve({"name": "b"}, recent="reset")
    assert [terms.chunk["name"] for terms in memory.activations(recent=True)] == ["b"]


def test_similarity_tables_work_both_ways_and_by_slot():
    memory = DeclarativeMemory(mp=2, similarities={"colour": {("red", "pink"): -0.1}})
    for colour in ("red", "blue"):
        memory.add({"colour": colour, "name": "red"})
    memory.add({"name": "red"})
    assert [terms.mismatch for terms in memory.activations({"colour": "pink", "name": "pink"})] == [-2.2, -4]
    assert memory.activations(where=[("colour", "==", "pink")]) == []


def test_the_fan_rule_counts_slots_and_is_not_negative_unless_asked():
    for nsji, low in ((False, 0), (True, 1 - math.log(4))):
        memory = DeclarativeMemory(mas=1, nsji=nsji)
        memory.add({"a": "x", "b": "x"})
        memory.add({"a": "x"})
        assert [terms.spreading for terms in memory.activations(sources=["x"])] == pytest.approx([1 - math.log(2), low])


def test_spreading_can_take_learned_strengths():
    links = AssociativeMemory()
    for _ in range(3):
        links.observe(["shovel"], ["sand"], "tool")
    memory = DeclarativeMemory(associations=links, relation="tool")
    memory.add({"tool": "axe"})
    memory.add({"tool": "shovel"})
    found = memory.retrieve(sources=["sand", "sky"])
    assert (found.chunk["tool"], found.activation) == ("shovel", pytest.approx(math.exp(-1 / 3) / 2))


def test_words_blend_to_the_least_dissimilar():
    memory = DeclarativeMemory(tmp=1, similarities={("cold", "mild"): -0.2, ("mild", "hot"): -0.2})
    for word, base in (("cold", 1), ("mild", 0), ("hot", 1)):
        memory.add({"weather": word}, base=base)
    memory.add({"other": 1}, base=9)
    assert memory.blend("weather").value == "mild"
    assert memory.blend("absent").value is None


@pytest.mark.parametrize("ol", [True, False, 2])
def test_a_saved_memory_and_a_copy_go_on_alike(tmp_path, ol):
    memory = DeclarativeMemory(bll=0.5, ol=ol, ans=0.3, rt=-9)
    for time in range(20):
        memory.add({"word": f"wörd {time % 7}", "place": (1, time % 2)}, time)
    memory.retrieve(time=21)
    memory.save(tmp_path / "memory.json")
    twins = DeclarativeMemory.load(tmp_path / "memory.json"), memory.copy(), memory
    runs = [[twin.retrieve(time=22, recent=False) for _ in range(5)] for twin in twins]
    assert runs[0] == runs[1] == runs[2]
    twins[1].add({"word": "new"})
    assert len(memory) == 14
    assert dict(pickle.loads(pickle.dumps(runs[0][0].chunk))) == dict(runs[0][0].chunk)


@pytest.mark.parametrize(
    "damage",
    [
        {"format": "other"},
        {"references": [0, 99, 1, 77]},
        {"references": []},
        {"history": [0]},
        {"chunks": [3]},
        {"marks": [[9, 0]]},
    ],
)
def test_a_damaged_file_is_refused_by_name(tmp_path, damage):
    memory, path = DeclarativeMemory(bll=0.5, ol=False), tmp_path / "memory.json"
    memory.add({"a": 1}, 0)
    memory.add({"a": 1}, 1)
    memory.save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    with pytest.raises(InputError, match=r"memory\.json"):
        DeclarativeMemory.load(path)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: DeclarativeMemory(anss=1), "did you mean 'ans'"),
        (lambda: DeclarativeMemory(bll=1.2), "decay below 1"),
        (lambda: DeclarativeMemory(lf=float("nan")), "finite"),
        (lambda: DeclarativeMemory().retrieve(sources=["a"]), "unless mas is set"),
        (lambda: DeclarativeMemory(mas=1).retrieve(sources="abc"), "a list"),
        (lambda: DeclarativeMemory().retrieve(where=[("a", "=>", 1)]), "unknown comparison"),
        (lambda: DeclarativeMemory().blend("a"), "temperature"),
        (lambda: DeclarativeMemory().add({"a": [1]}), "hashable"),
        (lambda: DeclarativeMemory().add({"a": 1}, float("nan")), "time"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_similarity_on_the_zero_to_one_scale_is_refused():
    memory = DeclarativeMemory(mp=1, similarities=lambda x, y: 0.9)
    memory.add({"a": 1})
    with pytest.raises(InputError, match="equal values have the most"):
        memory.retrieve({"a": 2})


@pytest.mark.parametrize("settings", [{}, {"blc": 0.7}, {"bll": 0.5}, {"blc": -1, "mp": 2}])
@pytest.mark.parametrize("base", [None, 0, 1.5])
def test_a_lone_candidate_is_retrieved_with_the_sum_of_its_terms(settings, base):
    memory = DeclarativeMemory(rt=-9, **settings)
    for time in range(3):
        memory.add({"word": "cat"}, time, base=base)
        (terms,) = memory.activations({"word": "cat"}, 5)
        assert memory.retrieve({"word": "cat"}, 5).activation == pytest.approx(terms.activation)
