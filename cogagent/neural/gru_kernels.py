"""A GRU's passes over many texts on the CPU, where torch's own spends most of its time between small operations.

Tokens are packed as torch packs them: the first token of every text, longest text first, then the second of each that
has one, and so on. ``counts[t]`` texts have a token at time t. A token names its W_i x + b_i in ``inputs``.
"""

from typing import Any

import numpy as np
from numba import njit

kernel = njit(cache=True, error_model="numpy", fastmath={"contract", "arcp", "reassoc", "nsz"})
real: Any = np.float32
FEW = 8


@kernel
def _tanh(x: Any) -> Any:
    """Lambert's continued fraction, which the compiler can vectorise. It is within 1e-5."""
    x = real(6.3) if x > real(6.3) else real(-6.3) if x < real(-6.3) else x
    y = x * x
    above = real(34459425) + y * (real(4729725) + y * (real(135135) + y * (real(990) + y)))
    below = real(34459425) + y * (real(16216200) + y * (real(945945) + y * (real(13860) + y * real(45))))
    return x * above / below


@kernel
def _multiply(rows: Any, matrix: Any, out: Any) -> None:
    """out = rows @ matrix. BLAS first copies the matrix, which takes longer than a few rows' own arithmetic."""
    if len(rows) > FEW or len(matrix) % 4:
        np.dot(rows, matrix, out)
        return
    out[:] = 0
    for j in range(0, len(matrix), 4):
        first, second, third, fourth = matrix[j], matrix[j + 1], matrix[j + 2], matrix[j + 3]
        for row in range(len(rows)):
            a, b, c, d, total = rows[row, j], rows[row, j + 1], rows[row, j + 2], rows[row, j + 3], out[row]
            for k in range(len(total)):
                total[k] += a * first[k] + b * second[k] + c * third[k] + d * fourth[k]


@kernel
def forward(inputs: Any, tokens: Any, counts: Any, weight: Any, bias: Any, keep: bool) -> tuple[Any, Any, Any, Any]:
    """Each text's last state; and for ``backward``, if they are to be kept, each token's gates, news and prior state.

    ``weight`` is W_h transposed. A row of gates holds r, z and W_hn h + b_hn.
    """
    size, rows = len(weight), len(tokens) if keep else counts[0]
    states = np.zeros((counts[0], size), real)
    gates, news, before = np.empty((rows, 3 * size), real), np.empty((rows, size), real), np.empty((rows, size), real)
    done = 0
    for count in counts:
        first = done if keep else 0
        _multiply(states[:count], weight, gates[first : first + count])
        for text in range(count):
            given, state = inputs[tokens[done + text]], states[text]
            gate, new, old = gates[first + text], news[first + text], before[first + text]
            for k in range(3 * size):
                gate[k] += bias[k]
            for k in range(2 * size):
                gate[k] = real(0.5) + real(0.5) * _tanh(real(0.5) * (gate[k] + given[k]))
            update, hidden, given = gate[size:], gate[2 * size :], given[2 * size :]
            for k in range(size):
                new[k] = _tanh(given[k] + gate[k] * hidden[k])
            for k in range(size):
                old[k] = state[k]
                state[k] = new[k] + update[k] * (state[k] - new[k])
        done += count
    return states, gates, news, before


@kernel
def backward(grads: Any, words: int, tokens: Any, counts: Any, weight: Any, kept: Any) -> tuple[Any, Any]:
    """From the last states' gradients, which it overwrites, those of ``inputs`` and of each token's W_h h + b_h."""
    gates, news, before = kept
    size = grads.shape[1]
    of_inputs, of_hidden = np.zeros((words, 3 * size), real), np.empty_like(gates)
    carried, inner = np.empty_like(grads), np.empty(size, real)
    done = len(tokens)
    for count in counts[::-1]:
        done -= count
        for text in range(count):
            at, grad = done + text, grads[text]
            reset, update, hidden, new, old = gates[at], gates[at, size:], gates[at, 2 * size :], news[at], before[at]
            out, of_update, of_new = of_hidden[at], of_hidden[at, size:], of_hidden[at, 2 * size :]
            for k in range(size):
                inner[k] = grad[k] * (real(1) - update[k]) * (real(1) - new[k] * new[k])
            for k in range(size):
                of_update[k] = grad[k] * (old[k] - new[k]) * update[k] * (real(1) - update[k])
                grad[k] *= update[k]
            for k in range(size):
                of_new[k] = inner[k] * reset[k]
                out[k] = inner[k] * reset[k] * hidden[k] * (real(1) - reset[k])
            word, word_new = of_inputs[tokens[at]], of_inputs[tokens[at], 2 * size :]
            for k in range(2 * size):
                word[k] += out[k]
            for k in range(size):
                word_new[k] += inner[k]
        _multiply(of_hidden[done : done + count], weight, carried[:count])
        for text in range(count):
            for k in range(size):
                # A gradient that has all but vanished becomes 0, as denormal numbers are very slow.
                total = grads[text, k] + carried[text, k]
                grads[text, k] = total if abs(total) > real(1e-20) else real(0)
    return of_inputs, of_hidden


@kernel
def pack(joined: Any, lengths: Any, words: int) -> tuple[Any, Any, Any]:
    """From texts laid end to end, longest first: the distinct words, packed tokens that index them, and the counts."""
    counts = np.zeros(lengths[0], np.int64)
    for length in lengths:
        counts[:length] += 1
    starts, places = np.cumsum(counts) - counts, np.full(words, -1, np.int64)
    tokens, distinct = np.empty(len(joined), np.int64), np.empty(len(joined), np.int64)
    at = found = 0
    for text, length in enumerate(lengths):
        for time in range(length):
            if places[joined[at]] < 0:
                places[joined[at]], distinct[found] = found, joined[at]
                found += 1
            tokens[starts[time] + text] = places[joined[at]]
            at += 1
    return distinct[:found], tokens, counts
