import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cogagent import data as data_module


@pytest.fixture
def served(data, tmp_path, monkeypatch):
    """The folder from which a loopback server gives the games, in place of GitHub."""
    entry = data_module.data_sets()["jericho"]
    folder = tmp_path / "served" / entry["repository"] / entry["commit"] / entry["folder"]
    shutil.copytree(data / "jericho", folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served"))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setattr(data_module, "FILES", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("COGAGENT_DATA", str(tmp_path / "data"))
    yield folder
    server.shutdown()
    server.server_close()


def test_games_are_checked_and_a_broken_download_goes_on(served, cli, tmp_path):
    stored, whole = tmp_path / "data/jericho", (served / "zork1.z5").read_bytes()
    (served / "zork1.z5").write_bytes(whole[:-1])
    assert "zork1.z5 does not match its checksum" in cli("data", "jericho").err
    (served / "zork1.z5").unlink()
    assert "cannot download zork1.z5" in cli("data", "jericho").err
    assert not (stored / "zork1.z5").exists()
    assert "not here yet: run `cogagent data jericho`" in cli("data").out
    (served / "zork1.z5").write_bytes(whole)
    (served / "balances.z5").unlink()
    assert cli("data", "jericho").status == 0
    assert ((stored / "zork1.z5").read_bytes(), len(list(stored.iterdir()))) == (whole, 22)


def test_a_damaged_game_is_fetched_again(served, cli, tmp_path):
    cli("data", "jericho")
    (tmp_path / "data/jericho/zork1.z5").write_bytes(b"cut")
    assert cli("data", "jericho").status == 0
    assert (tmp_path / "data/jericho/zork1.z5").read_bytes() == (served / "zork1.z5").read_bytes()


def test_the_two_sets_hold_every_game_that_jericho_knows():
    from jericho.defines import BINDINGS_DICT

    first, more = (data_module.data_sets()[name]["files"] for name in ("jericho", "jericho-more"))
    assert more == {game["rom"]: f"md5:{md5}" for md5, game in BINDINGS_DICT.items() if game["rom"] not in first}
