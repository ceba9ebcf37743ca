from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from cogagent.errors import InputError
from cogagent.quests.recipes.corpus import build_corpus, load_corpus
from cogagent.quests.recipes.markov import Markov

FOODS = ["egg", "egg white", "white sugar", "sugar", "flour", "fish", "salt"]


def by_the_paper(recipes, chosen):
    """Equations 1 to 5, term by term."""
    w = Counter(pair for recipe in recipes for pair in permutations(set(recipe), 2))

    def chance(x):
        if not chosen:
            return sum(w[v, x] for v in FOODS)
        bags = [(set(each.split()), set(x.split())) for each in chosen]
        alpha = not any(one <= other or other <= one for one, other in bags)
        beta = sum(w[each, x] > 0 for each in chosen) ** 2
        return sum(alpha * beta * w[x, each] / sum(w[each, v] for v in FOODS) for each in chosen if w[x, each])

    return {x: chance(x) for x in FOODS}


@given(st.lists(st.lists(st.sampled_from(FOODS), min_size=2, unique=True), min_size=1, max_size=8), st.data())
def test_the_weights_are_the_papers(recipes, data):
    corpus = build_corpus(recipes)
    chosen = data.draw(st.lists(st.sampled_from(corpus.names), max_size=3, unique=True))
    expected, weights = by_the_paper(recipes, chosen), Markov(corpus).weights(list(map(corpus.names.index, chosen)))
    assert weights.tolist() == pytest.approx([expected[name] for name in corpus.names])


def test_walks_follow_the_weights_and_leave_out_the_corpus():
    recipes = [["egg", "flour", "sugar"], ["egg", "flour", "salt"], ["fish", "salt"], ["egg white", "egg", "sugar"]]
    expected = {}
    for first, second in permutations(build_corpus(recipes).names, 2):
        after = by_the_paper(recipes, [first])
        if after[second] and {first, second} != {"fish", "salt"}:
            expected[first, second] = by_the_paper(recipes, [])[first] * after[second] / sum(after.values())
    markov, rng = Markov(build_corpus(recipes)), np.random.default_rng(0)
    drawn = Counter(markov.draw(2, rng) for _ in range(2000))
    assert drawn.keys() == expected.keys()
    shares = np.array(list(expected.values())) / sum(expected.values())
    assert chisquare([drawn[pair] for pair in expected], 2000 * shares).pvalue > 0.01


@pytest.mark.parametrize("count", [2, 3, 100])
def test_a_corpus_without_a_new_set_is_refused(count):
    with pytest.raises(InputError, match=f"too small: its 2 recipes and 4 ingredients give no new set of {count}"):
        Markov(build_corpus([["egg", "milk"], ["fish", "salt"]])).draw(count, np.random.default_rng(0))


@pytest.mark.parametrize("count", [4, 8, 20])
def test_the_starter_corpus_gives_new_sets_by_seed(count, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    corpus = load_corpus("starter")

    def sets(seed):
        markov, rng = Markov(corpus), np.random.default_rng(seed)
        return [markov.draw(count, rng, lambda name: name != "salt") for _ in range(50)]

    assert sets(1) == sets(1) != sets(2)
    for foods in sets(1):
        assert len(set(foods)) == count and "salt" not in foods and set(foods) not in map(set, corpus)


def test_pairs_are_likelier_than_by_frequency_in_recipes_that_were_not_seen(data, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    recipes, rng = list(load_corpus(data / "recipes/allrecipes.jsonl.xz")), np.random.default_rng(0)
    met = {pair for recipe in recipes[::10] for pair in combinations(sorted(recipe), 2)}
    del recipes[::10]
    corpus, uses = build_corpus(recipes), [name for recipe in recipes for name in recipe]

    def share(sets):
        return np.mean([pair in met for foods in sets for pair in combinations(sorted(set(foods)), 2)])

    markov = Markov(corpus)
    by_frequency = share([uses[at] for at in rng.integers(len(uses), size=8)] for _ in range(300))
    assert share(markov.draw(8, rng) for _ in range(300)) > (by_frequency + share(recipes[:3000])) / 2
