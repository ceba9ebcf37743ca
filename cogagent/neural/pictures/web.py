"""Searches Openverse for openly licensed pictures, within its limits, and keeps each one's attribution."""

import hashlib
import http.client
import json
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from email.message import Message
from importlib.metadata import version
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

import numpy as np

from cogagent.errors import InputError
from cogagent.files.arrays import Format
from cogagent.files.atomic import lock_of
from cogagent.neural.pictures.album import cache_path
from cogagent.neural.pictures.decoding import MAX_BYTES, Pixels, decode

ADDRESS = "https://api.openverse.org"
INTERVAL = 3.0
"""Seconds between requests, by all of a user's processes together."""
PAGE = 20
"""The most results that an anonymous caller may ask for."""
MAX_QUERY = 200
TIMEOUT = 20.0
PAUSE = 60.0
"""Seconds without a request after a failure, or after a refusal that does not say how long to wait."""
_WINDOWS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_CACHED = Format("web reply", 1)


class Hit(NamedTuple):
    """One result of a search."""

    id: str
    title: str
    credit: str


class Openverse:
    """No request is made twice. While the server's allowance is spent, or it cannot be reached, nothing is found."""

    def __init__(self, address: str = ADDRESS, interval: float = INTERVAL) -> None:
        if not address.startswith(("http://", "https://")):
            raise InputError(f"the address of an Openverse server starts with https:// or http://, unlike '{address}'")
        self.address, self.interval = address.rstrip("/"), interval
        self._warned: set[str] = set()

    def search(self, phrase: str) -> list[Hit]:
        """The first page of results whose licences allow changes, since a picture is shrunk and drawn over."""
        query = {"q": phrase[:MAX_QUERY], "page_size": PAGE, "license_type": "modification"}
        reply = self._get(f"/v1/images/?{urlencode(query, errors='replace')}", _hits)
        return [] if reply is None else _hits(reply)

    def picture(self, hit: Hit, size: int) -> Pixels | None:
        """A result's thumbnail. It comes through Openverse, so no other host is contacted."""
        if (reply := self._get(f"/v1/images/{quote(hit.id, safe='')}/thumb/")) is None:
            return None
        try:
            return decode(reply, size)
        except InputError as error:
            self._warn(f"skipped the picture '{hit.title}' from {self.address}: {error}")
            return None

    def _get(self, path: str, check: Callable[[bytes], object] = len) -> bytes | None:
        cached, turns = (
            cache_path(f"web-{hashlib.sha256(name.encode()).hexdigest()[:24]}.safetensors")
            for name in (self.address + path, self.address)
        )
        with lock_of(turns):
            with suppress(InputError):
                return bytes(_CACHED.load(cached)["content"])
            turn: dict[str, Any] = {"last": 0.0, "closed": 0.0}
            with suppress(InputError):
                turn = _CACHED.load(turns)
            if time.time() < turn["closed"]:
                self._warn(f"{self.address} is not asked again before {time.ctime(turn['closed'])}")
                return None
            time.sleep(min(self.interval, max(0, turn["last"] + self.interval - time.time())))
            content, pause = self._request(path, check)
            _CACHED.save(turns, {"last": time.time(), "closed": time.time() + pause if pause else 0.0})
            if content is not None:
                _CACHED.save(cached, {"content": np.frombuffer(content, np.uint8)})
            return content

    def _request(self, path: str, check: Callable[[bytes], object]) -> tuple[bytes | None, float]:
        """The reply, and how long to leave the server alone after it."""
        request = urllib.request.Request(self.address + path, headers={"User-Agent": f"cogagent/{version('cogagent')}"})
        try:
            with urllib.request.urlopen(request, timeout=TIMEOUT) as reply:
                if len(content := reply.read(MAX_BYTES + 1)) > MAX_BYTES:
                    raise ValueError(f"its reply is larger than the limit of {MAX_BYTES / 1e6:g} MB")
                check(content)
                return content, _pause(reply.headers)
        except urllib.error.HTTPError as error:
            error.close()
            self._warn(f"{self.address}{path} answered {error.code} {error.reason}, so a phrase goes without a picture")
            refused = error.code in (401, 403, 429) or error.code >= 500
            return None, _pause(error.headers) or PAUSE * refused
        except (OSError, http.client.HTTPException, ValueError) as error:
            self._warn(f"cannot search {self.address}: {error}")
            return None, PAUSE

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            print(f"warning: {message}", file=sys.stderr)


def _hits(reply: bytes) -> list[Hit]:
    """A result with no title cannot be matched, and one with no attribution cannot be credited."""
    try:
        results = [each for each in json.loads(reply)["results"] if each.get("title") and each.get("attribution")]
        return [
            Hit(str(each["id"]), str(each["title"]), f"{each['attribution']} {each.get('foreign_landing_url') or ''}")
            for each in results[:PAGE]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("its reply is not a list of Openverse's results") from error


def _pause(headers: Message) -> float:
    """Retry-After, or else the longest window, such as the day of "200/day", in which no request is left."""
    if (after := headers.get("Retry-After", "")).isdecimal():
        return float(after)
    prefix = "x-ratelimit-available-"
    spent = [name[len(prefix) :] for name, left in headers.items() if name.lower().startswith(prefix) and left == "0"]
    periods = (headers.get(f"X-RateLimit-Limit-{scope}", "").partition("/")[2][:1] for scope in spent)
    return max((_WINDOWS.get(period, PAUSE) for period in periods), default=0.0)
