import bz2
import csv
import gzip
import hashlib
import io
import json
import lzma
import tarfile
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import permutations
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogagent import data as data_module
from cogagent.errors import CogagentError, InputError
from cogagent.files.table_file import read_table
from cogagent.quests.recipes import reading
from cogagent.quests.recipes.corpus import build_corpus, cache_folder, corpus_of, load_corpus
from cogagent.quests.recipes.ingredients import base_ingredients
from cogagent.quests.recipes.reading import Written, read_recipes

RECIPES = [
    Written("Crêpes", ["2 large eggs, beaten", "1 cup milk (whole; cold)", "flour"], ["Mix, then rest.", "Fry."]),
    Written('The "best" toast', ["2 slices bread", "butter"], ["Toast the bread."]),
]
ROWS = [recipe._asdict() for recipe in RECIPES]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def table(join, delimiter=",", header=("title", "ingredients", "instructions")):
    text = io.StringIO()
    rows = [(title, join(lines), "\n".join(steps)) for title, lines, steps in RECIPES]
    csv.writer(text, delimiter=delimiter).writerows([header, *rows])
    return text.getvalue()


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("2 large eggs, beaten", "egg"),
        ("1 ½ Cups (200g) ALL-PURPOSE FLOUR", "flour"),
        ("2 (14 ounce) cans diced tomatoes with basil, drained", "tomato"),
        ("4 skinless, boneless chicken breast halves - cut into strips", "chicken breast"),
        ("3 cloves of garlic", "garlic"),
        ("3 whole cloves", "clove"),
        ("1 lb lean ground beef", "ground beef"),
        ("1 tsp ground ginger", "ginger"),
        ("2 bay leaves", "bay leaf"),
        ("10 basil leaves", "basil"),
        ("beef or chicken stock", "beef stock"),
        ("butter or olive oil", "butter"),
        ("1 red or green bell pepper", "red bell pepper"),
        ("salt and freshly ground black pepper to taste", "salt+black pepper"),
        ("1 cup half-and-half", "half and half"),
        ("garlic and herb seasoning", "garlic and herb seasoning"),
        ("1 tsp cream of tartar", "cream of tartar"),
        ("a kettle of boiled water", "water"),
        ("Juice of 2 limes", "lime juice"),
        ("Rice: 320 g | 11 oz", "rice"),
        ("8 Acme Farms® Hamburger Buns", "hamburger bun"),
        ("2 jalapeños", "jalapeno pepper"),
        ("2 tbsp molasses", "molasses"),
        ("100 g 豆腐", "豆腐"),
        ("salt/pepper", "salt+pepper"),
        ("1 egg + 1 yolk", "egg+yolk"),
        ("12 oz 7-Up", "lemon lime soda"),
        ("2 racks St. Louis ribs", "st louis rib"),
        ("For the filling", ""),
        ("Topping:", ""),
        ("aluminum foil", ""),
        ("1/2", ""),
    ],
)
def test_a_line_is_reduced_to_its_base_ingredients(line, names):
    assert "+".join(base_ingredients(line)) == names


@given(st.lists(st.text() | st.sampled_from(["of", "and", "or", "2", "(", ")", "red", "cream", "mix", "®", "s"])))
def test_any_line_gives_tidy_names(words):
    for name in base_ingredients(" ".join(words)):
        assert name and name == " ".join(name.split())


