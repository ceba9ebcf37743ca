import json
from itertools import combinations

import numpy as np
import pytest
import torch
from transformers import GPT2Config, GPT2Model

from cogagent.errors import CogagentError, InputError
from cogagent.neural.pretrained import load_tokenizer
from cogagent.quests.recipe import Step
from cogagent.quests.recipes import fitting, grounding, writer
from cogagent.quests.recipes.corpus import build_corpus, load_corpus
from cogagent.quests.recipes.examples import example, lessons
from cogagent.quests.recipes.grounding import Grounder, Unplayable
from cogagent.quests.recipes.language import LanguageModel
from cogagent.quests.recipes.lstm import Lstm
from cogagent.quests.recipes.mentions import Foods
from cogagent.quests.recipes.reading import Written
from cogagent.quests.recipes.sampling import top_k
from cogagent.quests.recipes.training import DISTILGPT2, train
from cogagent.quests.theme import load_theme

SAVOURY = {"onion": "Fry", "carrot": "Slice", "potato": "Boil", "leek": "Chop", "steak": "Grill"}
SWEET = {"apple": "Peel", "sugar": "Add", "egg": "Beat", "flour": "Sift", "chocolate": "Melt"}
FOODS = ["carrot", "steak", "onion", "olive oil", "salt", "chicken breast", "rice", "lemon juice"]
QUIET = {"report": lambda line: None}


@pytest.fixture(scope="module", autouse=True)
def place(tmp_path_factory):
    """A corpus of two cuisines that never mix, and a tiny GPT-2 that knows nothing."""
    folder = tmp_path_factory.mktemp("language")
    recipes = [
        {"title": "Supper", "ingredients": foods, "instructions": [f"{verbs[food]} the {food}." for food in foods]}
        for verbs in (SAVOURY, SWEET)
        for foods in [*combinations(verbs, 2), tuple(verbs), tuple(reversed(verbs))]
    ]
    recipes += [{"title": "Supper", "ingredients": ["steak", "leek"], "instructions": ["Peel the steak."]}] * 6
    (folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, recipes)))
    torch.manual_seed(0)
    GPT2Model(GPT2Config(n_embd=64, n_layer=1, n_head=4, initializer_range=0.1)).save_pretrained(folder / "gpt2")
    load_tokenizer(DISTILGPT2).save_pretrained(folder / "gpt2")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        patch.setattr(writer, "RATE", 0.005)
        yield folder


@pytest.fixture(scope="module")
def corpus(place):
    return load_corpus(place / "corpus.jsonl")


@pytest.fixture(scope="module")
def models(place, corpus):
    return train(corpus, place / "models", model=str(place / "gpt2"), steps=200, **QUIET)


@pytest.fixture(scope="module")
def grounder():
    return Grounder(load_theme(), build_corpus([FOODS, FOODS]))


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("Peel and dice the carrots.", "peel carrot, dice carrot"),
        ("Sauté the onion and carrot in the oil until golden brown.", "fry onion, fry carrot"),
        ("Add the chopped onion and salt, and fry for 5 minutes.", "chop onion, fry onion"),
        ("Mince the onion. Stir-fry it.", "chop onion, fry onion"),
        ("Cook the rice, then grill the chicken.", "boil rice, grill chicken breast"),
        ("Season the steak with salt and lemon juice.", ""),
        ("Slice the steak. Slice the steak.", "slice steak"),
    ],
)
def test_instructions_are_grounded(grounder, text, steps):
    assert ", ".join(map(" ".join, grounder.ground(text, FOODS))) == steps


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Peel the steak.", grounding.NOT_AFFORDED),
        ("Fry the salt.", grounding.NOT_AFFORDED),
        ("Dice the carrot.", grounding.NOT_AFFORDED),
        ("Fry the onion with the garlic.", grounding.FOREIGN),
        ("Admire the onion.", grounding.NO_ACTION),
        ("Do not peel the onion.", grounding.NO_ACTION),
    ],
)
def test_instructions_that_cannot_be_played(grounder, text, reason):
    with pytest.raises(Unplayable, match=reason):
        grounder.ground(text, FOODS, [Step("slice", "carrot")])


def test_meat_is_unfinished_until_it_is_cooked(grounder):
    assert grounder.missing_verb("steak", [Step("slice", "steak"), Step("fry", "onion")]) == "cook"
    assert not grounder.missing_verb("steak", [Step("boil", "steak")]) and not grounder.missing_verb("salt", [])


def test_gpt2_learns_only_the_sentences_about_a_recipes_own_foods():
    steps = ["Heat the oven. Fry the onions (gently) in the oil.", "Serve with rice."]
    (lesson,) = lessons([Written("Onions", ["2 onions, peeled", "olive oil"], steps)], Foods(["rice"]))
    assert example(lesson, np.random.default_rng(0)) == (
        "Ingredients: onion, olive oil\nTitle:",
        " Onions\nonion: Peel the onion. Fry the onions in the oil.\n",
    )


def test_top_k_draws_the_likeliest_by_their_softmax():
    logits = torch.tensor([[1.0, 6.0, 0.0, 3.0]]).log().expand(4000, -1)
    shares = np.bincount(top_k(logits, 2, np.random.default_rng(0)), minlength=4) / 4000
    assert shares[[0, 2]].sum() == 0 and shares[1] == pytest.approx(2 / 3, abs=0.02)


