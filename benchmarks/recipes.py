"""The recipe corpus and generators: python benchmarks/recipes.py reading|parser|pairs|redraws

``reading`` and ``pairs`` take a large corpus: by default recipes/allrecipes.jsonl.xz under COGAGENT_DATA.
``parser`` needs the public-domain set, and ``redraws`` the models of `cogagent quest train --corpus recipes`.
The peer, ingredient-parser-nlp, is measured if it is installed.
"""

import argparse
import hashlib
import sys
import tempfile
import time
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path

import numpy as np
from timing import cost, need, print_table, sized, stop_for

from cogagent import data
from cogagent.files.table_file import read_table
from cogagent.quests.recipes.corpus import build_corpus, load_corpus
from cogagent.quests.recipes.ingredients import base_ingredients
from cogagent.quests.recipes.markov import Markov
from cogagent.quests.recipes.reading import read_recipes

LABELS = Path(__file__).parents[1] / "tests/quests/labelled_lines.csv"
SIZES = (4, 8)


def has_peer():
    if not (found := find_spec("ingredient_parser")):
        print("The peer was left out: it needs `pip install ingredient-parser-nlp`.")
    return bool(found)


def peer_names(line):
    from ingredient_parser import parse_ingredient

    return [name.text for name in parse_ingredient(line).name]


def reading(args):
    """Whole processes, from the start of Python."""
    code = "import sys; from cogagent.quests.recipes.corpus import load_corpus; load_corpus(sys.argv[1])"
    rows = []
    with tempfile.TemporaryDirectory() as cache:
        for name in ("read, and build the graph", "from the cache"):
            rows.append([name, cost(["python", "-c", code, args.corpus], {"XDG_CACHE_HOME": cache}).seconds])
    lines = sorted({line for recipe in read_recipes(args.corpus) for line in recipe.ingredients})
    parsers = {"ours": (base_ingredients, 1)} | ({"the peer": (peer_names, 20)} if has_peer() else {})
    for name, (parse, every) in parsers.items():
        parse("1 egg")
        started = time.process_time()
        for line in lines[::every]:
            parse(line)
        part = f", from one in {every}" if every > 1 else ""
        rows.append([f"parse {len(lines):,} distinct lines: {name}{part}", (time.process_time() - started) * every])
    corpus = load_corpus(args.corpus)
    title = f"{len(corpus):,} recipes, {len(corpus.names):,} ingredients, {len(corpus.edges) // 2:,} pairs"
    print_table(title, ["", "CPU seconds"], rows)


def parser(args):
    recipes = read_recipes(data.find("recipes"))
    lines = {hashlib.sha256(line.encode()).hexdigest()[:12]: line for recipe in recipes for line in recipe.ingredients}
    rows = read_table(LABELS, ["sha256", "accepted"])
    labelled = [(lines[row.cells["sha256"]], row.cells["accepted"].split("|")) for row in rows]
    parsers = {"ours": base_ingredients}
    if has_peer():
        parsers["the peer's name, reduced by ours"] = lambda line: base_ingredients([*peer_names(line), ""][0])
    table = []
    for name, parse in parsers.items():
        wrong = [(line, found) for line, right in labelled if (found := [*parse(line), ""][0]) not in right]
        table.append([name, f"{1 - len(wrong) / len(labelled):.1%}", "; ".join(found or "-" for _, found in wrong)])
    print_table(f"Base ingredients of {len(labelled)} model-labelled lines", ["", "Right", "Wrong answers"], table)


def distinct(sets, size):
    """The mean number of different ingredients in so many sets."""
    starts = range(0, len(sets) - size + 1, size)
    return round(np.mean([len({food for foods in sets[at : at + size] for food in foods}) for at in starts]))


