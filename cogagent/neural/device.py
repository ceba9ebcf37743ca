"""Where networks compute."""

from typing import Any, Literal

import torch
from numpy.typing import NDArray

from cogagent.errors import SettingError

Device = Literal["auto", "cpu", "cuda"]


def choose_device(name: str = "auto", threads: int | None = None) -> torch.device:
    """The device of this name; "auto" is CUDA where there is one. ``threads`` is for torch in this process."""
    if name == "cuda" and not torch.cuda.is_available():
        cause = "no GPU was found" if torch.version.cuda else "this build of torch has no CUDA"
        raise SettingError(f"a GPU was asked for, but {cause}; use 'auto' or 'cpu'", ("device",))
    if threads:
        torch.set_num_threads(threads)
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    torch.backends.cudnn.allow_tf32 = False  # With its ten bits, a GRU's losses would not be the CPU's.
    return torch.device("cuda")


def fast_type(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware computes in it, and else float32, which is faster than its emulation."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def fast(device: torch.device) -> torch.autocast:
    """Computes in bfloat16 where that is the faster type."""
    return torch.autocast(device.type, torch.bfloat16, enabled=fast_type(device) == torch.bfloat16)


def send(array: NDArray[Any], device: torch.device) -> torch.Tensor:
    """An array on a device. The host does not wait for the copy."""
    return torch.from_numpy(array).to(device, non_blocking=True)
