"""Serve a study in which people play and rate quests, or analyse their ratings."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cogagent.errors import InputError


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("quests", nargs="*", metavar="DIR|FILE", help="the quests of a new study (default: some are generated)")
    add(
        "--out",
        default="study",
        metavar="DIR",
        help="the study's games and ratings; it goes on if there (default: study)",
    )
    add("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1, this machine alone)")
    add("--port", type=int, default=8000, metavar="N", help="0 for any free one (default: 8000)")
    add("--analyse", "--analyze", action="store_true", help="write analysis.html and ratings.csv, and serve nothing")
    add("--won-only", action="store_true", help="with --analyse: leave out games that were lost or given up")


def main(args: Namespace) -> None:
    if args.analyse:
        from cogagent.reports.quest_study import write_analysis

        if args.quests:
            raise InputError("--analyse takes no quests; name the study's folder with --out")
        print(write_analysis(args.out, args.won_only))
        return
    if args.won_only:
        raise InputError("--won-only goes with --analyse")
    from cogagent.quests.study.server import serve

    serve(Path(args.out), list(map(Path, args.quests)), args.host, args.port, lambda line: print(line, flush=True))
