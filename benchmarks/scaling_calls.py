"""The public calls that scaling.py times. Each function prepares one of a size, and returns it ready to be called.

`python benchmarks/scaling_calls.py NAME SIZE` prints one call's CPU seconds. With no name, it compiles the kernels.
"""

import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from scaling_commands import GAMES, Case
from scaling_inputs import lines, made, word

import cogagent
import cogagent.memory as memories

CALLS, _PREPARE = {}, {}
AMONG = list(map(word, range(5)))


def call(name, *case, **options):
    def add(prepare):
        CALLS[name], _PREPARE[name] = Case("", *case, **options), prepare
        return prepare

    return add


def public(name):
    """Imported late, so that a call's peak memory has only its own modules."""
    return resolve_name(f"cogagent.{name}")


def fresh(name="out"):
    return Path(tempfile.mkdtemp(dir="."), name)


def each(function, arguments):
    """A call for each argument, with nothing kept."""
    arguments = list(arguments)
    return lambda: sum(function(argument) is None for argument in arguments)


def taught(n, **rule):
    """A memory, and the snapshots that it has seen."""
    memory, cues = memories.AssociativeMemory(**rule), list(lines(n, 8))
    memory.observe_batch([[AMONG[len(own[0]) % 5], own[1]] for own in cues], cues)
    return memory, cues


def _associative(name, use, size=20_000):
    call(f"AssociativeMemory.{name}", size, "snapshots")(lambda n: use(*taught(n)))


def _saved(memory):
    memory.save(path := fresh())
    return path


_associative("observe", lambda memory, cues: each(lambda own: memory.observe(own[:1], own, "new"), cues))
_associative("prime, choose", lambda m, cues: each(lambda own: (m.prime(own, AMONG), m.choose(own, AMONG)), cues))
_associative("explain", lambda memory, cues: each(lambda own: memory.explain(own, AMONG), cues), 5000)
_associative("prime, all items", lambda memory, cues: each(memory.prime, cues[:20]))
_associative("observe_batch", lambda memory, cues: partial(memory.observe_batch, cues, cues, "new"))
_associative("prime_batch", lambda memory, cues: partial(memory.prime_batch, cues, AMONG))
_associative("choose_batch", lambda memory, cues: partial(memory.choose_batch, cues, AMONG))
_associative("choose_and_learn", lambda m, cues: partial(m.choose_and_learn, cues, [own[:1] for own in cues], AMONG))
_associative("counts, links", lambda memory, _: lambda: (memory.counts(), sum(1 for _ in memory.links())))
_associative("save", lambda memory, _: partial(_saved, memory))
_associative("load", lambda memory, _: partial(type(memory).load, _saved(memory)))
_associative("merge", lambda memory, cues: partial(taught(len(cues) + 1)[0].merge, memory))


@call("observe_batch, error rule", 20_000, "snapshots")
def _(n):
    cues = list(lines(n, 8))
    items = [[AMONG[len(own[0]) % 5]] for own in cues]
    return partial(memories.AssociativeMemory(rule="error", pairs=True).observe_batch, items, cues)


@call("learn_text", 20_000, "sentences")
def _(n):
    return partial(public("memory.reading:learn_text"), memories.AssociativeMemory(), [made("text", n)])


@call("learn_pairs", 50_000, "rows")
def _(n):
    return partial(public("memory.reading:learn_pairs"), memories.AssociativeMemory(), made("pairs", n))


