import pytest


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    """Pictures, replies and generators go to a scratch cache. Models and meanings stay where they are."""
    from cogagent.neural.pictures import album

    monkeypatch.setattr(album, "in_cache", (tmp_path / "cache").joinpath)
    return tmp_path / "cache/pictures"
