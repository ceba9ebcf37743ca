"""Generate quests. Each is a TextWorld .z8 and .json file and a page, written once its walkthrough has won."""

from argparse import ArgumentParser, Namespace
from functools import partial

from cogagent.commands.options import positive
from cogagent.errors import InputError

_FOR_GENERATORS = ("method", "ingredients", "count", "corpus", "models")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--method", choices=("markov", "lm", "random"), help="default: markov")
    add("--ingredients", type=positive, metavar="N", help="in each recipe, up to 20 (default: 4)")
    add("--rooms", type=positive, metavar="1|5", help="the map (default: 1)")
    add("--count", type=positive, metavar="N", help="how many quests (default: 1)")
    add("--seed", type=int, metavar="S", help="the same seed gives the same quests (default: 0)")
    add("--corpus", metavar="FILE", help="a file, recipes or starter (default: recipes if downloaded, else starter)")
    add("--out", default="quests", metavar="DIR", help="default: quests")
    add("--theme", metavar="NAME|FILE.yaml", help="cooking (the default), minecraft or your own")
    add("--design", metavar="FILE.yaml", help="make your own design instead of generating a recipe")
    add("--models", metavar="DIR", help="for lm: where `quest train --models` put them")


def main(args: Namespace) -> None:
    from cogagent.quests.making import make_design, make_quests

    given = {name: value for name, value in vars(args).items() if value is not None and name != "action"}
    if args.design is None:
        if args.models and args.method != "lm":
            raise InputError("--models is for --method lm")
        make_quests(**given, report=partial(print, flush=True))
    elif unused := [name for name in _FOR_GENERATORS if name in given]:
        raise InputError(f"--{unused[0]} is for generated recipes, and cannot go with --design")
    else:
        quest = make_design(**given)
        print(f"{quest.story}  {', '.join(quest.ingredients)}")
