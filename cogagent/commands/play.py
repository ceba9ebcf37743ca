"""Let your own agent, a class with act(obs, reward, done, infos) -> str, play a text game. Each step is logged."""

import inspect
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from cogagent.commands import run
from cogagent.commands.options import positive, run_imports
from cogagent.errors import InputError, suggest


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("agent", metavar="FILE.py|MODULE[:CLASS]", help="the class may be left out if there is one")
    parser.add_argument("game", help="a Jericho game's name, a story file, TextWorld games, or a Gymnasium id")
    parser.add_argument("overrides", nargs="*", default=[], metavar="key.path=value", help="settings to change")
    parser.add_argument("--steps", type=positive, default=100, metavar="N", help="commands in all (default: 100)")
    parser.add_argument("--out", metavar="DIR", help="the run folder (default: a new one under runs/)")
    parser.add_argument("--resume", action="store_true", help="go on, without asking for any logged answer again")
    parser.add_argument("--watch", action="store_true", help="show the game as it is played")


def main(args: Namespace) -> None:
    from cogagent.policies.outside import register_agent

    agent = _load(args.agent)
    register_agent(kind := f"agent-{agent.__name__}", agent)
    config = {"world": _world(args.game), "policy": {"kind": kind}, "budget": {"steps": args.steps}, "trace": "all"}
    run.main(Namespace(**vars(args), config=config, imports=[], only=None, workers=1, cluster=None))


def _load(written: str) -> Any:
    source, _, name = written.partition(":")
    run_imports(Namespace(imports=[source]))
    module = sys.modules[f"cogagent_import_{Path(source).stem}" if source.endswith(".py") else source]
    agents = {key: each for key, each in vars(module).items() if inspect.isclass(each) and hasattr(each, "act")}
    own = [key for key, each in agents.items() if each.__module__ == module.__name__]
    if not name and len(own) == 1:
        return agents[own[0]]
    if not name and own:
        raise InputError(f"{source} has several agents; name one, as in {source}:{own[-1]}")
    if name not in agents:
        raise InputError(
            f"{source} has no class {name + ' ' if name else ''}with a method act; {suggest(name, agents)}"
        )
    return agents[name]


def _world(game: str) -> dict[str, Any]:
    import gymnasium

    from cogagent import data

    if game in gymnasium.registry:
        return {"kind": "text-environment", "id": game}
    path = Path(game)
    made = path.is_dir() or path.with_suffix(".json").exists() or ("/" in game and (data.folder() / game).is_dir())
    return {"kind": "textworld" if made else "jericho", "game": game}
