"""Check a Malmo installation, print a course as mission XML, or serve the stand-in for Malmo's Minecraft."""

from argparse import ArgumentParser, Namespace
from contextlib import closing, suppress
from threading import Event
from typing import Any

from cogagent.commands.options import add_actions
from cogagent.errors import CogagentError, InputError, SettingError

CHECK = "play a short course there, and compare each step with the embedded game"


def configure(parser: ArgumentParser) -> None:
    action = add_actions(parser)
    check = action(_check, "check", CHECK)
    check.add_argument("--host", help="where Malmo runs (default: this machine)")
    check.add_argument("--port", help="its port (default: 9000)")
    add_check_options(check)
    mission = action(_mission, "mission", "print a course as mission XML")
    mission.add_argument("--seed", type=int, default=0, help="the course's seed: an episode's world_seed (default: 0)")
    mission.add_argument("--sections", help="how many obstacles (default: 20)")
    mission.add_argument("--width", help="how many lanes (default: 5)")
    stand_in = action(_serve, "stand-in", "serve a model of Malmo's Minecraft on loopback, until Ctrl-C")
    stand_in.add_argument("--port", help="the port (default: 9000)")


def add_check_options(parser: ArgumentParser) -> None:
    """The options that the checks of Malmo and MineRL share."""
    parser.add_argument("--stand-in", action="store_true", help="check the Python side alone, on a model of the game")
    parser.add_argument("--timeout", metavar="SECONDS", help="how long the game may take over an action")
    parser.add_argument("--start-timeout", metavar="SECONDS", help="how long it may take to start a mission")


def main(args: Namespace) -> None:
    args.action(args)


def _check(args: Namespace) -> None:
    from cogagent.worlds.minecraft.malmo import MalmoMaze

    run_check(MalmoMaze, args)


def _mission(args: Namespace) -> None:
    from cogagent.worlds.minecraft.course import make_course
    from cogagent.worlds.minecraft.malmo import MalmoMaze, mission_xml

    world = _build(MalmoMaze, vars(args))
    print(mission_xml(make_course(args.seed, world.sections, world.width)))


def run_check(world_class: type, args: Namespace) -> None:
    """Print a line for each part of the check that passes."""
    from cogagent.worlds.minecraft.malmo.check import KINDS, check

    with closing(_build(world_class, vars(args) | {"sections": len(KINDS), "kinds": KINDS})) as world:
        for passed in check(world):
            print(f"ok  {passed}", flush=True)
    if args.stand_in:
        print("This was the stand-in. Leave out --stand-in to check the game itself.")


def _build(world_class: type, options: dict[str, Any]) -> Any:
    from cogagent.experiments.settings import model_of, validate
    from cogagent.files.paths import Paths

    given = {name: value for name, value in options.items() if value is not None and name not in ("action", "seed")}
    try:
        validate(model_of(world_class), given, (), Paths())
    except SettingError as error:
        raise InputError(f"--{str(error.at[0]).replace('_', '-')}: {error}") from None
    return world_class(**given)


def _serve(args: Namespace) -> None:
    from cogagent.worlds.minecraft.malmo import MalmoMaze, MalmoStandIn

    port = _build(MalmoMaze, vars(args)).port
    try:
        server = MalmoStandIn(port)
    except OSError as error:
        raise CogagentError(f"cannot serve on port {port}: {error.strerror}") from error
    with server, suppress(KeyboardInterrupt):
        print("The stand-in for Malmo is at {}:{}. Ctrl-C stops it.".format(*server.address), flush=True)
        Event().wait()
