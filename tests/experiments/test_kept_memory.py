"""A run with `memory.keep` that is stopped and resumed counts each step once, and loses nothing of another's."""

import shutil
from contextlib import nullcontext
from itertools import count

import pytest

import cogagent
from cogagent.files.atomic import lock_of
from cogagent.memory import AssociativeMemory
from cogagent.memory.keeping import changing
from tests import toys

STEPS, EARLIER = 256, 3
CONFIG = {"world": "lights", "policy": "every-eight", "budget": {"steps": STEPS}, "loop": {"worlds": 4}}


@pytest.fixture
def kept(tmp_path):
    memory = AssociativeMemory()
    memory.observe_batch([["left"]], [["light-left"]], times=EARLIER)
    memory.save(tmp_path / "kept")
    return tmp_path / "kept"


@pytest.fixture
def play(kept, tmp_path, monkeypatch):
    """Runs or resumes. It takes checkpoints before the step ``checkpoints``, and Ctrl-C comes at the step ``stop``."""
    monkeypatch.setattr("cogagent.reports.builder.write_report", id)

    def play(stop=0, checkpoints=0, out="out"):
        steps, step, state = count(1), toys.Lights.step, toys.EveryEight.state
        done = 0

        def counted(world, skill):
            nonlocal done
            if (done := next(steps)) == stop:
                raise KeyboardInterrupt
            return step(world, skill)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt) if stop else nullcontext():
            patch.setattr(toys.Lights, "step", counted)
            patch.setattr(toys.EveryEight, "state", lambda policy: state(policy) if done < checkpoints else None)
            settings = {"memory.keep": kept, "loop.checkpoint_seconds": 0}
            return cogagent.run(CONFIG, settings, out=tmp_path / out, resume=True)

    return play


def lights(source):
    counts = AssociativeMemory.load(source).counts()
    return counts["light-left"] + counts["light-right"]


@pytest.mark.parametrize("checkpoints", [0, 100])
def test_a_resumed_run_is_the_unbroken_one(play, kept, tmp_path, checkpoints):
    shutil.copy(kept, tmp_path / "before")
    whole, links = play(out="whole"), sorted(AssociativeMemory.load(kept).links())
    shutil.copy(tmp_path / "before", kept)
    play(stop=200, checkpoints=checkpoints)
    play(stop=40)
    assert lights(kept) == EARLIER + 192  # The second attempt has not caught up with the first.
    assert play().episodes == whole.episodes
    assert (lights(kept), sorted(AssociativeMemory.load(kept).links())) == (EARLIER + STEPS, links)


@pytest.mark.parametrize("checkpoints", [0, 100])
def test_what_another_adds_between_attempts_is_kept(play, kept, checkpoints):
    play(stop=200, checkpoints=checkpoints)
    with changing(kept) as memory:
        memory.observe(["axe"], ["log"])
    play(stop=70)
    play()
    assert AssociativeMemory.load(kept).counts()["log"] == 1
    assert lights(kept) == EARLIER + 192 + STEPS - (96 if checkpoints else 0)


def test_the_file_is_saved_before_a_checkpoint(play, kept, monkeypatch):
    monkeypatch.setattr("cogagent.experiments.kept_memory.KeptMemory.close", lambda *_: None)  # As in a kill.
    play(stop=94, checkpoints=90)
    assert lights(kept) == EARLIER + 64


def test_a_run_that_could_not_keep_the_file_resumes_with_its_own_memory(play, kept):
    with lock_of(kept):
        play(stop=200, checkpoints=100)
    before = kept.read_bytes()
    assert (lights(play().folder), kept.read_bytes()) == (EARLIER + STEPS, before)


def test_in_a_live_world_what_followed_the_checkpoint_was_real(play, kept, monkeypatch):
    monkeypatch.setattr(toys.Lights, "repeatable", False)
    play(stop=200)
    play()
    assert lights(kept) == EARLIER + 192 + STEPS
