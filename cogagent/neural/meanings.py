"""The meanings of phrases, as unit vectors from a frozen sentence encoder. Each is computed once and kept on disk."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cogagent.errors import require
from cogagent.neural.pretrained import load_model, load_tokenizer
from cogagent.neural.vectors import VectorCache, Vectors

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOKENS = 256


class Meanings(VectorCache):
    """``model`` is a name on the Hugging Face hub or a local folder, and ``device`` is "auto", "cpu" or "cuda".

    The model, and torch with it, is loaded only when a phrase is in no cache.
    """

    def __init__(
        self, model: str | Path = MINILM, device: str = "auto", setting: str = "the encoder's setting"
    ) -> None:
        self.model, self.device, self.setting = model, device, setting
        super().__init__("meanings", model)

    @cached_property
    def size(self) -> int:
        """The length of a vector."""
        return int(self.vectors([""]).shape[1])

    def vectors(self, phrases: Sequence[str]) -> Vectors:
        """A row of length 1 for each phrase, so that a dot product is a cosine."""
        return self._look_up(phrases) if phrases else np.zeros((0, self.size), np.float32)

    def _encode(self, phrases: list[str]) -> NDArray[np.float16]:
        """The mean of the tokens' last states, as sentence-transformers pools them."""
        torch = require("torch", "neural")
        tokenizer, model = _encoder(self.model, self.device, self.setting)
        texts = [phrase.encode(errors="replace").decode() for phrase in phrases]
        tokens = tokenizer(texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        with torch.inference_mode():
            states = model(**tokens.to(model.device)).last_hidden_state
            summed = (states * tokens["attention_mask"][..., None]).sum(dim=1)
            return np.asarray(torch.nn.functional.normalize(summed.float()).cpu().numpy(), "<f2")


@cache
def _encoder(name: str | Path, device: str, setting: str) -> tuple[Any, Any]:
    from cogagent.neural.device import choose_device

    model = load_model(name, setting=setting)
    return load_tokenizer(name, setting), model.to(choose_device(device))
