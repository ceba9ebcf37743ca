"""Seeded input files of any size, for scaling.py. Each function writes one to a path.

`python benchmarks/scaling_inputs.py NAME SIZE` makes one in the working folder, and prints its path.
"""

import json
import random
import socket
import sys
from itertools import accumulate
from pathlib import Path

from timing import cost

from cogagent.experiments.ready import ready_configs
from cogagent.files.yaml_file import dump_yaml, read_yaml

ROOT = Path(__file__).parents[1]
_WRITERS = {}


def made(name, size, folder=Path()):
    """An input, written on first use. One whose writer takes no size is the same for all."""
    if name == "port":
        with socket.create_server(("127.0.0.1", 0)) as free:
            return free.getsockname()[1]
    write, suffix = _WRITERS[name]
    sizes = [size] * (write.__code__.co_argcount - 1)
    path = folder.resolve() / f"{'-'.join([name, *map(str, sizes)])}{suffix}"
    if not path.exists():
        write(path, *sizes)
    return path


def writer(suffix=""):
    return lambda write: _WRITERS.setdefault(write.__name__, (write, suffix))[0]


def word(number):
    """A made-up word for each number: bak, dak, fak ..."""
    number, consonant = divmod(number, 12)
    number, vowel = divmod(number, 5)
    return "bdfgklmnprtv"[consonant] + "aeiou"[vowel] + (word(number - 1) if number else "k")


def lines(count, width):
    """Lists of words by Zipf's law, from a vocabulary that grows with their number."""
    rng, words = random.Random(count), [word(number) for number in range(count // 4 + 50)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    return (rng.choices(words, cum_weights=weights, k=width) for _ in range(count))


def _write(path, rows):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{row}\n" for row in rows)


def _config(path, source, **sections):
    """A config, with some keys of its sections replaced."""
    config = read_yaml(ready_configs().get(source, source)).data
    path.write_text(dump_yaml(config | {name: config.get(name, {}) | own for name, own in sections.items()}), "utf-8")


@writer(".txt")
def text(path, sentences):
    _write(path, (" ".join(words) + "." for words in lines(sentences, 8)))


@writer(".csv")
def pairs(path, rows):
    _write(path, (",".join(words) for part in ([["cue", "item"]], lines(rows, 2)) for words in part))


@writer(".csv")
def trials(path, rows):
    _write(path, ["word,digit", *(f"{word(number)},{number % 10}" for number in range(rows))])


@writer(".csv")
def people(path, count):
    """Sixty trials each, of the modeller's example."""
    rng = random.Random(0)
    rows = (
        f"P{person};{delay};{rng.random() < 3 / delay};{rng.randrange(900, 2500)}"
        for person in range(count)
        for delay in (3, 9, 18) * 20
    )
    _write(path, ["Subject;Delay (s);Recalled;RT (ms)", *rows])


@writer(".yaml")
def fit(path, count):
    source = ROOT / "examples/modeller/forgetting.yaml"
    data = read_yaml(source).data["study"]["data"] | {"file": str(made("people", count, path.parent))}
    _config(path, source, study={"data": data})


@writer(".yaml")
def sweep(path, points):
    grid = {"lf": [0.1 + point / points for point in range(points)]}
    _config(path, "actr-paired", study={"kind": "sweep", "participants": 10, "grid": grid})


@writer(".yaml")
def facts_model(path, facts):
    """It counts through them all."""
    numbers = {"columns": ["number", "next"], "rows": [[f"n{n}", f"n{n + 1}"] for n in range(facts + 1)]}
    world = {"trials": [{"start": "n0", "end": f"n{facts}"}]}
    _config(path, "actr-count", policy={"facts": {"numbers": numbers}}, world=world)


@writer(".yaml")
def rules_model(path, count):
    """Each rule leads to the next."""
    steps = ["nil", *map(word, range(count))]
    rules = {
        f"step-{at}": {"if": {"goal": {"current": steps[at]}}, "then": {"goal": {"current": steps[at + 1]}}}
        for at in range(count)
    }
    rules["stop"] = {"if": {"goal": {"current": steps[-1]}}, "then": {"clear": "goal", "finish": True}}
    _config(path, "actr-count", policy={"rules": rules})


@writer(".yaml")
def paired_model(path, count):
    study = {"participants": 1, "measures": {"accuracy": {"mean": "correct", "by": "block"}}}
    _config(path, "actr-paired", study=study, world={"trials": str(made("trials", count, path.parent))})


@writer(".yaml")
def conditions(path, count):
    _config(path, "minecraft-maze", conditions={word(at): {"policy": {"rehearsals": at}} for at in range(count)})


@writer(".py")
def agent(path):
    commands = "north south east west up down look inventory"
    act = f"    def act(self, obs, reward, done, infos):\n        return rng.choice({commands.split()})"
    _write(path, ["import random", "rng = random.Random(0)", "class Wanderer:", act])


@writer(".jsonl")
def recipes(path, count):
    rng = random.Random(0)
    rows = (
        {"title": foods[0], "ingredients": [f"{rng.randint(1, 20)} cups {food}, chopped" for food in foods]}
        | {"instructions": [f"Fry the {food}." for food in foods]}
        for foods in lines(count, 8)
    )
    _write(path, map(json.dumps, rows))


@writer(".yaml")
def theme(path, kinds):
    more = {word(at): {"places": ["chest"], "names": [word(kinds + at)]} for at in range(kinds)}
    _config(path, ROOT / "cogagent/quests/themes/minecraft.yaml", kinds=more)


@writer(".yaml")
def design(path, count):
    foods = list(map(word, range(count)))
    written = {
        "title": "Supper",
        "ingredients": {food: {"kind": "leaf vegetable"} for food in foods},
        "steps": [f"dice the {food}" for food in foods],
    }
    path.write_text(dump_yaml(written), "utf-8")


@writer()
def quest(path):
    cost(["cogagent", "quest", "make", "--corpus", "starter", "--rooms", 5, "--out", path])


@writer(".txt")
def commands(path, count):
    _write(path, random.Random(0).choices(["look", "inventory", "?", "north", "south", "east", "west"], k=count))


@writer()
def study(path, participants):
    """Each has rated two games."""
    from cogagent.quests.study.games import Entry
    from cogagent.quests.study.store import QUESTIONS, SCALE, Store

    path.mkdir()
    store, rng = Store(path), random.Random(0)
    store.create([Entry(f"{method}-{rooms}", method, rooms) for method in ("markov", "random") for rooms in (1, 5)])
    for participant in range(1, participants + 1):
        store.enrol()
        for stage in (1, 2):
            answers = {name: rng.choice(SCALE) for name in QUESTIONS}
            store.update({"participant": participant, "stage": stage}, won=1, score=1, max_score=1, closed=1, **answers)


@writer()
def album(path, count):
    """Drawings of a circle, in SVG."""
    path.mkdir()
    rng = random.Random(0)
    for number in range(count):
        circle = f'<circle cx="32" cy="32" r="{rng.randint(8, 30)}" fill="#{rng.randrange(0xCCCCCC):06x}"/>'
        _write(
            path / f"{word(number)}.svg",
            [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64">{circle}</svg>'],
        )


@writer()
def toy_album(path):
    """Just enough captions for some to be held out."""
    album(path, 130)


@writer(".safetensors")
def generator(path):
    cost(["cogagent", "pictures", "train", made("toy_album", None, path.parent), "--steps", 3, "--out", path])


if __name__ == "__main__":
    print(made(sys.argv[1], int(sys.argv[2])))
