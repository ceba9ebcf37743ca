"""Play a quest, or any TextWorld game, in the terminal."""

import io
import shutil
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    text = "a quest's .z8 file, or a folder for the first in it (default: quests)"
    parser.add_argument("game", nargs="?", default="quests", metavar="FILE|DIR", help=text)


def main(args: Namespace) -> None:
    from cogagent.quests.player import HINT, Player
    from cogagent.worlds.text.compiling import game_files

    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  It gives input() a history.
    player = Player(game_files(Path(args.game))[0])
    _show(f"{player.introduction}\n\n(Type {HINT} for the possible commands, restart to begin again, or quit.)")
    with suppress(EOFError):
        while not player.over and (command := input("\n> ")).strip().lower() not in ("quit", "q"):
            if not sys.stdin.isatty():
                print(ascii(command)[1:-1])
            _show(player.say(command))
    print("\nScore: {} of {}".format(*player.score))


def _show(text: str) -> None:
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else len(text) + 1
    print("\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n")))
