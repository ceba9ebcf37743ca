"""Find pictures for phrases in a captioned folder or on the web, or train a generator to draw them."""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cogagent.commands.options import add_actions, positive
from cogagent.errors import InputError, require

if TYPE_CHECKING:
    from cogagent.neural.meanings import Meanings
    from cogagent.neural.pictures.album import Album
    from cogagent.neural.pictures.decoding import Pixels
    from cogagent.neural.pictures.imagination import Imagination


def configure(parser: ArgumentParser) -> None:
    action = add_actions(parser)
    check = action(_check, "check", "read a folder of pictures, and name each file that is skipped")
    train = action(_train, "train", "train a generator on captioned pictures, and judge it on held-out captions")
    judge = action(_judge, "judge", "measure how well a generator's pictures match held-out captions")
    find = action(_find, "find", "show the picture that each phrase retrieves")
    draw = action(_draw, "draw", "draw a picture of each phrase")
    source = "a folder or tar archive of captioned pictures (default: the data set mulberry)"
    for own in (check, train, judge):
        own.add_argument("pictures", nargs="?", default="mulberry", metavar="PICTURES", help=source)
    for own in (find, draw):
        own.add_argument("phrases", nargs="+", metavar="PHRASE")
        own.add_argument("--pictures", default="mulberry", help=source)
        own.add_argument("--out", type=Path, required=own is draw, metavar="FILE.png", help="the pictures, in a row")
    for own in (judge, draw):
        own.add_argument("--generator", type=Path, metavar="FILE", help="(default: the one cached for the pictures)")
    for own in (check, train, judge, find, draw):
        own.add_argument("--size", type=positive, default=64, metavar="PIXELS", help="a picture's side (default: 64)")
    for own in (train, judge, find, draw):
        own.add_argument("--meanings", metavar="MODEL|FOLDER", help="the sentence encoder (default: MiniLM)")
        own.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    for own in (train, judge):
        own.add_argument("--encoder", metavar="MODEL|FOLDER", help="the judge's ResNet (default: ResNet-50)")
    train.add_argument("--out", type=Path, metavar="FILE", help="a new file (default: the cache, where runs look)")
    train.add_argument("--steps", type=positive, metavar="N", help="batches of 32 pictures (default: 8000)")
    train.add_argument("--seed", type=int, default=0)
    find.add_argument("--threshold", type=float, metavar="COSINE", help="the least similarity of a match")
    find.add_argument("--web", action="store_true", help="send each phrase with no match to Openverse")


def main(args: Namespace) -> None:
    for module in ("PIL", "resvg_py"):
        require(module, "neural")
    args.action(args)


def _source(args: Namespace) -> Path:
    from cogagent.data import data_sets, find

    return find(args.pictures) if args.pictures in data_sets() else Path(args.pictures)


def _album(args: Namespace, quiet: bool = False) -> "Album":
    from cogagent.neural.pictures.album import read_album

    return read_album(_source(args), args.size, quiet)


def _meanings(args: Namespace) -> "Meanings":
    from cogagent.neural.meanings import MINILM, Meanings

    return Meanings(args.meanings or MINILM, args.device, "--meanings")


def _imagination(args: Namespace) -> "Imagination":
    require("torch", "neural")
    from cogagent.neural.pictures.imagination import Imagination, default_path

    path = args.generator or default_path(_album(args), _meanings(args))
    if not args.generator and not path.exists():
        raise InputError(f"{args.pictures} has no generator at {args.size} pixels; run `cogagent pictures train` on it")
    return Imagination.load(path, _meanings(args) if args.meanings else None, args.device)


def _check(args: Namespace) -> None:
    album = _album(args, quiet=True)
    for line in album.skipped:
        print(f"skipped {line}")
    print(f"{len(album.files):,} pictures, {len(set(album.captions)):,} captions, {len(album.skipped):,} skipped")


def _train(args: Namespace) -> None:
    require("torch", "neural")
    from cogagent.files.atomic import lock_of
    from cogagent.neural.pictures.imagination import STEPS, Imagination, default_path

    if args.out and (args.out.exists() or not args.out.resolve().parent.is_dir()):
        raise InputError(f"{args.out}: " + ("it is there already" if args.out.exists() else "no such folder"))
    if not args.out and (args.steps not in (None, STEPS) or args.seed):
        raise InputError("runs use the cached generator, so one with other --steps or another --seed needs --out FILE")
    if not 0 <= args.seed < 2**63:
        raise InputError(f"--seed is a whole number from 0 to 2^63 − 1, not {args.seed}")
    album, meanings = _album(args), _meanings(args)
    path = args.out or default_path(album, meanings)
    with lock_of(path):
        if path.exists():
            imagination = Imagination.load(path, meanings, args.device)
            print(f"{path} is trained already")
        else:
            imagination = Imagination.learn(album, args.steps or STEPS, args.seed, meanings, args.device, path)
            count = len(imagination.trained_rows(album))
            print(f"trained on {count:,} pictures in {time.process_time() / 60:.1f} CPU-minutes, and saved at {path}")
    if imagination.held_out:
        _report(args, imagination, album)
    else:
        print("there are too few captions to hold some out, so it was not judged")


def _judge(args: Namespace) -> None:
    imagination = _imagination(args)
    args.size = imagination.size
    _report(args, imagination, _album(args))


def _report(args: Namespace, imagination: "Imagination", album: "Album") -> None:
    from cogagent.neural.pictures.features import RESNET
    from cogagent.neural.pictures.judging import judge
    from cogagent.neural.pictures.resnet import ResNet

    matches = judge(imagination, album, ResNet(args.encoder or RESNET, "--encoder"))
    print(f"{len(imagination.held_out):,} captions were held out. How often a picture picks its own:")
    print(f"{'judge':26}{'drawn':>7}{'real':>7}{'chance':>8}")
    for name, drawn, real, chance in matches:
        print(f"{name:26}{drawn:7.1%}{real:7.1%}{chance:8.1%}  drawn is {drawn / chance:.1f} times chance")


def _find(args: Namespace) -> None:
    from cogagent.neural.pictures.retrieval import THRESHOLD, Retriever
    from cogagent.neural.pictures.web import Openverse

    threshold = THRESHOLD if args.threshold is None else args.threshold
    retriever = Retriever(_source(args), args.size, threshold, _meanings(args), Openverse() if args.web else None)
    found = retriever.find(args.phrases)
    for phrase, match in zip(args.phrases, found, strict=True):
        print(f"{phrase}: " + (f"{match.caption} ({match.similarity:.2f}), {match.credit}" if match else "no picture"))
    if args.out:
        _write(args.out, [match.pixels for match in found if match])


def _draw(args: Namespace) -> None:
    _write(args.out, list(_imagination(args).draw(args.phrases)))


def _write(path: Path, pictures: Sequence["Pixels"]) -> None:
    import numpy as np

    from cogagent.files.atomic import write_atomically
    from cogagent.neural.pictures.decoding import png

    if path.suffix.lower() != ".png":
        raise InputError(f"{path}: the name must end in .png")
    if not pictures:
        raise InputError(f"{path}: not written, since no phrase has a picture")
    write_atomically(path, png(np.hstack(pictures)))
    print(f"wrote {path}")
