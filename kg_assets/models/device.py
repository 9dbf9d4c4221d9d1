"""Where tensors are computed."""

from typing import Literal

import torch

from kg_assets.errors import UserError


def use_device(requested: Literal["auto", "cpu", "cuda"], threads: int) -> str:
    """Set this process's torch threads, and name the device to train on."""
    torch.set_num_threads(threads)
    if requested != "cpu" and torch.cuda.is_available():
        return "cuda"
    if requested == "cuda":
        raise UserError(
            "The device is set to 'cuda', but PyTorch finds no CUDA device. "
            "Set it to 'auto' or 'cpu', or install a CUDA build of PyTorch on a machine with a GPU."
        )
    return "cpu"
