"""The GPUs that PyTorch can use."""

import torch


def cuda_devices() -> int:
    return torch.cuda.device_count()