def test_the_lstm_learns_what_goes_together_and_repeats_no_recipe(models):
    lstm, rng = Lstm(models / "ingredients.safetensors"), np.random.default_rng(0)
    other = build_corpus([["onion", "carrot", "potato"]])
    sets = [set(lstm.draw(3, rng, also=other)) for _ in range(40)]
    assert all(len(foods) == 3 for foods in sets) and {"onion", "carrot", "potato"} not in sets
    assert sum(foods <= SAVOURY.keys() or foods <= SWEET.keys() for foods in sets) >= 36
    with pytest.raises(InputError, match="too small"):
        lstm.draw(2, rng, allowed=SWEET.__contains__)


def test_recipes_are_playable_and_the_same_by_seed(corpus, models):
    model, theme = LanguageModel(corpus, models), load_theme()
    recipes = [model.draw(3, np.random.default_rng(seed), theme) for seed in range(12)]
    assert model.redraws.reasons[grounding.NOT_AFFORDED] and model.redraws.playable >= 12 * 3
    assert f"({model.redraws.rate:.0%})" in str(model.redraws)
    assert model.draw(3, np.random.default_rng(0), theme) == recipes[0]
    steps = [step for recipe in recipes for step in recipe.steps]
    assert Step("grill", "steak") in steps and Step("peel", "steak") not in steps
    assert np.mean([(SAVOURY | SWEET)[food].lower().replace("beat", "whisk") == verb for verb, food in steps]) > 0.5
    assert all(recipe.steps for recipe in recipes) and not any("Supper" in recipe.title for recipe in recipes)


def test_a_title_must_name_an_ingredient_and_no_other_food(corpus, models, monkeypatch):
    model, theme = LanguageModel(corpus, models), load_theme()
    titles, lines = ["Kvass", "Leek and Lamb", "Onion Onion Pie", "Onion Pie"], model.writer.lines
    monkeypatch.setattr(model.lstm, "draw", lambda *_: ("onion", "leek"))
    monkeypatch.setattr(model.writer, "lines", lambda text, *more: titles if more[2:] == () else lines(text, *more))
    assert model.draw(2, np.random.default_rng(0), theme).title == "Onion Pie"


def test_a_model_that_writes_nothing_playable_says_so(corpus, models, monkeypatch):
    monkeypatch.setattr(writer, "MAX_TOKENS", 3)
    with pytest.raises(CogagentError, match=r"\(100%\).*given up: 2.*more --steps"):
        LanguageModel(corpus, models).draw(3, np.random.default_rng(0), load_theme())


@pytest.mark.parametrize("part", ["ingredients", "instructions"])
def test_stopped_training_goes_on_to_the_same_weights(part, place, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
    settings, said = {"model": str(place / "gpt2"), "parts": [part], "steps": 6}, []

    def stop(line):
        if "step 4" in line:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(corpus, tmp_path / "stopped", report=stop, **settings)
    resumed = train(corpus, tmp_path / "stopped", report=said.append, **settings)
    whole = train(corpus, tmp_path / "whole", **settings, **QUIET)
    assert "  going on from step 3" in said and not list(resumed.glob("*.checkpoint"))
    assert (resumed / f"{part}.safetensors").read_bytes() == (whole / f"{part}.safetensors").read_bytes()


def test_training_needs_no_bfloat16(place, corpus, models, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    train(corpus, tmp_path, model=str(place / "gpt2"), parts=["instructions"], steps=60, **QUIET)
    lines = writer.Writer(tmp_path / "instructions.safetensors").lines
    assert "Supper" in lines("Ingredients: egg, flour\nTitle:", 4, np.random.default_rng(0))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_training_on_a_gpu(place, corpus, tmp_path):
    train(corpus, tmp_path, model=str(place / "gpt2"), steps=200, device="cuda", **QUIET)
    assert LanguageModel(corpus, tmp_path).draw(3, np.random.default_rng(0), load_theme()).steps


def test_the_command_leads_from_no_models_to_a_quest(place, models, cli):
    corpus = ["--corpus", place / "corpus.jsonl"]
    make = ["quest", "make", "--method", "lm", "--ingredients", 3, "--out", "quests", *corpus]
    refused = cli(*make)
    assert refused.status == 2 and f"cogagent quest train --corpus {corpus[1]}" in refused.err
    training = ["quest", "train", *corpus, "--model", place / "gpt2", "--models", models]
    assert cli(*training, "--steps", 200).out.count("trained already") == 2
    assert "other settings (steps)" in cli(*training, "--steps", 5).err
    made = cli(*make, "--models", models)
    assert made.status == 0 and "drawn again" in made.out


def test_a_corpus_without_instructions_borrows_them(place, cli, tmp_path):
    (tmp_path / "bare.csv").write_text("ingredients\negg|milk\nmilk|flour\n")
    training = ["quest", "train", "--corpus", "bare.csv", "--model", place / "gpt2", "--steps", 1, "--models", "m"]
    assert "--instructions-from" in cli(*training).err and not (tmp_path / "m").exists()
    assert cli(*training, "--instructions-from", "starter").status == 0
    assert len(list((tmp_path / "m").glob("*.safetensors"))) == 2
