"""The commands that scaling.py times.

In their words, {n} is the size and {out} a new path. The name of another case is that case's {out}, and any other name
is an input from scaling_inputs.py.
"""

from typing import NamedTuple


class Case(NamedTuple):
    """A ``short`` size is below the usual one. A ``cold`` case starts with an empty cache."""

    words: str
    size: int | None = None
    unit: str = ""
    needs: tuple[str, ...] = ()
    short: bool = False
    cold: bool = False
    serves: bool = False
    typed: str = ""
    quick: int | None = None


def run(words, *more, **options):
    return Case(f"run {words} --workers 1 --out {{out}}", *more, **options)


def short(words, *more, **options):
    return run(words, *more, short=True, **options)


GAMES, TWC, MULBERRY, RECIPES = ("jericho",), ("twc",), ("mulberry",), ("recipes",)
MAZE = "minecraft-maze seeds=1 budget.test={n} --only agent"
TOOLS = "minecraft-tools seeds={n}"
NETWORK = "world.game=detective budget.steps={n} budget.test=1"

COMMANDS = {
    "--help": Case("--help"),
    "list": Case("list"),
    "list --schema": Case("list --schema"),
    "data": Case("data"),
    "check minecraft-maze": Case("check minecraft-maze"),
    "check, facts": Case("check {facts_model}", 1000, "facts"),
    "check, rules": Case("check {rules_model}", 100, "rules"),
    "check, conditions": Case("check {conditions}", 20, "conditions"),
    "run minecraft-maze": run(MAZE, 200, "test courses"),
    "run minecraft-maze, training": run(
        "minecraft-maze seeds=1 budget.train={n} budget.test=1 --only agent,tree", 30, "courses"
    ),
    "run minecraft-maze, length": run(
        "minecraft-maze seeds=1 world.sections={n} budget.train=5 budget.test=5 --only agent", 20, "sections"
    ),
    "run minecraft-maze, traced": run(f"{MAZE} trace=all", 10, "test courses"),
    "run minecraft-tools": short(TOOLS, 20, "seeds"),
    "run --resume, finished": Case(f"run {TOOLS} --resume --out '{{run minecraft-tools}}'", 20, "seeds", short=True),
    "run minecraft-tools-all": short("minecraft-tools-all seeds={n} --only agent", 1, "seeds", ("minecraft-wiki",)),
    "run maze-noise": short("maze-noise seeds=1 study.folds={n} --only agent", 2, "folds", quick=2),
    "run maze-incremental": run("maze-incremental seeds=1 study.decisions={n} --only priming", 1500, "decisions"),
    "run minecraft-malmo": short("minecraft-malmo world.stand_in=true world.courses={n}", 1, "courses"),
    "run actr-count": run("{facts_model}", 1000, "facts"),
    "run, rules": run("{rules_model}", 300, "rules"),
    "run, seeds of a model": run("actr-count seeds={n}", 100, "seeds"),
    "run, conditions": run("{conditions} seeds=1 budget.train=1 budget.test=1 world.sections=2", 10, "conditions"),
    "run actr-paired": short("actr-paired study.participants={n}", 200, "participants"),
    "run actr-instances": run("actr-instances study.participants=5 world.repeats={n}", 10, "trials a block"),
    "run, a fit": run("{fit}", 100, "people"),
    "run, a sweep": run("{sweep}", 9, "points"),
    "run jericho": short("jericho budget.steps={n} --only agent", 2000, "steps", GAMES),
    "run shakg": short(f"shakg {NETWORK} --only primed", 1000, "steps", GAMES),
    "run text-baselines": short(f"text-baselines {NETWORK} --only drrn", 500, "steps", GAMES),
    "run transfer": short("transfer seeds=1 budget.steps={n} --only primed", 256, "steps"),
    "run twc": short("twc seeds=1 budget.train={n} --only agent", 10, "episodes", TWC),
    "run sceneit-twc": short(
        "sceneit-twc seeds=1 budget.train={n} budget.test=1 --only retrieved", 1, "episodes", TWC + MULBERRY
    ),
    "replay": Case("replay '{run minecraft-maze, traced}' --delay 0", 10, "traced courses"),
    "replay, untraced": Case("replay '{run minecraft-maze}' --episode 1 --delay 0", 200, "test courses"),
    "trace": Case("trace {paired_model}", 20, "pairs"),
    "trace --why": Case("trace {paired_model} --why answer", 20, "pairs"),
    "play": Case("play {agent} zork1 --steps {n} --out {out}", 500, "steps", GAMES),
    "valid-actions": Case("valid-actions detective --states {n} --out {out}", 10, "states", GAMES, short=True),
    "memory learn, text": Case("memory learn {text} --out {out}", 20_000, "sentences"),
    "memory learn, pairs": Case("memory learn {pairs} --out {out}", 50_000, "rows"),
    "memory show": Case("memory show '{memory learn, text}'", 20_000, "sentences"),
    "memory query": Case("memory query '{memory learn, text}' bak dak", 20_000, "sentences"),
    "memory merge": Case("memory merge '{memory learn, text}' --out {out}", 20_000, "sentences"),
    "malmo mission": Case("malmo mission --sections {n}", 20, "sections"),
    "malmo check": Case("malmo check --stand-in"),
    "malmo stand-in": Case("malmo stand-in --port {port}", serves=True),
    "minerl check": Case("minerl check --stand-in", needs=("minerl",)),
    "check-server": Case("check-server", needs=("node",)),
    "quest make": Case("quest make --corpus recipes --rooms 5 --count {n} --out {out}", 3, "quests", RECIPES),
    "quest make, a new corpus": Case("quest make --corpus {recipes} --out {out}", 2000, "recipes", cold=True),
    "quest make --design": Case("quest make --design {design} --out {out}", 1, "ingredients"),
    "quest play": Case("quest play {quest}", 100, "commands", typed="{commands}"),
    "quest study": Case("quest study '{quest make}' --port 0 --out {out}", 3, "quests", RECIPES, serves=True, quick=2),
    "quest study --analyse": Case("quest study --analyse --out {study}", 100, "participants"),
    "quest train": Case("quest train --corpus starter --steps {n} --models {out}", 1, "updates", short=True),
    "pictures check": Case("pictures check {album}", 300, "pictures", short=True, cold=True),
    "pictures find": Case("pictures find teapot --pictures {album}", 300, "pictures", short=True, cold=True),
    "pictures train": Case("pictures train {toy_album} --steps {n} --out {out}", 5, "updates", short=True, cold=True),
    "pictures draw": Case("pictures draw teapot --generator {generator} --out {out}.png"),
    "pictures judge": Case("pictures judge {toy_album} --generator {generator}", cold=True),
}
