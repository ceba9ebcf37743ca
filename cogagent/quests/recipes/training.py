"""Trains the two language models for a corpus, and finds them again."""

import math
import shlex
from collections.abc import Callable, Collection
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import Timeout

from cogagent.errors import CogagentError, InputError, require
from cogagent.files.arrays import Format
from cogagent.files.atomic import discard_partials, lock_of, make_folder
from cogagent.quests.recipes.corpus import Corpus, cache_folder, locate
from cogagent.quests.recipes.examples import Lesson, lessons
from cogagent.quests.recipes.mentions import Foods
from cogagent.quests.recipes.reading import read_recipes

if TYPE_CHECKING:
    from cogagent.quests.recipes.fitting import Job

PARTS = ("ingredients", "instructions")
DISTILGPT2 = "distilbert/distilgpt2"
LSTM_PASSES, LSTM_MOST_STEPS = 12, 4000
WRITER_PASSES, WRITER_MOST_STEPS = 5, 500
Folder = str | PathLike[str] | None


def model_files(corpus: Corpus, folder: Folder = None) -> dict[str, Path]:
    """Where each part belongs: in the given folder, or else in the corpus's own in the user's cache."""
    place = cache_folder() / f"models-{corpus.digest}" if folder is None else Path(folder).expanduser()
    return {part: place / f"{part}.safetensors" for part in PARTS}


def trained_files(corpus: Corpus, folder: Folder = None) -> dict[str, Path]:
    """The same, or the command that makes them."""
    files = model_files(corpus, folder)
    if missing := [part for part in PARTS if not files[part].exists()]:
        options = ["--corpus", corpus.source, *(["--models", str(folder)] if folder is not None else [])]
        raise InputError(
            f"there is no trained model of {' or '.join(missing)} for the corpus {corpus.source} in "
            f"{files[PARTS[0]].parent}. Run `cogagent quest train {shlex.join(options)}`, which takes some minutes, "
            "or name models that you have with --models DIR. --method markov needs no training"
        )
    return files


def train(
    corpus: Corpus,
    folder: Folder = None,
    *,
    model: str = DISTILGPT2,
    texts: Corpus | None = None,
    parts: Collection[str] = PARTS,
    steps: int | None = None,
    seed: int = 0,
    device: str = "auto",
    replace: bool = False,
    report: Callable[[str], None] = print,
) -> Path:
    """Train the LSTM on a corpus, and fine-tune a GPT-2 on its instructions or on those of ``texts``.

    A part that is trained already is kept, and one that was stopped goes on. Returns the models' folder.
    """
    require("transformers", "neural")
    require("torch", "neural")
    from cogagent.neural.device import choose_device
    from cogagent.quests.recipes import lstm, writer
    from cogagent.quests.recipes.fitting import Job

    files, where, texts = model_files(corpus, folder), choose_device(device), texts or corpus
    work: list[tuple[Job, Callable[[Job], None]]] = []

    def plan(part: str, stored: Format, run: Callable[[Job], None], **stamp: Any) -> None:
        job = Job(files[part], {"seed": seed, **stamp}, report)
        if _is_due(job, stored, replace):
            work.append((job, run))

    if "ingredients" in parts:
        few = steps or min(LSTM_PASSES * math.ceil(len(corpus) / lstm.BATCH), LSTM_MOST_STEPS)
        plan(PARTS[0], lstm.LSTM, lambda job: lstm.train_lstm(corpus, few, where, job), corpus=corpus.digest, steps=few)
    if "instructions" in parts:
        taught, base = _lessons(texts), str(Path(model).resolve()) if Path(model).is_dir() else model
        many = steps or min(WRITER_PASSES * math.ceil(len(taught) / writer.BATCH), WRITER_MOST_STEPS)
        stamp = {"corpus": texts.digest, "steps": many, "model": base}
        plan(PARTS[1], writer.WRITER, lambda job: writer.train_writer(taught, base, many, where, job), **stamp)
    for job, run in work:
        _run(job, run)
    return files[PARTS[0]].parent


def _lessons(corpus: Corpus) -> list[Lesson]:
    if not (found := list(lessons(read_recipes(locate(corpus.source)), Foods.of(corpus)))):
        raise InputError(
            f"{corpus.source}: no recipe has instructions that name its ingredients, so there is nothing for GPT-2 "
            "to learn; take them from another corpus with --instructions-from, such as 'recipes' or 'starter'"
        )
    return found


def _is_due(job: "Job", stored: Format, replace: bool) -> bool:
    """Whether a part has to be trained. One that was trained in another way is not lost by accident."""
    if replace or not job.path.exists():
        return True
    stamp = stored.load(job.path)["stamp"]
    if differing := [name for name in job.stamp if stamp.get(name) != job.stamp[name]]:
        raise InputError(
            f"{job.path} was trained with other settings ({', '.join(differing)}); "
            "give another folder with --models, or add --replace"
        )
    job.report(f"The model of {job.path.stem} is trained already")
    return False


def _run(job: "Job", run: Callable[["Job"], None]) -> None:
    make_folder(job.path.parent)
    try:
        with lock_of(job.path).acquire(timeout=0):
            job.report(f"Training the model of {job.path.stem}")
            for file in (job.path, job.checkpoint):
                discard_partials(file)
            run(job)
            job.checkpoint.unlink(missing_ok=True)
    except Timeout as error:
        raise CogagentError(f"{job.path}: another command is training it") from error
