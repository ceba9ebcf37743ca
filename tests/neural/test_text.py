import pytest
import torch

from cogagent.neural.tables import Names, Table
from cogagent.neural.text import TextEncoder, WordTable
from cogagent.neural.trainer import Trainer

TEXTS = ["A small mailbox.", "", "a SMALL mailbox", "north " * 300 + "then west", "Café, 北", "A small mailbox."]


def one_by_one(encoder, texts):
    tokens = [torch.from_numpy(encoder.words.names.tokens(text)).long() for text in texts]
    return torch.cat([encoder.gru(encoder.words(each))[1] for each in tokens])


@pytest.mark.parametrize("scale", [1, 3])
def test_the_compiled_gru_has_the_states_and_gradients_of_torchs(scale):
    torch.manual_seed(0)
    encoder = TextEncoder(WordTable(7), 11)
    encoder.words.scale = 4 * scale
    weights = torch.randn(len(TEXTS), 11)
    ours, theirs = encoder(TEXTS), one_by_one(encoder, TEXTS)
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)
    grads = [torch.autograd.grad((each * weights).sum(), list(encoder.parameters())) for each in (ours, theirs)]
    torch.testing.assert_close(*grads, atol=2e-3, rtol=2e-3)


def test_the_path_for_other_devices_reads_alike():
    encoder = TextEncoder(WordTable(7), 11)
    compiled = encoder(TEXTS).detach()
    torch.testing.assert_close(encoder.double()(TEXTS).float(), compiled, atol=1e-4, rtol=0)


def test_kept_encodings_follow_an_update_and_a_growing_vocabulary():
    encoder = TextEncoder(WordTable(5), 6)
    trainer = Trainer(encoder, rate=0.1, clip=1)
    for count in (10, 100, 1000):
        texts = [*TEXTS[:3], " ".join(f"w{number}" for number in range(count))]
        with torch.no_grad():
            encoder(texts[:2])
            torch.testing.assert_close(encoder(texts), one_by_one(encoder, texts), atol=1e-4, rtol=0)
        trainer.update({"size": encoder(texts).square().sum()})
    assert len(encoder.words.rows()) == 1004


def test_a_tables_rows_do_not_depend_on_when_they_are_added():
    tables = []
    for step in (1, 500):
        torch.manual_seed(1)
        tables.append(table := Table(Names(), 3))
        for start in range(0, 500, step):
            numbers = range(start, start + step)
            assert [table.names[str(each)] for each in numbers] == list(numbers)
            table.grown()
    assert torch.equal(tables[0].rows(), tables[1].rows())
