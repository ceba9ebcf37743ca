"""Commands a CPU-second in the text worlds, beside plain Jericho and TextWorld."""

import random
import time
from itertools import takewhile

import textworld
from timing import need, print_table, sized
from valid_actions_peer import walk

from cogagent import data
from cogagent.skills import Skill
from cogagent.worlds.text.jericho import JerichoWorld
from cogagent.worlds.text.textworld import TextWorld


def rate(reset, step, episodes):
    """Steps a second, with the resets left out."""
    spent = 0.0
    for commands in episodes:
        reset()
        started = time.process_time()
        for command in commands:
            step(command)
        spent += time.process_time() - started
    return round(sum(map(len, episodes)) / spent)


def row(name, theirs, ours, episodes):
    own = [rate(lambda: ours.reset(0), lambda command: ours.step(Skill(command)), episodes) for _ in range(2)]
    return [name, rate(theirs.reset, theirs.step, episodes), *own]


def until_over(env, commands):
    env.reset()
    return list(takewhile(lambda command: not env.step(command)[2], commands))


def wander(env, rng):
    state, commands = env.reset(), []
    for _ in range(50):
        commands.append(rng.choice(state.admissible_commands))
        state = env.step(commands[-1])[0]
    return commands


def main():
    need("jericho", "twc")
    rng, rows = random.Random(0), []
    for game in ("zork1", "detective", "ludicorp", "ztuu"):
        env, _ = next(walk(game))
        commands = env.get_walkthrough()[:30]
        episodes = [until_over(env, rng.sample(commands, 30)) for _ in range(sized(100, 3))]
        rows.append(row(game, env, JerichoWorld(game), episodes))
    game = min((data.folder() / "twc/hard/train").glob("*.json"))
    world = TextWorld(game)
    env = textworld.start(world.record()["game"], textworld.EnvInfos(admissible_commands=True, score=True))
    rows.append(row("TextWorld Commonsense, hard", env, world, [wander(env, rng) for _ in range(sized(12, 1))]))
    print_table("Commands a CPU-second", ["game", "plain library", "cogagent", "cogagent, played before"], rows)


if __name__ == "__main__":
    main()
