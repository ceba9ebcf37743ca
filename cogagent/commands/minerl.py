"""Check the MineRL installation whose Python COGAGENT_MINERL_PYTHON names."""

from argparse import ArgumentParser, Namespace

from cogagent.commands.malmo import add_check_options, run_check


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    check = actions.add_parser("check", help="play a short course there, and compare each step with the embedded game")
    check.add_argument("--port", help="the port of MineRL's Minecraft, if it already runs (default: start one)")
    add_check_options(check)


def main(args: Namespace) -> None:
    from cogagent.worlds.minecraft.minerl import MineRLMaze

    run_check(MineRLMaze, args)
