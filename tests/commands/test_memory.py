import math
import tarfile
from pathlib import Path

import pytest

from cogagent.memory import AssociativeMemory

PAGE = """\
# Sand and the axe
Sand is dug fastest with a [Shovel](https://example.org/axe), whatever the weather
happens to be. Axes chop logs.[1]

| sand | axe |
```
sand axe
```
"""


def links(path):
    return {(cue, item): count for cue, item, count in AssociativeMemory.load(path).links()}


def test_pairs_are_learned_shown_and_queried(cli):
    Path("pairs.CSV").write_text("\ufeffTools\r\nCue;Item;Count\r\nsand;shovel;3\r\n\r\nSAND;Axe;1\r\nlog;axe;2\r\n")
    assert cli("memory", "learn", "pairs.CSV", "--out", "m").status == 0
    assert AssociativeMemory.load("m").strength("sand", "shovel") == pytest.approx(math.exp(-2 / 3))
    assert "sand  seen 4, primes shovel 0.513, axe 0.0183" in cli("memory", "show", "m").out
    answer = cli("memory", "query", "m", "Sand", "lgo", "--among", "Axe,shovel").out
    assert "'lgo' primes nothing; did you mean 'log'?" in answer
    assert answer.index("0.5134  shovel") < answer.index("0.01832  axe")
    assert "shovel leads axe through sand 0.495" in answer


def test_learning_again_or_merging_adds(cli):
    Path("pairs.csv").write_text("block,tool\nsand,shovel\n")
    for out in ("m", "m", "other"):
        cli("memory", "learn", "pairs.csv", "--columns", "block,tool", "--out", out)
    assert cli("memory", "merge", "m", "other", "--out", "m").status == 0
    assert links("m") == {("sand", "shovel"): 3}


def test_case_can_be_kept_and_accents_have_one_spelling(cli):
    Path("pairs.csv").write_text("cue,item\nf1d1L,caf\u00e9\nf1d1L,cafe\u0301\n", encoding="utf-8")
    cli("memory", "learn", "pairs.csv", "--keep-case", "--out", "m")
    assert links("m") == {("f1d1L", "café"): 2}


def test_words_of_a_sentence_prime_each_other(cli):
    Path("notes.txt").write_text("Cats chase the mice. Dogs bark!\nbirds sing\n")
    cli("memory", "learn", "notes.txt", "--out", "m")
    memory = AssociativeMemory.load("m")
    primed = [set(memory.prime([cue])) for cue in ("cats", "mice", "bark", "birds")]
    assert primed == [{"chase", "mice"}, {"cats", "chase"}, {"dogs"}, {"sing"}]


def test_a_file_a_folder_and_an_archive_teach_the_same_prose(cli):
    Path("pages").mkdir()
    Path("pages/Red_Sand.md").write_text(PAGE)
    Path("pages/picture.png").write_bytes(b"\x89PNG")
    with tarfile.open("pages.tar.xz", "w:xz") as archive:
        archive.add("pages")
    for number, source in enumerate(("pages/Red_Sand.md", "pages", "pages.tar.xz")):
        cli("memory", "learn", source, "--items", "shovel,axe", "--titles", "--out", number)
    assert links("0") == links("1") == links("2")
    title = {"red_sand", "red", "sand", "*_sand"}
    assert {cue for cue, item in links("0") if item == "axe"} == title | {"chop", "logs"}
    assert {cue for cue, item in links("0") if item == "shovel"} == title | {
        "dug",
        "fastest",
        "whatever",
        "weather",
        "happens",
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bad.csv", b"cue,item\nlog,axe\nsand,\n", "bad.csv, line 3: item is empty"),
        ("bad.csv", b"cue,item,count\nlog,axe,1.5\n", "bad.csv, line 2: count is '1.5', which is not a whole"),
        ("bad.csv", b"log,axe\nsand,shovel\n", "bad.csv, line 1: the header has no column 'cue'"),
        ("bad.txt", b"caf\xe9", "bad.txt, line 1: not UTF-8"),
        ("bad.txt", b"\n\n", "bad.txt: nothing to learn"),
        ("bad.tar.xz", b"junk", "bad.tar.xz: damaged"),
    ],
)
def test_a_bad_file_is_named_and_the_memory_is_unchanged(cli, name, content, message):
    Path("good.txt").write_text("Shovels dig sand.")
    Path(name).write_bytes(content)
    cli("memory", "learn", "good.txt", "--out", "m")
    before = Path("m").read_bytes()
    status, _, errors = cli("memory", "learn", "good.txt", name, "--out", "m")
    assert (status, message in errors, Path("m").read_bytes()) == (2, True, before)


def test_a_file_that_is_no_memory_is_never_written_over(cli):
    Path("good.txt").write_text("Shovels dig sand.")
    assert "good.txt: damaged, or not a cogagent memory" in cli("memory", "learn", "good.txt", "--out", "good.txt").err
    assert Path("good.txt").read_text() == "Shovels dig sand."
