"""Generate text games from recipes, play them, and have people rate them."""

from argparse import ArgumentParser, Namespace

from cogagent.commands import quest_make, quest_play, quest_study, quest_train
from cogagent.commands.options import add_actions

_ACTIONS = {"make": quest_make, "play": quest_play, "study": quest_study, "train": quest_train}


def configure(parser: ArgumentParser) -> None:
    action = add_actions(parser)
    for name, module in _ACTIONS.items():
        module.configure(action(module.main, name, module.__doc__))


def main(args: Namespace) -> None:
    args.action(args)
