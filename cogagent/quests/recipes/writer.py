"""A fine-tuned GPT-2 that writes titles and instructions.

Its embeddings stay as they were, and it chooses among the tokens of its corpus and prompt alone. That halves the work
of distilgpt2, whose output layer is nearly as large as all the others.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import DynamicCache

from cogagent.files.arrays import Format, prefixed, under
from cogagent.neural.device import fast, fast_type
from cogagent.neural.pretrained import load_model, load_tokenizer
from cogagent.quests.recipes.examples import Lesson, example
from cogagent.quests.recipes.fitting import Job, fit
from cogagent.quests.recipes.sampling import top_k

WRITER = Format("recipe writer", 1)
BATCH = 4
RATE = 3e-4
TOP_K = 10
TEMPERATURE = 0.8
FAVOUR = 3.0
"""Added to a logit."""
MAX_TOKENS = 36
"""In a line that is drawn."""
_MAX_EXAMPLE = 400
_SORTED_TOGETHER = 16 * BATCH


def train_writer(lessons: Sequence[Lesson], base: str, steps: int, device: torch.device, job: Job) -> None:
    """Fine-tune a pretrained model, and save what changed."""
    tokenizer, model = load_tokenizer(base, "--model"), _load(base, torch.float32).to(device)
    batches = _batches(lessons, tokenizer, steps, np.random.default_rng(job.stamp["seed"]))
    vocabulary = torch.cat([ids.flatten() for ids, _ in batches]).unique().to(device)
    embeddings = model.get_input_embeddings().weight.requires_grad_(False)
    outputs = embeddings[vocabulary]

    def loss_at(step: int) -> torch.Tensor:
        ids, learned = (each.to(device) for each in batches[step])
        with fast(device):
            logits = model(ids[:, :-1], use_cache=False).last_hidden_state[learned[:, 1:]] @ outputs.T
        return torch.nn.functional.cross_entropy(logits.float(), torch.searchsorted(vocabulary, ids[learned]))

    fit(model, loss_at, steps, RATE, job)
    weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    arrays = prefixed("weights", {name: weight.detach().half().cpu().numpy() for name, weight in weights.items()})
    WRITER.save(job.path, {**arrays, "vocabulary": vocabulary.tolist(), "base": base, "stamp": job.stamp})


class Writer:
    """Continues a text, a line at a time, on the CPU."""

    def __init__(self, path: Path) -> None:
        stored = WRITER.load(path)
        trained = under("weights", stored)
        self._tokenizer = load_tokenizer(stored["base"], "--model of `cogagent quest train`")
        self._model = _load(stored["base"], fast_type(torch.device("cpu"))).requires_grad_(False)
        for name, weight in self._model.named_parameters():
            if name in trained:
                weight.copy_(torch.from_numpy(trained[name]))
        self._vocabulary: list[int] = stored["vocabulary"]
        self._line_end: int = self._tokenizer.encode("\n")[0]

    @torch.inference_mode()
    def lines(self, text: str, count: int, rng: np.random.Generator, topic: str = "") -> Iterator[str]:
        """So many ways to end the text's last line, by top-k sampling, each as soon as it ends.

        One that runs on too long is empty. The next token of ``topic`` is favoured from a line's second token until it
        has been named.
        """
        prompt, wanted = self._tokenizer.encode(text)[-_MAX_EXAMPLE:], self._tokenizer.encode(f" {topic}".rstrip())
        vocabulary = torch.tensor(sorted({*self._vocabulary, *prompt, *wanted}))
        favoured = torch.searchsorted(vocabulary, torch.tensor(wanted, dtype=torch.long)).tolist()
        outputs, cache = self._model.get_input_embeddings().weight[vocabulary], DynamicCache()
        state = self._model(torch.tensor([prompt]), cache, use_cache=True).last_hidden_state[:, -1].expand(count, -1)
        cache.batch_repeat_interleave(count)
        drawn: dict[int, list[int]] = {row: [] for row in range(count)}
        for _ in range(MAX_TOKENS):
            logits = (state @ outputs.T).float()
            for row, line in drawn.items():
                if line and (spelt := _spelt(line, wanted)) < len(wanted):
                    logits[row, favoured[spelt]] += FAVOUR * (2 if spelt else 1)
            latest = vocabulary[top_k(logits / TEMPERATURE, TOP_K, rng)]
            for row in list(drawn):
                drawn[row].append(int(latest[row]))
                if drawn[row][-1] == self._line_end:
                    yield self._tokenizer.decode(drawn.pop(row)).strip()
            if not drawn:
                break
            state = self._model(latest[:, None], cache, use_cache=True).last_hidden_state[:, -1]
        yield from [""] * len(drawn)


def _spelt(line: list[int], wanted: list[int]) -> int:
    """How many of the wanted tokens a line ends with, or all of them if it has them anywhere."""
    if any(line[at : at + len(wanted)] == wanted for at in range(len(line))):
        return len(wanted)
    return next((length for length in range(len(wanted) - 1, 0, -1) if line[-length:] == wanted[:length]), 0)


def _load(base: str, precision: torch.dtype) -> Any:
    """GPT-2 without its output layer, which is its embeddings. The activation is its own, as one operation."""
    return load_model(base, "GPT2Model", "--model", dtype=precision, activation_function="gelu_pytorch_tanh")


def _batches(
    lessons: Sequence[Lesson], tokenizer: Any, steps: int, rng: np.random.Generator
) -> list[tuple[torch.Tensor, torch.Tensor]]:
    """Each step's tokens, and which of them are learned: not the heading, nor the padding."""
    order = np.concatenate([rng.permutation(len(lessons)) for _ in range(steps * BATCH // len(lessons) + 1)])
    texts = [example(lessons[at], rng) for at in order[: steps * BATCH]]
    headings, bodies = (tokenizer(list(part))["input_ids"] for part in zip(*texts, strict=True))
    examples = [((head + body)[:_MAX_EXAMPLE], len(head)) for head, body in zip(headings, bodies, strict=True)]
    batches = []
    for start in range(0, len(examples), _SORTED_TOGETHER):
        alike = sorted(examples[start : start + _SORTED_TOGETHER], key=lambda each: len(each[0]))
        batches += [_padded(alike[at : at + BATCH]) for at in rng.permutation(range(0, len(alike), BATCH))]
    return batches


def _padded(examples: Sequence[tuple[list[int], int]]) -> tuple[torch.Tensor, torch.Tensor]:
    ids = torch.zeros(len(examples), max(len(each) for each, _ in examples), dtype=torch.long)
    learned = torch.zeros_like(ids, dtype=torch.bool)
    for row, (each, heading) in enumerate(examples):
        ids[row, : len(each)], learned[row, heading : len(each)] = torch.tensor(each), True
    return ids, learned
