"""Play back an episode of a run: the world, each choice, and the cues and priors behind it."""

from argparse import ArgumentParser, Namespace

from cogagent.commands.options import add_imports, run_imports
from cogagent.errors import InputError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a run folder")
    parser.add_argument("--condition", help="default: agent, or else the first")
    parser.add_argument("--seed", type=int, help="default: the first")
    parser.add_argument("--phase", choices=("train", "test"), help="default: test, if there was one")
    parser.add_argument("--episode", type=int, help="default: 0")
    parser.add_argument("--game", help="in a run of several text games (default: the first)")
    parser.add_argument("--step", type=int, help="show this step alone")
    parser.add_argument("--delay", type=float, default=0.15, metavar="SECONDS", help="between steps (default: 0.15)")
    add_imports(parser)


def main(args: Namespace) -> None:
    from cogagent.experiments.result import Result
    from cogagent.experiments.watch import screen

    run_imports(args)
    rows = Result(args.folder).trace(args.condition, args.seed, args.phase, args.episode, args.game)
    if args.step is not None:
        if not 0 <= args.step < len(rows):
            raise InputError(f"the episode has no step {args.step}; there are 0 to {len(rows) - 1}")
        rows = [rows[args.step]]
    with screen(args.delay, every=True) as show:
        for row in rows:
            show(row)
