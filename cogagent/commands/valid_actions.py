"""Learn which commands tend to be valid, by random play. Give the file to a world as `valid_memory`."""

import zlib
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cogagent.commands.options import positive

LESSONS = "lessons"
"""The relation that lists what has been learned, so that a command that was stopped can simply be given again."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("games", nargs="+", metavar="GAME", help="Jericho games, by name or path")
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="the memory; one there is added to")
    parser.add_argument("--states", type=positive, default=30, metavar="N", help="states of each game (default: 30)")


def main(args: Namespace) -> None:
    from cogagent.memory.keeping import changing
    from cogagent.worlds.text.lessons import learn_valid_actions
    from cogagent.worlds.text.story import read_story, story_path

    for story in list(map(story_path, args.games)):
        lesson = f"{zlib.crc32(read_story(story)):08x}, {args.states} states"
        with changing(args.out) as memory:
            if new := lesson not in memory.counts(LESSONS):
                learn_valid_actions(story, memory, args.states)
                memory.observe([lesson], relation=LESSONS)
        print(f"learned from {story.name}" + ("" if new else " already"), flush=True)
    print(f"Use it with world.valid_actions=fast world.valid_memory={args.out}")
