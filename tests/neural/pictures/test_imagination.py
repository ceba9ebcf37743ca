from contextlib import suppress
from functools import partial
from itertools import combinations

import numpy as np
import pytest
import torch
from PIL import Image

from cogagent.errors import InputError
from cogagent.files.arrays import Format
from cogagent.neural.meanings import Meanings
from cogagent.neural.pictures import judging
from cogagent.neural.pictures.album import read_album
from cogagent.neural.pictures.imagination import SIZES, Imagination
from cogagent.neural.pictures.matcher import GRID, WIDTH
from tests.neural.pictures.drawings import shapes, things, tiny_resnet


def test_one_command_trains_a_generator_that_draws_held_out_captions(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("cogagent.neural.pictures.imagination.STEPS", 150)
    folder = shapes(tmp_path / "album")
    done = cli("pictures", "train", folder, "--size", 32, "--encoder", tiny_resnet(tmp_path / "resnet"))
    assert done.status == 0 and done.out.count("times chance") == 3
    album, imagination = read_album(folder, 32), Imagination.load(done.out.split("saved at ")[1].splitlines()[0])
    held_out = imagination.held_out
    assert len(held_out) >= 10 and len(imagination.trained_rows(album)) == len(album.files) - len(held_out)
    drawn, real = imagination.draw(held_out), album.pixels[list(map(album.captions.index, held_out))]
    nearest = ((np.float32(drawn)[:, None] - real) ** 2).sum((2, 3, 4)).argmin(1)
    assert (nearest == np.arange(len(held_out))).mean() >= 5 / len(held_out)
    assert cli("pictures", "draw", *held_out, "--pictures", folder, "--size", 32, "--out", "drawn.png").status == 0
    assert np.array_equal(Image.open(tmp_path / "drawn.png"), np.hstack(drawn))


def test_r_precision_is_the_mean_over_all_draws_of_rivals(monkeypatch):
    monkeypatch.setattr(judging, "CANDIDATES", 4)
    scores = torch.randint(5, (7, 7), generator=torch.Generator().manual_seed(0)).float()
    wins = [
        all(row[own] > row[rival] for rival in rivals)
        for own, row in enumerate(scores)
        for rivals in combinations(set(range(7)) - {own}, 3)
    ]
    assert judging.r_precision(scores) == pytest.approx(np.mean(wins))
    assert judging.r_precision(torch.arange(7.0).expand(7, 7)) == pytest.approx(1 / 4)


@pytest.mark.parametrize("size", SIZES)
def test_each_stage_doubles_the_size_and_attends_to_words_but_not_to_padding(size):
    imagination = Imagination(size, Meanings())
    captions = imagination.read(["red cup", "a long blue wooden spoon"])
    with torch.no_grad():
        stages, _ = imagination.generator(captions)
        captions.words[0, 2:] = 1
        captions.words[1, 1] = captions.words[0, 0]
        changed, _ = imagination.generator(captions)
        assert imagination.matcher.image(stages[-1]).shape == (2, WIDTH, GRID, GRID)
    assert [each.shape[2] for each in stages] == [16, *(each for each in SIZES if each <= size)]
    assert torch.equal(stages[-1][0], changed[-1][0]) and not torch.equal(stages[-1][1], changed[-1][1])


def test_training_repeats_with_its_seed_and_works_without_bfloat16(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    album = read_album(things(tmp_path / "album", ["mop", "pot", "old pan"]), 32)
    first, again, other = (Imagination.learn(album, 5, seed, device="cpu").draw(["cup"]) for seed in (0, 0, 1))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_a_training_that_is_stopped_after_each_batch_ends_with_the_same_weights(tmp_path, monkeypatch):
    album = read_album(things(tmp_path / "album", ["mop", "pot", "old pan"]), 32)
    learn, stops = partial(Imagination.learn, album, 8, 0, Meanings(), "cpu"), 0
    learn(tmp_path / "whole")

    def save(stored, path, entries, save=Format.save):
        save(stored, path, entries)
        if path.suffix == ".checkpoint":
            raise KeyboardInterrupt

    monkeypatch.setattr("cogagent.neural.pictures.lessons.CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Format, "save", save)
    while stops < 20 and not (tmp_path / "stopped").exists():
        stops += 1
        with suppress(KeyboardInterrupt):
            learn(tmp_path / "stopped")
    assert (stops, list(tmp_path.glob("*.checkpoint"))) == (10, [])
    assert (tmp_path / "stopped").read_bytes() == (tmp_path / "whole").read_bytes()


def test_mistakes_are_refused_before_any_training(tmp_path, cli):
    folder, lone = things(tmp_path / "album", ["mop", "pot"]), things(tmp_path / "lone", ["mop_1", "mop_2"])
    for words, message in {
        ("train", folder, "--out", folder / "mop.png"): "it is there already",
        ("train", folder, "--size", 48): "32, 64, 128, 256 pixels",
        ("train", folder, "--steps", 3): "needs --out FILE",
        ("train", lone): "two different captions",
        ("draw", "cup", "--pictures", folder, "--out", "cup.png"): "run `cogagent pictures train`",
        ("judge", folder, "--generator", folder / "mop.png"): "not a cogagent generator file",
    }.items():
        done = cli("pictures", *words)
        assert done.status == 2 and message in done.err
    with pytest.raises(InputError, match="no such file"):
        Imagination.load(tmp_path / "absent")


def test_a_generator_refuses_another_sentence_encoder_of_the_same_width(tmp_path):
    class Other(Meanings):
        def vectors(self, phrases):
            return super().vectors(phrases)[:, ::-1]

    Imagination(32, Meanings()).save(tmp_path / "generator")
    with pytest.raises(InputError, match="all-MiniLM-L6-v2: give that as --meanings"):
        Imagination.load(tmp_path / "generator", Other(setting="--meanings"))
