import errno
import math
import os
from random import Random

import pytest

from cogagent.errors import CogagentError, InputError
from cogagent.files.arrays import Format
from cogagent.memory import AssociativeMemory
from cogagent.memory.stored import MEMORY

ODD = ["", "crème fraîche", "a b\n", "\udc80", "語" * 5000]


@pytest.fixture
def saved(tmp_path):
    memory = AssociativeMemory(mas=2)
    memory.observe(["shovel"], ["sand", *ODD], "tool")
    memory.configure("subgoal", rule="error", pairs=True)
    memory.observe(["bridge"], ["f1d1L", "f1A"], "subgoal")
    memory.save(tmp_path / "saved")
    return tmp_path / "saved"


def test_any_symbol_and_each_relations_rule_survive(saved):
    memory = AssociativeMemory.load(saved)
    assert set(memory.counts("tool")) == {"shovel", "sand", *ODD}
    assert [memory.strength(cue, "shovel", "tool") for cue in ODD] == pytest.approx([2 / math.e] * len(ODD))
    assert memory.explain(["f1d1L", "f1A"], relation="subgoal").cues["f1d1L & f1A"] == pytest.approx(1 / 3)


def test_a_damaged_file_is_refused_by_name(saved):
    whole, rng = saved.read_bytes(), Random(0)
    expected = repr(AssociativeMemory.load(saved).entries())
    places = [*range(0, 700, 3), *rng.sample(range(len(whole)), 100)]
    flipped = [whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :] for at in places]
    refused = 0
    for content in (b"", b"text", whole[:100], whole[:-1], whole + b"x", *flipped):
        saved.write_bytes(content)
        try:
            assert repr(AssociativeMemory.load(saved).entries()) == expected
        except InputError as error:
            assert str(error).startswith(f"{saved}: ")
            refused += 1
    assert refused > len(places) * 0.95


@pytest.mark.parametrize(
    ("entry", "place"), [("links/0", (0, 0)), ("links/0", (0, 1)), *(("cues/0", (1, n)) for n in (0, 1, 3, 4))]
)
def test_numbers_out_of_range_never_reach_a_kernel(saved, entry, place):
    entries = MEMORY.load(saved)
    entries[entry][place] = 10**6
    MEMORY.save(saved, entries)
    with pytest.raises(InputError, match="damaged"):
        AssociativeMemory.load(saved)


@pytest.mark.parametrize(
    ("kind", "message"), [(Format("memory", 2), "upgrade"), (Format("checkpoint", 1), "not a memory")]
)
def test_other_formats_are_named(saved, kind, message):
    kind.save(saved, MEMORY.load(saved))
    with pytest.raises(InputError, match=message):
        AssociativeMemory.load(saved)


def test_a_failed_save_keeps_the_old_file(saved, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CogagentError, match="saved: cannot write: No space left"):
        AssociativeMemory().save(saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])