def test_the_parser_agrees_with_the_labels(data):
    recipes = read_recipes(data / "recipes/public_domain.jsonl")
    lines = {hashlib.sha256(line.encode()).hexdigest()[:12]: line for recipe in recipes for line in recipe.ingredients}
    rows = [row.cells for row in read_table(Path(__file__).with_name("labelled_lines.csv"), ["sha256"])]
    right = sum([*base_ingredients(lines[row["sha256"]]), ""][0] in row["accepted"].split("|") for row in rows)
    assert len(rows) == 200 and right >= 194


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES.encode()),
        ("A.JSONL", ("\ufeff\n" + LINES.replace("\n", "\r\n\r\n").replace("ingredients", "Ingredients")).encode()),
        ("a.json", json.dumps(ROWS, indent=2).encode()),
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("a.jsonl.xz", lzma.compress(LINES.encode())),
        ("a.csv.bz2", bz2.compress(table("\n".join).encode())),
        ("a.csv", table("; ".join).encode()),
        ("a.csv", table(json.dumps, header=("Name", "INGREDIENTS", "Directions")).encode()),
        ("a.csv", ("\ufeffMy recipes\n\n" + table("|".join, ";")).encode()),
        ("a.tsv", table("|".join, "\t").encode()),
        ("a.csv", pd.DataFrame(ROWS).to_csv().encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_corpus_is_read_as_people_save_it(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert list(read_recipes(tmp_path / name)) == RECIPES


def test_a_cell_of_ingredients_may_have_commas_alone(tmp_path):
    (tmp_path / "a.csv").write_text('ingredients\n"2 eggs, beaten, milk (whole, cold), 1,5 kg flour"\n')
    assert list(load_corpus(tmp_path / "a.csv")) == [["egg", "milk", "flour"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", LINES + '{"ingredients": ["egg"\n' + LINES, "a.jsonl, line 3: this recipe is not valid JSON"),
        ("a.jsonl", LINES + '{"ingredient": []}', "line 3: the recipe has no 'ingredients'; did you mean 'ingredient'"),
        ("a.jsonl", '\n{"ingredients": ["egg", 3]}', "line 2: 'ingredients' must be text, or a list of texts"),
        ("a.jsonl", '"egg"', "line 1: expected a recipe"),
        ("a.jsonl", '{"a":' * 100_000, "line 1: this recipe is not valid JSON"),
        ("a.jsonl", json.dumps({"ingredients": ["egg"] * 201}), "more than the limit of 200"),
        ("a.jsonl", "", "no recipe has two ingredients"),
        ("a.csv", "title,ingredients\nToast,bread\nToast,butter\n", "no recipe has two ingredients"),
        ("a.csv", "title,foods\nToast,bread\n", "line 1: the header has no column 'ingredients'"),
        ("a.csv", "ingredients\n\"['egg' 'milk]\"\n", "line 2: 'ingredients' starts as a list"),
        ("a.csv", "ingredients\n\"['egg', 'milk', ...\"\n", "line 2: 'ingredients' starts as a list"),
        ("a.jsonl.gz", LINES, "a.jsonl.gz: cannot be unpacked"),
        ("a.xlsx", LINES, "ends in .jsonl"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_corpus_is_refused_with_its_place(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        load_corpus(tmp_path / name)


def test_the_size_limit_holds_for_what_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 1_000_000)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(b" " * 2_000_000))
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        load_corpus(tmp_path / "a.jsonl.gz")


@given(st.lists(st.lists(st.sampled_from("abcdefg"), max_size=6), max_size=10), st.sets(st.sampled_from("abcdz")))
def test_the_graph_counts_the_recipes_that_have_each_pair(recipes, asked):
    recipes.append(["a", "b"])
    corpus, together = build_corpus(recipes), Counter(pair for each in recipes for pair in permutations(set(each), 2))
    assert all(corpus.weight(*pair) == together[pair] for pair in permutations("abcdefgz", 2))
    assert corpus.has(asked) == (bool(asked) and asked in map(set, recipes))


def test_the_cache_serves_until_the_file_changes_or_it_is_damaged(tmp_path, monkeypatch):
    (path := tmp_path / "a.jsonl").write_text(LINES)
    first = load_corpus(path)
    with monkeypatch.context() as patch:
        patch.delattr(reading, "read_recipes")
        assert list(load_corpus(path)) == list(first) == [["egg", "milk", "flour"], ["bread", "butter"]]
    next(cache_folder().iterdir()).write_bytes(b"damaged")
    assert load_corpus(path).edges.tolist() == first.edges.tolist()
    path.write_text(LINES.replace("milk", "beer"))
    assert load_corpus(path).weight("egg", "beer") == 1


def test_lists_of_names_are_cached_as_they_are(monkeypatch):
    corpus_of([["oak logs", "string"]], "first")
    monkeypatch.delattr("cogagent.quests.recipes.corpus.ingredient_memory")
    again = corpus_of([("oak logs", "string")], "second")
    assert (again.source, again.weight("oak logs", "string")) == ("second", 1)


PAGE = """---\r\ntitle: "Bread & Butter"\r\n---\r\n\r\n- Servings: 2\r\n\r\n## Ingredients  \r\n### For the base\r
- 2 slices of [bread](/bread)\r\n### On top\r\n* **butter**\r\n\r\n## Directions\r\n\r\n1. Spread it.\r
![A picture](/a.webp)\r\n2. Eat.\r\n## Contribution\r\n- Somebody\r\n"""


def test_the_public_domain_pages_are_downloaded_as_json_lines(tmp_path, monkeypatch):
    monkeypatch.setenv("COGAGENT_DATA", str(tmp_path / "data"))
    entry = data_module.data_sets()["recipes"]
    (served := tmp_path / entry["repository"] / "tar.gz" / entry["commit"]).parent.mkdir(parents=True)

    def download(pages):
        with tarfile.open(served, "w:gz") as archive:
            for name, text in pages.items():
                header = tarfile.TarInfo(f"recipes-{entry['commit']}/{name}")
                header.size = len(text)
                archive.addfile(header, io.BytesIO(text.encode()))
        return data_module.download("recipes", f"http://127.0.0.1:{server.server_port}")

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(CogagentError, match="holds no recipes"):
            download({"example.md": PAGE})
        assert load_corpus().source == "starter"
        path = download({"content/_index.md": "# Recipes\n- one", "content/bread.md": PAGE})
        server.shutdown()
    assert list(read_recipes(path)) == [("Bread & Butter", ["2 slices of bread", "butter"], ["Spread it.", "Eat."])]
    assert list(load_corpus()) == [["bread", "butter"]]
