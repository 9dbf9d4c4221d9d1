"""Ways to score every head against every tail, once a relation has transformed both."""

from dataclasses import dataclass, replace
from typing import Any, Self

import torch
from torch import Tensor

from kg_assets.models.products import product

# Elements that stay in a core's cache between two passes over them.
_CACHED = 2**17


@dataclass(frozen=True)
class Sides:
    """A block whose scores are dot products."""

    left: Tensor
    """shape: (heads, width)"""
    right: Tensor
    """shape: (tails, width)"""
    head_bias: Tensor | None = None
    """shape: (heads, 1)"""
    tail_bias: Tensor | None = None
    """shape: (tails, 1)"""

    def scores(self) -> Tensor:
        """shape: (heads, tails)"""
        if self.head_bias is None and self.tail_bias is None:
            return product(self.left, self.right)
        head, tail = (
            torch.zeros_like(side[:, :1]) if bias is None else bias
            for side, bias in ((self.left, self.head_bias), (self.right, self.tail_bias))
        )
        return _biased_product(self.left, self.right, head, tail)

    def pairs(self, heads: Tensor) -> Tensor:
        """The score of each tail with one head, whose place `heads` gives. shape: (tails,)"""
        scores = self._compare(self.left.index_select(0, heads), heads)
        if self.head_bias is not None:
            scores = scores + self.head_bias[:, 0].index_select(0, heads)
        return scores if self.tail_bias is None else scores + self.tail_bias[:, 0]

    def _compare(self, left: Tensor, heads: Tensor) -> Tensor:
        return (left * self.right).sum(dim=1)

    def split_tails(self, count: int) -> tuple[Self, Self]:
        """The same heads with the first `count` tails, and with the rest."""
        sizes = [count, len(self.right) - count]
        rights = torch.split(self.right, sizes)
        biases = (None, None) if self.tail_bias is None else torch.split(self.tail_bias, sizes)
        first, rest = (replace(self, right=r, tail_bias=b) for r, b in zip(rights, biases, strict=True))
        return first, rest


class SquaredDistances(Sides):
    """A block whose scores are the biases less the squared Euclidean distance."""

    def scores(self) -> Tensor:
        head, tail = (
            (0 if bias is None else bias) - (side * side).sum(dim=1, keepdim=True)
            for side, bias in ((self.left, self.head_bias), (self.right, self.tail_bias))
        )
        return _biased_product(2 * self.left, self.right, head, tail)

    def _compare(self, left: Tensor, heads: Tensor) -> Tensor:
        gap = left - self.right
        return -(gap * gap).sum(dim=1)


class Distances(SquaredDistances):
    """A block whose scores are negative Euclidean distances."""

    def scores(self) -> Tensor:
        return _negative_root(super().scores())

    def _compare(self, left: Tensor, heads: Tensor) -> Tensor:
        return _negative_root(super()._compare(left, heads))


@dataclass(frozen=True, kw_only=True)
class PlaneDistances(SquaredDistances):
    """Negative distances to the tails once these are projected on a plane, of which each head has its own."""

    normals: Tensor
    """Of unit length, shape: (heads, width)"""

    def scores(self) -> Tensor:
        heights = product(self.normals, self.right)
        return _negative_root(torch.addcmul(super().scores(), heights, heights - self._twice_own()[:, None]))

    def _compare(self, left: Tensor, heads: Tensor) -> Tensor:
        heights = (self.normals.index_select(0, heads) * self.right).sum(dim=1)
        own = self._twice_own().index_select(0, heads)
        return _negative_root(torch.addcmul(super()._compare(left, heads), heights, heights - own))

    def _twice_own(self) -> Tensor:
        """Twice each head's height above its plane."""
        return 2 * (self.left * self.normals).sum(dim=1)


@dataclass(frozen=True, kw_only=True)
class HiddenLayer(Sides):
    """A block whose scores are `relu(left + right) @ signs + bias`."""

    signs: Tensor
    """shape: (width,)"""
    bias: Tensor
    """shape: (1,)"""

    def scores(self) -> Tensor:
        # relu(a + b) = max(a, -b) + b, which saves a pass over heads x width x tails.
        maxima: Tensor = _SignedMaxima.apply(self.left, -self.right.T.contiguous(), self.signs)  # type: ignore[no-untyped-call]
        return maxima + (self.right @ self.signs + self.bias)

    def _compare(self, left: Tensor, heads: Tensor) -> Tensor:
        return (left + self.right).relu() @ self.signs + self.bias


def _biased_product(left: Tensor, right: Tensor, head_bias: Tensor, tail_bias: Tensor) -> Tensor:
    """Two more columns in the product cost far less than two more passes over its result."""
    left = torch.cat([left, head_bias, torch.ones_like(head_bias)], dim=1)
    return product(left, torch.cat([right, torch.ones_like(tail_bias), tail_bias], dim=1))


def _negative_root(negative_squares: Tensor) -> Tensor:
    scores: Tensor = _NegativeRoot.apply(negative_squares)  # type: ignore[no-untyped-call]
    return scores


class _NegativeRoot(torch.autograd.Function):
    """`-sqrt(-x)`, in place, with a finite gradient at a distance of zero."""

    @staticmethod
    def forward(ctx: Any, negative_squares: Tensor) -> Tensor:
        ctx.mark_dirty(negative_squares)
        scores = negative_squares.neg_().clamp_(min=1e-8).sqrt_().neg_()
        ctx.save_for_backward(scores)
        return scores

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        return torch.addcdiv(gradient.new_zeros(()), gradient, ctx.saved_tensors[0], value=-0.5)


class _SignedMaxima(torch.autograd.Function):
    """`sum_k signs[k] * max(left[i, k], right[k, j])`, a few heads at a time so that no cube is ever held."""

    @staticmethod
    def forward(ctx: Any, left: Tensor, right: Tensor, signs: Tensor) -> Tensor:
        ctx.save_for_backward(left, right, signs)
        cube = _cube(right)
        scores = left.new_empty(len(left), 1, right.shape[1])
        rows = signs.expand(len(cube), 1, -1).contiguous()
        for heads, out in zip(
            torch.split(left[:, :, None], len(cube)), torch.split(scores, len(cube)), strict=True
        ):
            torch.bmm(rows[: len(heads)], torch.maximum(heads, right, out=cube[: len(heads)]), out=out)
        return scores[:, 0]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        left, right, signs = ctx.saved_tensors
        cube = _cube(right)
        to_left, not_to_right = [], torch.zeros_like(cube)
        parts = (
            torch.split(whole, len(cube)) for whole in (left[:, :, None], gradient.contiguous()[:, None])
        )
        for heads, rows in zip(*parts, strict=True):
            count = heads.shape[0]
            won = torch.gt(heads, right, out=cube[:count])
            to_left.append(torch.bmm(rows, won.mT))
            not_to_right[:count].addcmul_(won, rows)
        to_right = gradient.sum(dim=0) - not_to_right.sum(dim=0)
        return torch.cat(to_left)[:, 0] * signs, to_right * signs[:, None], None


def _cube(right: Tensor) -> Tensor:
    elements = _CACHED if right.is_cpu else 256 * _CACHED
    return right.new_empty(max(1, elements // right.numel()), *right.shape)
