import signal

import numba
import numpy as np
import pytest

from cogagent.errors import interruptible


@numba.njit
def slow(count):
    total = 0.0
    for number in range(count):
        total += np.sin(number)
    return np.zeros(1), np.full(1, total)


def test_an_interrupt_inside_a_kernel_is_an_interrupt():
    slow(1)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), interruptible():
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.01, 1)
            while True:
                slow(5_000_000)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def test_any_other_system_error_stays_one():
    with pytest.raises(SystemError), interruptible():
        raise SystemError from ValueError()
