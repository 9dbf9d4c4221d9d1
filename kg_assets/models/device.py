"""Where tensors are computed."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, TypeVar

import torch

from kg_assets.errors import UserError

T = TypeVar("T")

_MOST_HALVINGS = 7


def use_threads(threads: int) -> None:
    torch.set_num_threads(threads)


def use_device(requested: Literal["auto", "cpu", "cuda"], threads: int) -> str:
    """Set this process's torch threads, and name the device to train on."""
    use_threads(threads)
    if requested != "cpu" and torch.cuda.is_available():
        return "cuda"
    if requested == "cuda":
        raise UserError(
            "The device is set to 'cuda', but PyTorch finds no CUDA device. "
            "Set it to 'auto' or 'cpu', or install a CUDA build of PyTorch on a machine with a GPU."
        )
    return "cpu"


def cuda_devices() -> int:
    return torch.cuda.device_count()


def shrinking(work: Callable[[int], T], *, table: str = "training") -> T:
    """Call `work` with what to divide its block by: 1, and then twice as much each time memory runs out."""
    for halvings in range(_MOST_HALVINGS + 1):
        with suppress(torch.OutOfMemoryError):
            return work(2**halvings)
        torch.cuda.empty_cache()
    raise UserError(
        "The GPU runs out of memory even on the smallest block. "
        f"Lower 'dimension' under [{table}.overrides.all], or set KG_ASSETS_DEVICE to cpu."
    )
