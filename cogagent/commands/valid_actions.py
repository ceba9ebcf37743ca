"""Learn which commands tend to be valid, by random play. Give the file to a world as `valid_memory`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cogagent.commands.options import positive


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("games", nargs="+", metavar="GAME", help="Jericho games, by name or path")
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="the memory; one there is added to")
    parser.add_argument("--states", type=positive, default=30, metavar="N", help="states of each game (default: 30)")


def main(args: Namespace) -> None:
    from cogagent.memory.keeping import changing
    from cogagent.worlds.text.lessons import learn_valid_actions
    from cogagent.worlds.text.story import story_path

    for story in list(map(story_path, args.games)):
        with changing(args.out) as memory:
            learn_valid_actions(story, memory, args.states)
        print(f"learned from {story.name}", flush=True)
    print(f"Use it with world.valid_actions=fast world.valid_memory={args.out}")
