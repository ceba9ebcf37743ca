"""The study's pages. They are plain forms without scripts, and every step is stored before it is shown."""

import ipaddress
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from cogagent.errors import CogagentError, InputError, require
from cogagent.quests.page import templates
from cogagent.quests.player import MAX_COMMAND, Player
from cogagent.quests.study.games import collect, entries_of, story_of
from cogagent.quests.study.store import QUESTIONS, SCALE, Play, Store

MAX_TURNS = 2000
MAX_REQUEST_BYTES = 1 << 16
OPEN_PLAYS = 256
_COOKIE, _COOKIE_SECONDS = "participant", 30 * 24 * 3600
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'"

flask = require("flask", "text")


class Study:
    """A study's folder. It is created from ``quests`` if it is new."""

    def __init__(self, folder: Path, quests: Sequence[Path] = ()) -> None:
        self.folder, self.store = folder, Store(folder)
        if not (games := self.store.games()):
            self.store.create(collect(quests, folder))
        elif quests and set(entries_of(quests)) != set(games):
            raise InputError(
                f"{folder} is a study of other quests; name none to go on with it, or choose another --out"
            )
        self._player = lru_cache(OPEN_PLAYS)(self._resume)

    def player(self, play: Play) -> Player:
        """The game as a participant has left it."""
        return self._player(play["participant"], play["stage"], play["game"])

    def command(self, play: Play, command: str) -> None:
        """Play a command and log it."""
        player, command = self.player(play), command[:MAX_COMMAND].strip()
        if command and len(self.store.turns(play)) < MAX_TURNS and (not player.over or command == "restart"):
            try:
                self.store.add_turn(play, command, player.say(command))
            except CogagentError:
                self._player.cache_clear()  # The game must not run ahead of its log.
                raise

    def leave(self, play: Play) -> None:
        """End the playing. The practice game is not rated."""
        player = self.player(play)
        score, most = player.score
        self.store.update(play, won=player.won, score=score, max_score=most, closed=not play["stage"])

    def _resume(self, participant: int, stage: int, game: str | None) -> Player:
        player = Player(story_of(self.folder, game))
        for turn in self.store.turns({"participant": participant, "stage": stage}):
            player.say(turn["command"])
        return player


class _Views:
    """One request at a time, since the participants share each game's emulator."""

    def __init__(self, study: Study) -> None:
        self.study, self.lock = study, threading.Lock()

    def show(self) -> str:
        with self.lock:
            play = self._play()
            if play is None or play["closed"] or play["won"] is not None:
                return _render(play)
            return _render(play, player=self.study.player(play), turns=self.study.store.turns(play))

    def submit(self) -> Any:
        form = flask.request.form
        action, response = form.get("action"), flask.redirect(".", 303)
        with self.lock:
            play = self._play()
            if action == "start" and (play is None or play["closed"]):
                token = self.study.store.enrol()
                response.set_cookie(_COOKIE, token, _COOKIE_SECONDS, httponly=True, samesite="Lax")
            elif play is None or play["closed"] or form.get("stage") != str(play["stage"]):
                pass  # A form from an earlier page, or one sent twice.
            elif action == "command" and play["won"] is None:
                self.study.command(play, form.get("command", ""))
            elif action == "leave" and play["won"] is None:
                self.study.leave(play)
            elif action == "rate" and play["won"] is not None:
                if any(form.get(name) not in map(str, SCALE) for name in QUESTIONS):
                    return _render(play, incomplete=True), 400
                self.study.store.update(play, closed=True, **{name: int(form[name]) for name in QUESTIONS})
        return response

    def _play(self) -> Play | None:
        return self.study.store.current(flask.request.cookies.get(_COOKIE, ""))


def application(study: Study, local: bool = True) -> Any:
    """The study as a WSGI application. A ``local`` one answers only under this machine's own names."""
    app, views = flask.Flask(__name__, static_folder=None), _Views(study)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.add_url_rule("/", view_func=views.show)
    app.add_url_rule("/", view_func=views.submit, methods=["POST"])

    @app.before_request
    def refuse_other_sites() -> None:
        request = flask.request
        foreign_form = request.method == "POST" and request.headers.get("Sec-Fetch-Site") == "cross-site"
        if foreign_form or (local and not _is_loopback(urlsplit(request.host_url).hostname or "")):
            flask.abort(403)

    @app.after_request
    def add_headers(response: Any) -> Any:
        response.headers.update({"Content-Security-Policy": _POLICY, "Cache-Control": "no-store"})
        return response

    return app


def serve(
    folder: Path,
    quests: Sequence[Path] = (),
    host: str = "127.0.0.1",
    port: int = 8000,
    report: Callable[[str], object] = print,
) -> None:
    """Serve a study until the process is interrupted."""
    waitress = require("waitress", "text")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}") from error
    with listener:
        study, (address, port) = Study(folder, quests), listener.getsockname()[:2]
        app = application(study, _is_loopback(address))
        server = waitress.create_server(app, sockets=[listener], max_request_body_size=MAX_REQUEST_BYTES)
        report(f"{len(study.store.games())} quests and {len(study.store.ratings())} ratings in {folder}")
        report(f"Serving at http://{f'[{address}]' if ':' in address else address}:{port}/ until you press Ctrl-C")
        with suppress(KeyboardInterrupt):
            server.run()


def _render(play: Play | None, **more: Any) -> str:
    known = {"player": None, "incomplete": False, "questions": QUESTIONS, "scale": SCALE, "longest": MAX_COMMAND}
    return templates().get_template("study.html").render(known | more, play=play, most_turns=MAX_TURNS)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
