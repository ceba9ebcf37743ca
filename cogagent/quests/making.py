"""Makes quests: each is compiled and played in a scratch folder, and written only once it has been won."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import Any

from cogagent.cache import in_cache
from cogagent.files.atomic import lock_of, make_folder, write_atomically, writing
from cogagent.quests.assembly import Design
from cogagent.quests.compiler import compile_game
from cogagent.quests.drawing import Generator, Source, check_numbers
from cogagent.quests.game import Game
from cogagent.quests.page import page
from cogagent.quests.theme import Theme, load_theme
from cogagent.quests.verify import verify
from cogagent.quests.walkthrough import plan

FORMAT = 1
"""Of the metadata's ``quest`` entry."""

Folder = str | PathLike[str]


@dataclass(frozen=True)
class Quest:
    """A quest that has been written. Its .json and .html files are beside its ``story``."""

    story: Path
    design: Design
    metadata: Mapping[str, Any]

    @property
    def ingredients(self) -> list[str]:
        """As the game names them."""
        return list(self.metadata["ingredients"])

    @property
    def walkthrough(self) -> list[str]:
        """The commands that win it."""
        return list(self.metadata["walkthrough"])


def make_quests(
    out: Folder,
    method: str = "markov",
    *,
    ingredients: int = 4,
    rooms: int = 1,
    count: int = 1,
    seed: int = 0,
    corpus: Source = None,
    theme: Folder | Theme = "cooking",
    models: Source = None,
    report: Callable[[str], object] = lambda line: None,
) -> list[Quest]:
    """Generate quests into a folder. ``report`` is told of the corpus, each quest, and the language model's redraws."""
    check_numbers(ingredients, count, seed)
    (theme := load_theme(theme)).map(rooms)
    generator = Generator(method, theme, corpus, models)
    source = generator.corpus
    report(f"The corpus {source.source} has {len(source):,} recipes and {len(source.names):,} ingredients")
    designs = generator.designs(ingredients, rooms, count, seed)
    quests = []
    # The quick methods draw everything first, so that a request too large for the corpus writes nothing.
    for number, design in enumerate(designs if generator.model else list(designs)):
        pairs = [(a.name, b.name, source.weight(a.written, b.written)) for a, b in combinations(design.ingredients, 2)]
        about = {"method": method, "seed": int(seed), "number": number, "corpus": source.digest, "pairs": pairs}
        quests.append(write_quest(design, Path(out), about))
        report(f"{quests[-1].story}  {', '.join(quests[-1].ingredients)}")
    if generator.model:
        report(str(generator.model.redraws))
    return quests


def make_design(
    out: Folder, design: Folder, *, seed: int = 0, theme: Folder | Theme | None = None, rooms: int | None = None
) -> Quest:
    """Write the quest of a design file. A ``theme`` or ``rooms`` that is given replaces the file's."""
    from cogagent.quests.design_file import read_design

    check_numbers(seed=seed)
    read = read_design(Path(design), seed, None if theme is None else load_theme(theme), rooms)
    return write_quest(read, Path(out), {"method": "design", "seed": int(seed)})


def write_quest(design: Design, out: Path, about: Mapping[str, Any]) -> Quest:
    """A file's name ends in a hash of the quest, so that a different quest never takes its place."""
    game = Game(design)
    moves = plan(game)
    metadata = {
        "walkthrough": list(map(game.command, moves)),
        "ingredients": [item.name for item in design.ingredients],
        "recipe": design.recipe,
        "max_score": game.max_score,
        "quest": {"version": FORMAT, **about, **_described(design)},
    }
    digest = hashlib.sha256(json.dumps(game.to_json(moves, metadata)).encode()).hexdigest()[:8]
    numbered = f"-s{about['seed']}-{about['number']:03}" if "number" in about else ""
    # Jericho knows a TextWorld game by the start of its name.
    name = metadata["uuid"] = f"tw-{about['method']}-i{len(design.ingredients)}-r{design.rooms}{numbered}-{digest}"
    with tempfile.TemporaryDirectory() as scratch:
        compile_game(game, trial := Path(scratch, "tw-quest.z8"))
        verify(game, moves, trial)
        compiled = trial.read_bytes()
    make_folder(out)
    write_atomically(out / f"{name}.html", page(game, metadata).encode(errors="replace"))
    write_atomically(out / f"{name}.json", json.dumps(game.to_json(moves, metadata)).encode())
    write_atomically(story := out / f"{name}.z8", compiled)
    return Quest(story, design, metadata)


def _described(design: Design) -> dict[str, Any]:
    return {
        "theme": design.theme.name,
        "rooms": design.rooms,
        "title": design.title,
        "written": [item.written for item in design.ingredients],
        "steps": design.steps,
        "places": design.places,
        "instructions": design.instructions,
    }


def cached_quests(
    method: str = "markov",
    ingredients: int = 4,
    rooms: int = 1,
    count: int = 20,
    seed: int = 0,
    corpus: Source = None,
    theme: Folder | Theme = "cooking",
) -> Path:
    """A folder in the user's cache with these quests and no others. It is made once, by one process."""
    check_numbers(ingredients, count, seed)
    theme = load_theme(theme)
    generator = Generator(method, theme, corpus)
    digest = hashlib.sha256(f"{ingredients} {rooms} {count} {generator.corpus.digest} {theme!r}".encode())
    # A language model can be trained again, so its first recipe stands for it.
    digest.update(next(generator.designs(ingredients, rooms, 1, seed)).recipe.encode())
    for source in _sources():
        digest.update(source.read_bytes())
    folder = make_folder(in_cache("quests")) / f"{method}-{seed}-{digest.hexdigest()[:16]}"
    with writing(folder), lock_of(folder):
        if not folder.exists():
            shutil.rmtree(partial := folder.with_suffix(".partial"), ignore_errors=True)
            options: dict[str, Any] = {"ingredients": ingredients, "rooms": rooms, "count": count, "seed": seed}
            make_quests(partial, method, corpus=corpus, theme=theme, **options)
            partial.rename(folder)
    return folder


def _sources() -> Iterator[Path]:
    """The code on which a quest's files depend."""
    names = "assembly compiler drawing game inform logic names recipes/markov theme walkthrough"
    return (Path(__file__).parent / f"{name}.py" for name in names.split())
