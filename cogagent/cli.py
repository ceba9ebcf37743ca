"""The command line. Only the module of the command that is named gets imported."""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

import cogagent
from cogagent.errors import CogagentError, InputError, describe, interruptible, suggest
from cogagent.registry import catalog


def main(argv: Sequence[str] | None = None) -> None:
    """Run a command, and exit with a message instead of a traceback if it fails."""
    if argv is None:
        _collect_rarely()
    try:
        for stop in (signal.SIGINT, signal.SIGTERM):  # A shell starts a background job with SIGINT ignored.
            signal.signal(stop, signal.default_int_handler)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        with interruptible():
            _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        _fail("interrupted", 1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:
        if os.environ.get("COGAGENT_DEBUG"):
            raise
        if isinstance(error, CogagentError):
            _fail(str(error), 2 if isinstance(error, InputError) else 1)
        _fail(f"{describe(error)}\nSet COGAGENT_DEBUG=1 to see the traceback.", 1)


def _collect_rarely() -> None:
    """Searching the many lasting objects of numba and torch for cycles would take a third of a short command."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _dispatch(words: list[str]) -> None:
    commands = catalog()["command"]
    if words and not words[0].startswith("-"):
        if words[0] not in commands:
            raise InputError(f"there is no command '{words[0]}'; {suggest(words[0], commands)}")
        module = import_module(commands[words[0]]["target"])
        parser = argparse.ArgumentParser(f"cogagent {words[0]}", description=module.__doc__)
        module.configure(parser)
        # Overrides may stand on both sides of an option, which argparse allows only without sub-commands.
        parse = parser.parse_args if parser._subparsers else parser.parse_intermixed_args
        module.main(parse(words[1:]))
        return
    parser = argparse.ArgumentParser(
        "cogagent",
        usage="%(prog)s COMMAND ...",
        description="commands:\n" + "\n".join(f"  {name:14}{commands[name]['help']}" for name in sorted(commands)),
        epilog="Start with `cogagent run minecraft-maze`. `cogagent COMMAND --help` explains a command.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"cogagent {cogagent.__version__}")
    parser.parse_args(words)
    parser.print_help()


def _fail(message: str, status: int) -> None:
    print(f"cogagent: {message}", file=sys.stderr)
    sys.exit(status)