def chunks(n):
    memory = memories.DeclarativeMemory(bll=0.5, ol=False, ans=0.25, rt=-100, tmp=0.5, seed=0)
    for at in range(n):
        memory.add({"group": at // 10, "size": at % 97, "name": at}, at)
    return memory


def _declarative(name, use):
    call(f"DeclarativeMemory.{name}", 10_000, "chunks")(lambda n: use(chunks(n), n))


def _groups(n):
    return ({"group": at // 10} for at in range(n))


call("DeclarativeMemory.add", 10_000, "chunks")(lambda n: partial(chunks, n))
_declarative("retrieve", lambda memory, n: each(partial(memory.retrieve, time=n), _groups(n)))
_declarative("blend", lambda memory, n: each(partial(memory.blend, "size", time=n), _groups(n)))
_declarative("activations", lambda memory, n: partial(memory.activations, {}, n))
_declarative("copy", lambda memory, _: memory.copy)
_declarative("save", lambda memory, _: partial(_saved, memory))
_declarative("load", lambda memory, _: partial(type(memory).load, _saved(memory)))


@call("InstanceAgent.choose, respond", 1000, "choices")
def _(n):
    agent, draw = public("memory.instances:InstanceAgent")(default_utility=10, seed=0), random.Random(0).random
    return each(
        lambda _: agent.respond(3 if agent.choose(["safe", "risky"]) == "safe" else 4 * (draw() < 0.8)), range(n)
    )


def mapped(rooms):
    """A corridor, walked there and back."""
    graph = public("memory.graph:KnowledgeGraph")()
    for command, at in [
        (None, 0),
        *(("north", at) for at in range(1, rooms)),
        *(("south", at) for at in range(rooms - 2, -1, -1)),
    ]:
        look = f"{word(at).title()} Hall\nThere is a {word(at + 1)} on the {word(at + 2)}. A passage leads north."
        graph.see(command, "", look, "You are carrying:\n  a lamp")
    return graph


call("KnowledgeGraph.see", 200, "rooms")(lambda n: partial(mapped, n))
call("KnowledgeGraph.prompt", 200, "rooms")(lambda n: mapped(n).prompt)
call("KnowledgeGraph.route", 200, "rooms")(lambda n: partial(mapped(n).route, f"{word(n - 1).title()} Hall"))


@call("phrases, relations", 1000, "sentences")
def _(n):
    text, module = " ".join("There is a {} {} on the {}.".format(*own) for own in lines(n, 3)), public("memory.phrases")
    return lambda: (module.phrases(text), list(module.relations(text)))


def _checked(path):
    return public("experiments.config:Config")(path).check()


def _config(name, source, *case):
    call(f"Config, {name}", *case)(lambda n: partial(_checked, made(source, n)))


_config("facts", "facts_model", 1000, "facts")
_config("rules", "rules_model", 100, "rules")
_config("conditions", "conditions", 20, "conditions")
_config("trials", "paired_model", 5000, "rows")
_config("human data", "fit", 100, "people")


def _run(config, overrides, **options):
    return partial(cogagent.run, config, overrides, out=fresh(), workers=1, **options)


def _finished(n):
    return _run("minecraft-tools", {"seeds": n}, only="agent")()


def _opened(n):
    return cogagent.Result(_finished(n).folder)


call("cogagent.run, cells", 20, "seeds", short=True)(lambda n: partial(_finished, n))
call("cogagent.run, one participant", 20, "pairs")(lambda n: _run(made("paired_model", n), {}))
call("Result.episodes", 20, "seeds", short=True)(lambda n: partial(getattr, _opened(n), "episodes"))
call("write_report", 20, "seeds", short=True)(lambda n: partial(public("reports.builder:write_report"), _opened(n)))
call("Result.table", 20, "participants", short=True)(
    lambda n: partial(_run("actr-paired", {"study.participants": n})().table, "trials")
)


@call("Gymnasium's step", 5000, "steps")
def _(n):
    public("worlds.gymnasium_bridge")
    env = resolve_name("gymnasium:make")("cogagent/MinecraftMaze-v0")
    env.reset(seed=0)
    return each(lambda at: any(env.step(at % 5)[2:4]) and env.reset(), range(n))


def zork():
    world = public("worlds.text.jericho:JerichoWorld")("zork1")
    world.reset(0)
    return world, random.Random(0)


@call("JerichoWorld.step, snapshot, restore", 5000, "steps", GAMES)
def _(n):
    (world, rng), skill = zork(), public("skills:Skill")
    root, commands = world.snapshot(), ("north", "south", "east", "west", "up", "take all", "open window")

    def step(at):
        world.step(skill(rng.choice(commands)))
        return world.snapshot() if at % 20 else world.restore(root)

    return each(step, range(n))


@call("JerichoWorld.valid", 10, "states", GAMES, short=True)
def _(n):
    world, rng = zork()
    return each(lambda _: world.step(rng.choice(world.valid("exact"))).terminated and world.reset(0), range(n))


def _corpus(n):
    return public("quests.recipes.corpus:load_corpus")(made("recipes", n))


@call("load_corpus", 2000, "recipes", cold=True)
def _(n):
    made("recipes", n)
    return partial(_corpus, n)


@call("Markov.draw, 100 sets", 2000, "recipes", cold=True)
def _(n):
    markov, rng = public("quests.recipes.markov:Markov")(_corpus(n)), resolve_name("numpy.random:default_rng")(0)
    return each(lambda _: markov.draw(4, rng), range(100))


call("ingredient_memory", 2000, "recipes", cold=True)(
    lambda n: partial(public("quests.recipes.corpus:ingredient_memory"), _corpus(n))
)
call("load_theme", 40, "kinds")(lambda n: partial(public("quests.theme:load_theme"), made("theme", n)))
call("make_quests", 2, "quests", short=True)(
    lambda n: partial(public("quests:make_quests"), fresh(), count=n, corpus="starter")
)
call("read_album", 300, "pictures", short=True, cold=True)(
    lambda n: partial(public("neural.pictures.album:read_album"), made("album", n), 64)
)


@call("Imagination.draw", 20, "phrases")
def _(n):
    imagination = public("neural.pictures.imagination:Imagination").load(made("generator", n))
    imagination.draw(phrases := list(map(word, range(n))))  # From now on their meanings are cached.
    return partial(imagination.draw, phrases)


def main(name=None, size=None):
    if name is None:
        public("memory.warm:warm_up")()
        return memories.DeclarativeMemory.warm_up()
    _PREPARE[name](max(2, int(size) // 100))()
    job = _PREPARE[name](int(size))
    started = time.process_time()
    job()
    print(time.process_time() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
