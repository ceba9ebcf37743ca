import json
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
import torch
from PIL import Image
from transformers import AutoModel

from cogagent.neural.pictures.decoding import png
from cogagent.neural.pictures.features import Features
from cogagent.neural.pictures.retrieval import Retriever
from cogagent.neural.pictures.web import Openverse
from tests.neural.pictures.drawings import shape, things, tiny_resnet

NAMES = ["fridge", "can_opener", "peanut_butter", "dress", "yellow", "table", "bottle", "stand_,_to", "tomato"]


@pytest.fixture
def folder(tmp_path):
    return things(tmp_path / "album", NAMES)


@pytest.fixture
def openverse():
    """A stand-in on loopback, with the paths, fields and headers of Openverse's API."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            server.asked.append((time.time(), address.path, parse_qs(address.query), self.headers["User-Agent"]))
            self.send_response(server.status)
            for name, value in server.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(server.replies[address.path])

        def log_message(self, *_):
            pass

    titles = {"a": "Parliament at dusk", "b": "Sword", "c": "A sword"}
    results = [
        {"id": key, "title": title, "attribution": f'"{title}" is marked with CC0 1.0.', "foreign_landing_url": key}
        for key, title in titles.items()
    ]
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.status, server.headers = [], 200, {}
    server.address = f"http://127.0.0.1:{server.server_port}"
    server.replies = {
        "/v1/images/": json.dumps({"result_count": 4, "results": [*results, {"id": "d", "title": None}]}).encode(),
        "/v1/images/b/thumb/": b"<html>",
        "/v1/images/c/thumb/": png(np.asarray(shape("blue"))),
    }
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_phrases_are_matched_by_meaning_or_get_no_picture(folder):
    wanted = {"refrigerator": "fridge", "Tomatoes": "tomato", "dirty yellow dress": "dress", "can opener": "can opener"}
    wanted |= {"bottle on table": "bottle"} | dict.fromkeys(["trash can", "peanut oil", "TV stand", "sword", "", "?"])
    found = Retriever(folder).find(list(wanted))
    assert [match and match.caption for match in found] == list(wanted.values())


def test_the_command_prints_and_draws_what_it_finds(folder, cli, tmp_path):
    done = cli("pictures", "find", "refrigerator", "sword", "--pictures", folder, "--size", 32, "--out", "found.png")
    assert "fridge.png" in done.out and "sword: no picture" in done.out
    assert np.array_equal(Image.open(tmp_path / "found.png"), Image.open(folder / "fridge.png"))
    assert "from 0 to 1" in cli("pictures", "find", "pot", "--pictures", folder, "--threshold", 7).err


def test_features_are_resnets_and_are_computed_once(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    model, picture = tiny_resnet(tmp_path / "resnet"), np.asarray(shape("orange"))
    plain = torch.tensor((picture / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).float().permute(2, 0, 1)
    expected = AutoModel.from_pretrained(model)(plain[None]).pooler_output.flatten(1).detach().numpy()
    assert Features(model).vectors([picture]) == pytest.approx(expected, rel=1e-2, abs=1e-3)
    again = f"""
import sys, numpy
from cogagent.neural.pictures.features import Features
print(Features({model!r}).vectors([numpy.uint8({picture.tolist()})]).shape, "torch" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", again], text=True).strip() == "(1, 64) False"


def test_the_web_fills_gaps_politely_and_keeps_attribution(folder, openverse, capsys):
    for _ in range(2):
        retriever = Retriever(folder, 32, web=Openverse(openverse.address, interval=0.05))
        fridge, sword, cloud = retriever.find(["fridge", "sword", "cloud"])
        assert (fridge.caption, cloud, sword.credit) == ("fridge", None, '"A sword" is marked with CC0 1.0. c')
        assert np.array_equal(sword.pixels, shape("blue"))
    times, paths, queries, agents = zip(*openverse.asked, strict=True)
    assert paths == ("/v1/images/", "/v1/images/b/thumb/", "/v1/images/c/thumb/", "/v1/images/")
    assert queries[0] == {"q": ["sword"], "page_size": ["20"], "license_type": ["modification"]}
    assert min(np.diff(times)) >= 0.05 and agents[0].startswith("cogagent/")
    assert "skipped the picture 'Sword'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, {"Retry-After": "500"}, 500),
        (200, {"x-ratelimit-available-anon_sustained": "0", "x-ratelimit-limit-anon_sustained": "200/day"}, 86400),
        (503, {}, 60),
    ],
)
def test_a_spent_allowance_is_respected_by_every_client(openverse, monkeypatch, status, headers, seconds):
    openverse.status, openverse.headers, now = status, headers, time.time
    assert bool(Openverse(openverse.address, 0).search("pot")) == (status == 200)
    openverse.status, openverse.headers = 200, {}
    monkeypatch.setattr(time, "time", lambda: now() + seconds - 20)
    assert Openverse(openverse.address, 0).search("pan") == [] and len(openverse.asked) == 1
    monkeypatch.setattr(time, "time", lambda: now() + seconds + 1)
    assert len(Openverse(openverse.address, 0).search("pan")) == 3


def test_a_reply_that_is_not_openverses_is_reported_and_not_kept(openverse, own_cache, capsys):
    openverse.replies["/v1/images/"] = b"<html>Sign in to this network</html>"
    assert Openverse(openverse.address, 0).search("pot") == []
    assert "not a list of Openverse's results" in capsys.readouterr().err
    assert not any(b"Sign in" in file.read_bytes() for file in own_cache.iterdir())
