"""The meanings of phrases, as unit vectors from a frozen sentence encoder. Each is computed once and kept on disk."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

from cogagent.errors import CogagentError, require
from cogagent.files.atomic import writing
from cogagent.neural.pretrained import identity, load_model, load_tokenizer

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
CACHE_VERSION = 1
MAX_TOKENS = 256
BATCH = 64
KEPT_IN_MEMORY = 100_000
Vectors = NDArray[np.float32]


class Meanings:
    """``model`` is a name on the Hugging Face hub or a local folder, and ``device`` is "auto", "cpu" or "cuda".

    The model, and torch with it, is loaded only when a phrase is in no cache.
    """

    def __init__(
        self, model: str | Path = MINILM, device: str = "auto", setting: str = "the encoder's setting"
    ) -> None:
        self.model, self.device, self.setting = model, device, setting
        digest = hashlib.sha256(identity(model).encode(errors="replace")).hexdigest()[:24]
        self.path = platformdirs.user_cache_path("cogagent") / "meanings" / f"{digest}-v{CACHE_VERSION}.sqlite"
        self._known: dict[str, Vectors] = {}

    @cached_property
    def size(self) -> int:
        """The length of a vector."""
        return int(self.vectors([""]).shape[1])

    def vectors(self, phrases: Sequence[str]) -> Vectors:
        """A row of length 1 for each phrase, so that a dot product is a cosine."""
        if not phrases:
            return np.zeros((0, self.size), np.float32)
        if len(self._known) > KEPT_IN_MEMORY:
            self._known.clear()
        if missing := [phrase for phrase in dict.fromkeys(phrases) if phrase not in self._known]:
            self._fetch(missing)
        return np.array([self._known[phrase] for phrase in phrases])

    def _fetch(self, phrases: list[str]) -> None:
        keys = {phrase: hashlib.sha256(phrase.encode(errors="replace")).digest()[:16] for phrase in phrases}
        with self._database() as database:
            query = "SELECT vector FROM meanings WHERE phrase = ?"
            rows = {phrase: database.execute(query, (key,)).fetchone() for phrase, key in keys.items()}
        stored = {phrase: row[0] for phrase, row in rows.items() if row}
        new = sorted((phrase for phrase in phrases if phrase not in stored), key=len)
        for start in range(0, len(new), BATCH):
            batch = new[start : start + BATCH]
            stored.update(zip(batch, (row.tobytes() for row in self._encode(batch)), strict=True))
        if new:
            with self._database() as database:
                added = ((keys[phrase], stored[phrase]) for phrase in new)
                database.executemany("INSERT OR IGNORE INTO meanings VALUES (?, ?)", added)
        self._known.update({phrase: np.frombuffer(row, "<f2").astype(np.float32) for phrase, row in stored.items()})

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

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with writing(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS meanings (phrase BLOB PRIMARY KEY, vector BLOB)")
                yield database
        except sqlite3.Error as error:
            raise CogagentError(f"{self.path}: {error}; it is only a cache, and can be deleted") from error


@cache
def _encoder(name: str | Path, device: str, setting: str) -> tuple[Any, Any]:
    torch = require("torch", "neural")
    model = load_model(name, setting=setting)
    place = ("cuda" if torch.cuda.is_available() else "cpu") if device == "auto" else device
    return load_tokenizer(name, setting), model.to(place)
