"""Put the stack and the models on one scale, so that their weighted shares add up to a score."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kg_assets.graph.indexed import KnownGraph
from kg_assets.scores import Indices, Matrix

SAMPLE_SIDE = 1000
"""A member's mean and spread are read from about this many drugs x as many diseases."""


@dataclass(frozen=True)
class Treated:
    """Which rows and columns of a block of scores have a target edge.

    A model has only ever been told that an untreated drug or disease matches nothing, so such pairs are
    left to the stack.
    """

    rows: NDArray[np.bool_]
    columns: NDArray[np.bool_]

    @classmethod
    def of(cls, graph: KnownGraph, *, drugs: Indices, diseases: Indices) -> Self:
        return cls(np.isin(drugs, graph.pairs[:, 0]), np.isin(diseases, graph.pairs[:, 1]))

    def stack_share(self, scores: Matrix, *, weight: float) -> Matrix:
        return self._share(scores, treated=weight, untreated=1)

    def model_share(self, scores: Matrix, *, weight: float) -> Matrix:
        return self._share(scores, treated=weight, untreated=0)

    def _share(self, scores: Matrix, *, treated: float, untreated: float) -> Matrix:
        """Standard scores among the treated pairs, which mean the same after a refit, times a weight."""
        ends = (np.flatnonzero(mask) for mask in (self.rows, self.columns))
        sample = scores[np.ix_(*(end[:: len(end) // SAMPLE_SIDE + 1] for end in ends))].astype(np.float64)
        mean, spread = (float(sample.mean()), float(sample.std())) if sample.size else (0, 0)
        share = scores - np.float32(mean)
        by_column = np.where(self.columns, treated, untreated).astype(np.float32)
        for row, in_use in zip(share, self.rows, strict=True):
            row *= (by_column if in_use else untreated) / (spread or 1)
        return share