def pairs(args):
    """The generators see nine tenths of the corpus, and are judged by the pairs of the other tenth."""
    from cogagent.quests.recipes.lstm import Lstm
    from cogagent.quests.recipes.training import model_files, train

    rng, recipes = np.random.default_rng(args.seed), list(load_corpus(args.corpus))
    recipes = [recipes[at] for at in rng.permutation(len(recipes))]
    held, seen = recipes[: len(recipes) // 10], recipes[len(recipes) // 10 :]
    met, known = {pair for recipe in held for pair in combinations(sorted(recipe), 2)}, set(map(frozenset, seen))
    corpus = build_corpus(seen)
    started = time.process_time()
    folder, steps = sized((None, None), (args.scratch, 3))
    train(corpus, folder, parts=["ingredients"], steps=steps, report=lambda line: print(line, file=sys.stderr))
    print(f"{time.process_time() - started:.0f} CPU seconds to train or find the LSTM", file=sys.stderr)
    frequencies = corpus.counts / corpus.counts.sum()
    enough = {count: [recipe for recipe in seen if len(recipe) >= count] for count in SIZES}
    exactly = {count: [recipe for recipe in seen if len(recipe) == count] for count in SIZES}

    def part_of(pool):
        return lambda count, rng: rng.choice(pool[count][rng.integers(len(pool[count]))], count, replace=False).tolist()

    generators = {
        "By frequency": lambda count, rng: [
            corpus.names[at] for at in rng.choice(len(frequencies), count, False, frequencies)
        ],
        "Parts of real recipes": part_of(enough),
        "Real recipes of that size": part_of(exactly),
        "Markov": Markov(corpus).draw,
        "LSTM": Lstm(model_files(corpus, folder)["ingredients"]).draw,
    }
    sizes = sorted({min(size, args.draws) for size in (100, 500, args.draws)})
    for count in SIZES:
        rows = []
        for name, draw in generators.items():
            started = time.process_time()
            sets = [draw(count, rng) for _ in range(args.draws)]
            each = (time.process_time() - started) / args.draws * 1000
            shares = [np.mean([pair in met for pair in combinations(sorted(foods), 2)]) for foods in sets]
            share = f"{np.mean(shares):.3f} ± {1.96 * np.std(shares) / len(sets) ** 0.5:.3f}"
            new = np.mean([frozenset(foods) not in known for foods in sets])
            rows.append([name, share, *(distinct(sets, size) for size in sizes), f"{new:.1%}", each])
        columns = ["", "Pairs held out", *(f"Distinct in {size:,}" for size in sizes), "Not in the corpus", "ms a set"]
        print_table(f"{args.draws:,} sets of {count} ingredients", columns, rows)


def redraws(args):
    from cogagent.quests.recipes.language import LanguageModel, Redraws
    from cogagent.quests.theme import load_theme

    model, theme, rng = LanguageModel(load_corpus("recipes")), load_theme(), np.random.default_rng(args.seed)
    rows = []
    for count in SIZES:
        model.redraws, started = Redraws(), time.process_time()
        recipes = [model.draw(count, rng, theme) for _ in range(args.recipes)]
        seconds = (time.process_time() - started) / args.recipes
        rows.append([count, np.mean([len(recipe.steps) for recipe in recipes]), seconds, model.redraws])
    print_table(f"{args.recipes} recipes of each size", ["Ingredients", "Steps", "CPU seconds each", "Redraws"], rows)


if __name__ == "__main__":
    topics = {topic.__name__: topic for topic in (reading, parser, pairs, redraws)}
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("topic", choices=topics)
    options.add_argument(
        "--corpus", type=Path, default=data.folder() / sized("recipes/allrecipes.jsonl.xz", data.path_of("recipes"))
    )
    options.add_argument("--draws", type=int, default=sized(2000, 50), help="sets of each size, for pairs")
    options.add_argument("--recipes", type=int, default=sized(20, 1), help="recipes of each size, for redraws")
    options.add_argument("--seed", type=int, default=0)
    arguments = options.parse_args()
    need("recipes", *["models"] * (arguments.topic == "redraws"))
    if arguments.topic in ("reading", "pairs") and not arguments.corpus.exists():
        stop_for(f"a large corpus at {arguments.corpus}, or named by --corpus")
    with tempfile.TemporaryDirectory() as arguments.scratch:
        topics[arguments.topic](arguments)
