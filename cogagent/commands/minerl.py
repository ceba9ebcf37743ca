"""Check the MineRL installation whose Python COGAGENT_MINERL_PYTHON names."""

from argparse import ArgumentParser, Namespace

from cogagent.commands.malmo import CHECK, add_check_options, run_check
from cogagent.commands.options import add_actions


def configure(parser: ArgumentParser) -> None:
    check = add_actions(parser)(_check, "check", CHECK)
    check.add_argument("--port", help="the port of MineRL's Minecraft, if it already runs (default: start one)")
    add_check_options(check)


def main(args: Namespace) -> None:
    args.action(args)


def _check(args: Namespace) -> None:
    from cogagent.worlds.minecraft.minerl import MineRLMaze

    run_check(MineRLMaze, args)
