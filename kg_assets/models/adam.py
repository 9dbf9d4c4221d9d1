"""Adam over the rows that a step used. `torch.optim` would touch every row, and imports the compiler."""

import torch
from torch import Tensor

# With these decays the two moments' start-up biases nearly cancel, so no row needs its own step count.
_MEAN_DECAY = 0.9
_SQUARE_DECAY = 0.99


class Adam:
    def __init__(self, weights: Tensor, *, rate: float) -> None:
        self.weights = weights
        self._rate = rate
        self._mean = torch.zeros_like(weights)
        self._square = torch.zeros_like(weights)

    @property
    def moments(self) -> tuple[Tensor, Tensor]:
        return self._mean, self._square

    def update(self) -> None:
        """Follow and clear the gradient that autograd left on the weights."""
        if self.weights.grad is not None:
            self.weights.sub_(_direction(self._mean, self._square, self.weights.grad), alpha=self._rate)
            self.weights.grad = None

    def update_rows(self, rows: Tensor, gradient: Tensor) -> None:
        """`rows` are distinct, and `gradient` has shape: (rows, width)."""
        mean, square = self._mean.index_select(0, rows), self._square.index_select(0, rows)
        moved = self.weights.index_select(0, rows).sub_(_direction(mean, square, gradient), alpha=self._rate)
        for table, values in ((self.weights, moved), (self._mean, mean), (self._square, square)):
            table.index_copy_(0, rows, values)


def _direction(mean: Tensor, square: Tensor, gradient: Tensor) -> Tensor:
    """Move the moments towards this gradient, in place, and give their ratio."""
    mean.lerp_(gradient, 1 - _MEAN_DECAY)
    square.lerp_(gradient * gradient, 1 - _SQUARE_DECAY)
    return (square + 1e-12).rsqrt_().mul_(mean)
