import io
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cogagent import data as data_module
from cogagent.errors import CogagentError


def contents(path):
    with tarfile.open(path) as archive:
        return {each.name: archive.extractfile(each).read() for each in archive if each.name.endswith(".md")}


@pytest.fixture
def github(tmp_path, monkeypatch):
    """Serves a repository's archive from loopback, and makes a scratch folder the data folder."""
    entry = data_module.data_sets()["minecraft-wiki"]
    path = tmp_path / "served" / entry["repository"] / "tar.gz" / entry["commit"]
    path.parent.mkdir(parents=True)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served"))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("COGAGENT_DATA", str(tmp_path / "data"))

    def serve(files):
        with tarfile.open(path, "w:gz", compresslevel=1) as archive:
            for name, content in {**files, "Biome/Other.md": b"not wanted"}.items():
                header = tarfile.TarInfo(f"Odyssey-{entry['commit']}/{entry['folder']}/{name}")
                header.size = len(content)
                archive.addfile(header, io.BytesIO(content))
        return f"http://127.0.0.1:{server.server_port}"

    yield serve
    server.shutdown()
    server.server_close()


def test_the_wiki_is_downloaded_and_checked(data, github, cli):
    pages = contents(data / "minecraft/wiki-pages.tar.xz")
    assert "download it with `cogagent data minecraft-wiki`" in cli("run", "minecraft-tools-all").err
    assert contents(data_module.download("minecraft-wiki", github(pages))) == pages
    assert cli("check", "minecraft-tools-all").status == 0


def test_downloads_at_the_same_time_spare_each_others_drafts(tmp_path, monkeypatch):
    monkeypatch.setenv("COGAGENT_DATA", str(tmp_path))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(data_module._store, [tmp_path / "set" / "file"] * 20, [b"whole"] * 20))
    assert [path.read_bytes() for path in (tmp_path / "set").iterdir()] == [b"whole"]


def test_wrong_or_absent_files_store_nothing(github):
    address = github({"Block/Sand.md": b"changed"})
    with pytest.raises(CogagentError, match="do not match their checksum"):
        data_module.download("minecraft-wiki", address)
    with pytest.raises(CogagentError, match="cannot download"):
        data_module.download("minecraft-wiki", f"{address}/nowhere")
    assert not data_module.path_of("minecraft-wiki").exists()
