"""Valid actions beside Jericho's, on states of each game's walkthrough: CPU time, and the share of its changes found.

Run valid_actions_peer.py first: only the states that it has answered are compared. Each state starts with an empty
cache. The fast mode's memory comes from random play in the other games. Plain Jericho says what each command changes.
"""

import time
from collections import Counter
from statistics import fmean

from timing import need, print_table, stop_for
from valid_actions_peer import ANSWERS, GAMES, answers, walk

from cogagent.memory import AssociativeMemory
from cogagent.skills.text import spell
from cogagent.worlds.text.emulator import open_story
from cogagent.worlds.text.game import jericho_seed
from cogagent.worlds.text.lessons import learn_valid_actions
from cogagent.worlds.text.story import find_story
from cogagent.worlds.text.valid import MODES, ValidActions


def changes(env, commands):
    return set(env._filter_candidate_actions(commands, use_ctypes=True))


def compare(game, known, memory):
    emulator, totals = open_story(find_story(game)), Counter()
    for env, commands in walk(game):
        if "actions" not in (theirs := known.get((game, len(commands)), {})):
            continue
        turn = emulator.start(jericho_seed(env.bindings["seed"]))
        for command in commands:
            turn = emulator.step(turn.state, command)
        wanted = changes(env, theirs["actions"])
        totals.update(states=1, jericho=theirs["seconds"], changes=len(wanted))
        for mode in MODES:
            finder = ValidActions(emulator, memory if mode == "fast" else None)
            started = time.process_time()
            skills = finder.find(turn.state, mode)
            totals[mode] += time.process_time() - started
            totals[f"{mode} found"] += len(wanted & changes(env, list(map(spell, skills))))
    return totals


def figures(totals):
    """For each mode, how many times as fast it is and the percentage that it finds."""
    pairs = ((totals["jericho"] / totals[mode], 100 * totals[f"{mode} found"] / totals["changes"]) for mode in MODES)
    return [figure for pair in pairs for figure in pair]


def row(name, totals):
    return [name, totals["states"], round(1000 * totals["jericho"] / totals["states"]), *figures(totals)]


def lesson(game):
    """What random play in a game teaches. It is kept beside Jericho's answers: delete it to learn it again."""
    if not (path := ANSWERS.with_name(f"valid-actions-{game}.safetensors")).exists():
        learn_valid_actions(find_story(game), memory := AssociativeMemory())
        memory.save(path)
    return AssociativeMemory.load(path)


def main():
    need("jericho")
    known = answers()
    if set(GAMES) - {game for (game, _), line in known.items() if "actions" in line}:
        stop_for("Jericho's answers in each game, from valid_actions_peer.py")
    lessons, results = {game: lesson(game) for game in GAMES}, {}
    for game in GAMES:
        memory = AssociativeMemory()
        for other in GAMES:
            if other != game:
                memory.merge(lessons[other])
        results[game] = compare(game, known, memory)
    groups = {"first half": GAMES[::2], "second half": GAMES[1::2], "all states": GAMES}
    rows = [row(game, totals) for game, totals in results.items()]
    rows += [row(name, sum(map(results.get, games), Counter())) for name, games in groups.items()]
    rows.append(["mean of games", "", "", *map(fmean, zip(*map(figures, results.values()), strict=True))])
    columns = ["game", "states", "Jericho, ms", "exact, ×", "exact, %", "fast, ×", "fast, %"]
    print_table("Valid actions", columns, rows)
    print(f"\nJericho gave no answer in {sum('actions' not in line for line in known.values())} states.")


if __name__ == "__main__":
    main()
