"""Generate text games from recipes, play them, and have people rate them."""

from argparse import ArgumentParser, Namespace

from cogagent.commands import quest_make, quest_play, quest_study, quest_train

_ACTIONS = {"make": quest_make, "play": quest_play, "study": quest_study, "train": quest_train}


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, module in _ACTIONS.items():
        module.configure(actions.add_parser(name, help=module.__doc__, description=module.__doc__))


def main(args: Namespace) -> None:
    _ACTIONS[args.action].main(args)
