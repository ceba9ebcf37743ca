import io
import shutil
import tarfile
from pathlib import PurePosixPath
from random import Random

import numpy as np
import pytest
from PIL import Image

from cogagent import data as data_sets
from cogagent.errors import InputError
from cogagent.neural.pictures import album as albums
from cogagent.neural.pictures.album import caption_of, read_album
from cogagent.neural.pictures.decoding import decode
from tests.neural.pictures.drawings import shape, things

RED, WHITE = [255, 0, 0], [255, 255, 255]
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="20mm" height="10mm"><rect width="100%" height="100%" fill="red"/></svg>'  # noqa: E501


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "caption"),
    [
        ("taxi_driver_1c.svg", "taxi driver"),
        ("paint_1_,_to.svg", "to paint"),
        ("Red Apple (2).JPG", "red apple"),
        ("teaPot.png", "tea pot"),
        ("t-shirt-03.png", "t-shirt"),
        ("frying pan/IMG_0012.jpg", "frying pan"),
        ("cre\u0300me.png", "cr\u00e8me"),
        ("0012.jpg", ""),
        ("pot/IMG12.jpg", "pot"),
        ("pot/photo1.jpg", "pot"),
        ("kettle2024.jpg", "kettle"),
        ("mp3_player.png", "mp3 player"),
        ("art/picture_frame.svg", "picture frame"),
        ("art/picture.svg", "picture"),
        ("3d_glasses_2.png", "3d glasses"),
        ("cats/n02123045_1234.JPEG", "cats"),
        ("cats/a3f9c2e1.jpg", "cats"),
        ("cats/IMG_20240102_WA0001.jpg", "cats"),
    ],
)
def test_a_file_name_gives_a_caption(name, caption):
    assert caption_of(PurePosixPath(name)) == caption


@pytest.mark.parametrize("content", [saved(Image.new("RGB", (200, 100), "red")), SVG.encode("utf-8-sig")])
def test_a_wide_picture_keeps_its_shape_on_white(content):
    pixels = decode(content, 32, svg=b"<svg" in content)
    assert [pixels[row, 16].tolist() for row in (2, 16, 29)] == [WHITE, RED, WHITE]


def test_transparency_depth_and_orientation_are_honoured():
    assert (decode(saved(Image.new("RGBA", (8, 8), (0, 0, 0, 51))), 8) == 204).all()
    assert (decode(saved(Image.fromarray(np.full((8, 8), 128 << 8, np.uint16))), 8) == 128).all()
    exif = Image.Exif()
    exif[0x0112] = 3
    turned = decode(saved(shape("red", "square", "left"), exif=exif), 32)
    assert [turned[16, 8].tolist(), turned[16, 24].tolist()] == [WHITE, RED]


@pytest.mark.parametrize(
    "table",
    ["file,caption\nb.png,Blue Kettle\n", "\ufeffMy pictures\r\n\r\nCaption;FILE\r\n;\r\nBlue Kettle;./B.PNG\r\n"],
)
def test_captions_come_from_a_table_then_a_note_then_the_name(tmp_path, table):
    folder = things(tmp_path / "album", ["a", "b", "old_mop", ".hidden"])
    (folder / "a.txt").write_bytes("\ufeffA green\r\nchair\r\n".encode())
    (folder / "b.txt").write_text("not this")
    (folder / "captions.csv").write_bytes(table.encode())
    album = read_album(folder, 32)
    assert (album.captions, album.skipped) == (["a green chair", "blue kettle", "old mop"], [])


def test_unreadable_and_huge_pictures_are_named_and_skipped(tmp_path, cli):
    folder = things(tmp_path / "album", ["good", "0001"])
    (folder / "text.jpg").write_text("no picture")
    (folder / "cut.png").write_bytes(saved(shape())[:70])
    (folder / "broken.svg").write_text("<svg")
    Image.new("RGBA", (8, 8)).save(folder / "clear.png")
    (folder / "lost.png").symlink_to(tmp_path / "nowhere")
    Image.new("1", (10_000, 9_000)).save(folder / "wall.png")
    with (folder / "heavy.png").open("wb") as file:
        file.truncate(50_000_001)
    (folder / "captions.csv").write_text("file,caption\ngone.png,a ghost\n")
    done = cli("pictures", "check", folder)
    causes = {"text.jpg": "not a picture", "cut.png": "unreadable", "broken.svg": "unreadable", "lost.png": "No such"}
    causes |= {"wall.png": "more than the limit of 80 megapixels", "heavy.png": "larger than the limit of 50 MB"}
    causes |= {"0001.png": "it has no caption", "gone.png": "it has a caption, but there is no such picture"}
    for name, cause in (causes | {"clear.png": "it is blank"}).items():
        assert done.out.count(f"{name}: {cause}") == 1
    assert (done.status, done.out.splitlines()[-1]) == (0, "1 pictures, 1 captions, 9 skipped")
    assert done.err == "" and "text.jpg: not a picture" in cli("pictures", "find", "good", "--pictures", folder).err


def test_a_damaged_header_gives_a_picture_or_an_input_error():
    exif, rng, outcomes = Image.Exif(), Random(0), set()
    exif.update({0x0112: 6, 0x010F: "maker", 0x011A: 72.0, 0x0132: "2020:01:01 00:00:00"})
    whole = saved(shape(), "JPEG", exif=exif)
    for _ in range(400):
        content = bytearray(whole)
        for at in rng.sample(range(140), 2):
            content[at] = rng.randrange(16)
        try:
            outcomes.add(decode(bytes(content), 8).shape)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {(8, 8, 3), "refused"}


def test_a_source_without_pictures_is_refused(tmp_path):
    (tmp_path / "notes.tar").write_text("not an archive")
    for name, cause in (("", "no pictures"), ("absent", "no such folder"), ("notes.tar", "neither a folder nor a tar")):
        with pytest.raises(InputError, match=cause):
            read_album(tmp_path / name)


def test_an_archive_reads_as_its_folder_and_cannot_write_outside(tmp_path):
    folder = things(tmp_path / "album", ["mop", "pot"])
    archive = shutil.make_archive(tmp_path / "album", "gztar", folder)
    assert read_album(archive).digest() == read_album(folder).digest()
    with tarfile.open(tmp_path / "outside.tar", "w") as outside:
        outside.add(folder / "mop.png", "../mop.png")
    with pytest.raises(InputError, match="damaged"):
        read_album(tmp_path / "outside.tar")


def test_pictures_are_decoded_again_only_after_a_change(tmp_path, monkeypatch, own_cache):
    folder, decoded = things(tmp_path / "album", ["mop"]), []
    monkeypatch.setattr(albums, "decode", lambda *args, **options: decoded.append(1) or decode(*args, **options))

    def centre():
        albums._album.cache_clear()
        return read_album(folder, 32).pixels[0, 16, 8].tolist(), len(decoded)

    assert centre() == centre() == (RED, 1)
    shape("blue").save(folder / "mop.png")
    assert centre() == ([0, 0, 255], 2)
    next(own_cache.glob("album-*")).write_text("damaged")
    assert centre() == ([0, 0, 255], 3)


def test_the_catalog_has_the_checksum_of_mulberry(data):
    with tarfile.open(data / "pictures/mulberry-symbols.tar.xz") as archive:
        drawings = (each for each in archive if each.name.endswith(".svg"))
        files = {each.name.removeprefix("EN/"): archive.extractfile(each).read() for each in drawings}
    assert data_sets.checksum(files) == data_sets.data_sets()["mulberry"]["sha256"]
