"""Jericho's side of valid_actions.py: its answers and CPU seconds, kept in a file so that it can stop and go on.

It needs spaCy's model en_core_web_sm (conda-forge: spacy-model-en_core_web_sm).
"""

import json
import multiprocessing
import signal
import sys
import time
from itertools import product

import jericho
from timing import need, sized

from cogagent.cache import in_cache
from cogagent.worlds.text.story import find_story

GAMES = """acorncourt balances detective dragon enchanter inhumane jewel library ludicorp pentari reverb sorcerer
    spellbrkr spirit temple tryst205 zenon zork1 zork3 ztuu""".split()  # noqa: SIM905
GAMES = sized(GAMES, ["detective", "library"])
STATES = sized(30, 2)
ROUNDS = (2, 0, 4, 1, 3)
"""Each round takes every fifth state of every game, so a run that is stopped early is still an even sample."""
PATIENCE = 60
ANSWERS = in_cache(f"jericho-{jericho.__version__}-valid-actions{sized('', '-quick')}.jsonl")


def walk(game):
    """Yields the game in plain Jericho, and the commands so far, at states spread evenly over its walkthrough."""
    env = jericho.FrotzEnv(str(find_story(game)))
    env.reset()
    commands = env.get_walkthrough()
    stops = {len(commands) * index // STATES for index in range(STATES)}
    for index, command in enumerate(commands):
        if index in stops:
            yield env, commands[:index]
        env.step(command)


def answers():
    """By game and step. A state in which Jericho hung or crashed has no actions."""
    lines = map(json.loads, ANSWERS.read_text().splitlines() if ANSWERS.exists() else ())
    return {(line["game"], line["step"]): line for line in lines}


def keep(**line):
    with ANSWERS.open("a") as file:
        print(json.dumps(line), file=file)


def ask(game, round):
    known = answers()
    for index, (env, commands) in enumerate(walk(game)):
        if index % len(ROUNDS) == round and (game, len(commands)) not in known:
            keep(game=game, step=len(commands))
            signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
            started = time.process_time()
            actions = env.get_valid_actions(use_parallel=False)
            keep(game=game, step=len(commands), seconds=time.process_time() - started, actions=actions)


def main(games):
    need("jericho", "english")
    ANSWERS.parent.mkdir(parents=True, exist_ok=True)
    jericho.util.extract_objs("Loading the model is not timed.")
    for round, game in product(ROUNDS, games):
        status = None
        while status is None or status < 0:
            child = multiprocessing.get_context("fork").Process(target=ask, args=(game, round))
            child.start()
            child.join()
            status = child.exitcode
        if status:
            sys.exit(status)
    print(f"Jericho has been asked about {len(answers())} states. Its answers are in {ANSWERS}.")


if __name__ == "__main__":
    main(sys.argv[1:] or GAMES)
