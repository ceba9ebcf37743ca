"""The arguments that several commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING

from cogagent.errors import InputError

if TYPE_CHECKING:
    from cogagent.experiments.config import Config


def positive(text: str) -> int:
    """An argument that counts from 1."""
    if not text.isdecimal() or not 1 <= int(text) <= 10**12:
        raise ArgumentTypeError(f"expected a whole number from 1 to 10^12, not '{text}'")
    return int(text)


def add_actions(parser: ArgumentParser) -> Callable[[Callable[[Namespace], None], str, str | None], ArgumentParser]:
    """A function that adds an action, as in `cogagent memory learn`, and gives its parser. ``args.action`` runs it."""
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def add(function: Callable[[Namespace], None], name: str, text: str | None) -> ArgumentParser:
        own = actions.add_parser(name, help=text, description=text)
        own.set_defaults(action=function)
        return own

    return add


def add_config(parser: ArgumentParser) -> None:
    """A config, with its overrides, conditions and plug-ins."""
    parser.add_argument("config", metavar="NAME|FILE.yaml", help="a ready config (see `cogagent list`) or your own")
    parser.add_argument("overrides", nargs="*", default=[], metavar="key.path=value", help="settings to change")
    parser.add_argument("--only", metavar="CONDITION,...", help="these conditions alone")
    add_imports(parser)


def add_imports(parser: ArgumentParser) -> None:
    """``--import``, for code that registers the user's own worlds and policies."""
    text = "first import this code, which registers your own worlds or policies"
    parser.add_argument("--import", dest="imports", action="append", default=[], metavar="MODULE|FILE.py", help=text)


def run_imports(args: Namespace) -> None:
    """Import what ``--import`` names. A file's classes are sent whole to workers, which need not have the file."""
    import cloudpickle

    for name in args.imports:
        if not name.endswith(".py"):
            if Path(f"{name}.py").is_file() and find_spec(name) is None:
                raise InputError(f"there is no installed module '{name}'; did you mean the file {name}.py?")
            import_module(name)
            continue
        spec = spec_from_file_location(f"cogagent_import_{Path(name).stem}", name)
        if not Path(name).is_file() or spec is None or spec.loader is None:
            raise InputError(f"{name}: no such file")
        module = sys.modules[spec.name] = module_from_spec(spec)
        sys.path.append(str(Path(name).resolve().parent))
        spec.loader.exec_module(module)
        cloudpickle.register_pickle_by_value(module)


def load_config(args: Namespace) -> "Config":
    """The config that ``add_config``'s arguments name."""
    from cogagent.experiments.config import Config
    from cogagent.experiments.patching import parse_overrides

    run_imports(args)
    return Config(args.config, parse_overrides(args.overrides), args.only)
