"""An average of the weights over the steps so far, kept without visiting the rows that a step left alone."""

import torch
from torch import Tensor

# Step t counts as t to this power, so the average spans about the last sixth of training however long it is.
_POWER = 6


class RowAverage:
    def __init__(self, average: Tensor, *, of: Tensor) -> None:
        self.average = average
        self.steps = torch.zeros(len(of), dtype=torch.long, device=of.device)
        """The step up to which each row is averaged."""
        self._weights = of

    def catch_up(self, step: int, rows: Tensor | None = None) -> None:
        """Take in the steps up to `step`, over which these rows have not moved. By default, all rows."""
        if rows is None:
            rows = torch.arange(len(self.steps), device=self.steps.device)
        kept = (self.steps.index_select(0, rows) / step) ** _POWER
        moved = self._weights.index_select(0, rows).lerp_(
            self.average.index_select(0, rows), kept.view(-1, *[1] * (self.average.ndim - 1))
        )
        self.average.index_copy_(0, rows, moved)
        self.steps.index_fill_(0, rows, step)
