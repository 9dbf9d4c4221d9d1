"""The matrix products that score a block.

PyTorch hands `@` to MKL, which leaves AVX-512 unused on AMD processors. Its other library, oneDNN, is twice
as quick there. PyTorch has no public call that reaches oneDNN without copying the result.
"""

from typing import Any

import torch
from torch import Tensor

_HAS_ONEDNN = hasattr(torch.ops.mkldnn, "_linear_pointwise")
_HAS_WIDE_KERNELS = _HAS_ONEDNN and torch.backends.cpu.get_cpu_capability() == "AVX512"
# oneDNN compiles and keeps a kernel for each shape, at 2 ms and 0.6 MB. Small blocks come in too many shapes.
_LEAST_CELLS = 2**17


def product(left: Tensor, right: Tensor) -> Tensor:
    """`left @ right.T`, shape: (rows of left, rows of right)"""
    is_large = left.shape[0] * right.shape[0] >= _LEAST_CELLS
    if not (_HAS_WIDE_KERNELS and is_large and left.is_cpu and left.dtype == torch.float32):
        return left @ right.T
    multiply = _WideProduct.apply if torch.is_grad_enabled() else _wide_product
    scores: Tensor = multiply(left.contiguous(), right.contiguous())
    return scores


def _wide_product(left: Tensor, right: Tensor) -> Tensor:
    """`right` is contiguous, or the transpose of a tensor that is."""
    scores: Tensor = torch.ops.mkldnn._linear_pointwise.default(left, right, None, "none", [], "")
    return scores


class _WideProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, left: Tensor, right: Tensor) -> Tensor:
        ctx.save_for_backward(left, right)
        return _wide_product(left, right)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        left, right = ctx.saved_tensors
        gradient = gradient.contiguous()
        # The first factor is copied if it is transposed, so the small one goes first.
        return _wide_product(gradient, right.T), _wide_product(left.T, gradient.T).T.contiguous()
