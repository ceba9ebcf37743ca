"""Find the mistakes in a config without running it."""

from argparse import ArgumentParser, Namespace

from cogagent.commands.options import add_config, load_config


def configure(parser: ArgumentParser) -> None:
    add_config(parser)


def main(args: Namespace) -> None:
    config = load_config(args)
    warnings = config.check()
    for warning in warnings:
        print(f"warning: {warning}")
    verdict = "can run" if warnings else "is sound"
    print(f"{args.config} {verdict}. Conditions: {', '.join(condition.name for condition in config.conditions)}")
