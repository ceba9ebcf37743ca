import shutil
import subprocess
import sys

import numpy as np
import pytest

from cogagent.errors import InputError
from cogagent.neural import pretrained
from cogagent.neural.meanings import MINILM, Meanings
from cogagent.neural.pretrained import load_model, load_tokenizer

PHRASES = ["sock", "a dirty woollen sock that was left under the bed", "crème fraîche", ""]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """MiniLM as a local folder."""
    path = tmp_path_factory.mktemp("minilm")
    for part in (load_model(MINILM), load_tokenizer(MINILM)):
        part.save_pretrained(path)
    return path


def test_vectors_are_mean_pooled_and_a_second_process_needs_no_torch(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    vectors, model, tokenizer = Meanings(folder).vectors(PHRASES), load_model(folder), load_tokenizer(folder)
    for phrase, vector in zip(PHRASES, vectors, strict=True):
        alone = model(**tokenizer(phrase, return_tensors="pt")).last_hidden_state[0].mean(0).detach().numpy()
        assert vector == pytest.approx(alone / np.linalg.norm(alone), abs=1e-3)
    assert vectors[0] @ vectors[1] > 0.5 > vectors[0] @ vectors[2]
    script = (
        "import sys; from cogagent.neural.meanings import Meanings; "
        "print(Meanings(sys.argv[1]).vectors(['sock'])[0, 0].item(), 'torch' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, text=True, check=True)
    assert done.stdout.split() == [str(vectors[0, 0].item()), "False"]


def test_a_folder_without_a_vocabulary_or_safe_weights_is_refused(folder, tmp_path):
    shutil.copy(folder / "config.json", tmp_path)
    with pytest.raises(InputError, match="is not a Hugging Face model"):
        load_tokenizer(tmp_path)
    (tmp_path / "pytorch_model.bin").write_bytes(b"a pickle")
    with pytest.raises(InputError, match="with safetensors weights"):
        load_model(tmp_path)
    with pytest.raises(InputError, match=r"there is no folder .*missing.* as policy\.encoder"):
        load_model(tmp_path / "missing", setting="policy.encoder")


def test_a_failed_download_says_how_to_name_a_folder(monkeypatch):
    def unreachable(*args, **options):
        raise OSError("no route")

    monkeypatch.setattr(pretrained.require("transformers", "neural").AutoModel, "from_pretrained", unreachable)
    with pytest.raises(InputError, match=r"no route.*hf download some/model --local-dir FOLDER.*as policy\.encoder"):
        load_model("some/model", setting="policy.encoder")
