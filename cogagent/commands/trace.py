"""Run one participant of a rule model, and show its events, or why a rule did not fire."""

from argparse import ArgumentParser, Namespace
from math import inf

from cogagent.commands.options import add_config, load_config, positive


def configure(parser: ArgumentParser) -> None:
    add_config(parser)
    parser.add_argument("--why", metavar="RULE", help="say what kept this rule from firing, each time that changes")
    parser.add_argument("--from", dest="start", type=float, default=0, metavar="SECONDS", help="start here")
    parser.add_argument("--to", dest="end", type=float, default=inf, metavar="SECONDS", help="stop here")
    parser.add_argument(
        "--participant", type=positive, default=1, metavar="N", help="the one numbered so in trials.csv"
    )
    parser.add_argument("--brief", action="store_true", help="leave out activation terms, utilities and compiled rules")


def main(args: Namespace) -> None:
    from contextlib import closing

    import numpy as np

    from cogagent.errors import InputError, suggest
    from cogagent.experiments.participants import first_seed
    from cogagent.experiments.watch import plain_text
    from cogagent.loop import Loop, Observer
    from cogagent.policies.rules import RulePolicy

    class Tracing(Observer):
        def traces(self, episode: int) -> bool:
            return True

    config = load_config(args)
    config.check()
    condition = config.conditions[0]
    with config.locating(condition.name), closing(condition.world.build(phase="test")) as world:
        policy = condition.policy.build(memory=condition.memory.build(), rng=np.random.default_rng(0))
        if not isinstance(policy, RulePolicy):
            raise InputError(f"{args.config} has no rule model to trace: its policy is {condition.policy.kind}")
        rules = {rule.name: rule for rule in policy.model.rules}
        if args.why is not None and args.why not in rules:
            raise InputError(f"there is no rule '{args.why}'; {suggest(args.why, rules)}")
        policy.trace_limit = 200_000
        seed = first_seed(condition.seeds[0]) + args.participant - 1
        try:
            list(Loop([world], policy, episodes=1, seed=seed, learning=False, observer=Tracing()))
        finally:
            if trace := policy.trace:
                times = args.start, args.end
                for line in trace.why(rules[args.why], *times) if args.why else trace.lines(*times, not args.brief):
                    print(plain_text(line).plain)
