"""Check that the agent can join a Minecraft server, jump there and, with --dig, break a block."""

from argparse import ArgumentParser, Namespace
from contextlib import closing


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("server", nargs="?", metavar="HOST[:PORT]", help="the server (default: the embedded one)")
    parser.add_argument("--dig", action="store_true", help="let it break one block of natural ground")
    parser.add_argument("--port", help="the port (default: 25565)")
    parser.add_argument("--version", help="the game's version (default: the server's own)")
    parser.add_argument("--username", help="the player's name, or the Microsoft account's (default: cogagent)")
    parser.add_argument("--auth", metavar="offline|microsoft", help="how to sign in (default: offline)")
    parser.add_argument("--mineflayer", metavar="VERSION|latest", help="another mineflayer than the pinned one")


def main(args: Namespace) -> None:
    from cogagent.errors import CogagentError
    from cogagent.worlds.minecraft.live.checkup import check_up
    from cogagent.worlds.minecraft.live.play import PlayWorld

    settings = {name: getattr(args, name) for name in ("port", "version", "username", "auth", "mineflayer")}
    if args.server is not None:
        host, port = args.server.split(":") if args.server.count(":") == 1 else (args.server, args.port)
        settings |= {"host": host, "port": port, "allow": {"dig": args.dig}}
    failed = []
    with closing(PlayWorld.of({name: value for name, value in settings.items() if value is not None})) as world:
        for name, passed, detail in check_up(world.session):
            print(f"{name:8} {'not tried' if passed is None else 'ok' if passed else 'FAILED':10} {detail}", flush=True)
            failed += [name] if passed is False else []
    if failed:
        raise CogagentError(f"the player could not {' or '.join(failed)}")
