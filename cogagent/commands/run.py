"""Run an experiment, and write its results and report.html to a new folder."""

from argparse import ArgumentParser, Namespace
from os.path import relpath

from cogagent.commands.options import add_config, positive, run_imports


def configure(parser: ArgumentParser) -> None:
    add_config(parser)
    parser.add_argument("--out", metavar="DIR", help="the run folder (default: a new one under runs/)")
    parser.add_argument("--workers", type=positive, metavar="N", help="processes to use (default: one for each core)")
    parser.add_argument("--resume", action="store_true", help="go on with an interrupted run of the same config")
    parser.add_argument("--watch", action="store_true", help="show the world, the choices and their priors")
    parser.add_argument("--cluster", metavar="ADDRESS", help="run the cells on this Dask scheduler's workers")


def main(args: Namespace) -> None:
    from cogagent.errors import CogagentError
    from cogagent.experiments.patching import parse_overrides
    from cogagent.experiments.runner import run
    from cogagent.experiments.watch import print_table

    run_imports(args)
    options = {name: getattr(args, name) for name in ("only", "out", "workers", "resume", "watch", "cluster")}
    try:
        result = run(args.config, parse_overrides(args.overrides), **options)
    except KeyboardInterrupt:
        raise CogagentError(
            "interrupted; finished cells are kept, and the same command with --resume goes on"
        ) from None
    from cogagent.reports.summary import summary_table

    summary = summary_table(result)
    print_table(summary.columns, summary.rows)
    if faults := result.summary["faults"]:
        print(f"{faults} episodes ended in a fault of the world; their lines in episodes.jsonl say why.")
    print(f"Report: {relpath(result.folder / 'report.html') if args.out is None else result.folder / 'report.html'}")
    if failures := result.summary["failures"]:
        raise CogagentError("; ".join(failures))
