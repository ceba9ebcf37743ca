"""Finds Node.js, and installs the bridge's npm packages into the user's cache on first use."""

import hashlib
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock

from cogagent.cache import in_cache
from cogagent.errors import CogagentError
from cogagent.files.atomic import make_folder

BRIDGE = Path(__file__).with_name("bridge")
OLDEST_NODE = 20
INSTALL_SECONDS = 1200
_HOW = (
    f"Live Minecraft needs Node.js {OLDEST_NODE} or newer, with npm: install it from https://nodejs.org, "
    "or with `brew install node` or `conda install -c conda-forge nodejs`."
)


def program(name: str) -> str:
    """The path of ``node`` or ``npm``."""
    if (path := shutil.which(name)) is None:
        raise CogagentError(f"{name} is not on the PATH. {_HOW}")
    if name == "node" and (major := _major_version(path)) < OLDEST_NODE:
        raise CogagentError(f"{path} is Node.js {major}. {_HOW}")
    return path


@cache
def _major_version(node: str) -> int:
    version = subprocess.run([node, "--version"], capture_output=True, text=True, check=True).stdout
    return int(version.lstrip("v").partition(".")[0])


def installed(mineflayer: str | None = None, viewer: bool = False) -> Path:
    """The folder that holds the packages: the pinned ones, or another version of mineflayer and what it asks for.

    The viewer's are added only when it is wanted, as they nearly double the size.
    """
    program("node")
    if mineflayer == "latest":
        mineflayer = _npm(BRIDGE, "view", "mineflayer@latest", "version").strip()
    lock = (BRIDGE / "package-lock.json").read_bytes()
    folder = in_cache("node", f"{mineflayer or 'pinned'}-{hashlib.sha256(lock).hexdigest()[:12]}")
    marks = [folder / "has-bridge", folder / "has-viewer"][: 1 + viewer]
    if not marks[-1].exists():
        with FileLock(make_folder(folder) / "lock"):
            if not marks[-1].exists():
                _install(folder, mineflayer, viewer, fresh=not marks[0].exists())
                for mark in marks:
                    mark.touch()
    return folder


def _install(folder: Path, mineflayer: str | None, viewer: bool, fresh: bool) -> None:
    what = "the 3D view (400 MB)" if viewer and not fresh else f"mineflayer ({950 if viewer else 550} MB)"
    print(f"Installing {what} into {folder}. This happens once.", file=sys.stderr)
    if fresh:
        shutil.rmtree(folder / "node_modules", ignore_errors=True)
        for name in ["package.json"] if mineflayer else ["package.json", "package-lock.json"]:
            shutil.copyfile(BRIDGE / name, folder / name)
    chosen = ["--save-exact", f"mineflayer@{mineflayer}"] if mineflayer else []
    optional = "--include=optional" if viewer else "--omit=optional"
    _npm(folder, "install", "--ignore-scripts", "--no-audit", "--no-fund", optional, *chosen)


def _npm(folder: Path, *arguments: str) -> str:
    command = [program("npm"), *arguments, "--loglevel=error"]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=INSTALL_SECONDS)
    except subprocess.TimeoutExpired:
        raise CogagentError(f"`npm {arguments[0]}` in {folder} took more than {INSTALL_SECONDS} s") from None
    if done.returncode:
        raise CogagentError(f"`npm {' '.join(arguments)}` failed in {folder}:\n{done.stderr.strip()[-1500:]}")
    return done.stdout
