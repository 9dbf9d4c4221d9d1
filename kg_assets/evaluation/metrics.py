"""Ranking metrics. Tied candidates earn their expected value over every order of the tie."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma

from kg_assets.evaluation.candidates import Candidates
from kg_assets.scores import Indices, Matrix

KS = (1, 5, 10, 25, 50, 100, 250, 500)


@dataclass(frozen=True)
class HitRanks:
    """Where each held-out pair stands in a ranking, which is all that a metric needs to know of it."""

    above: Indices
    """For each hit, how many candidates score higher."""
    tied: Indices
    """For each hit, how many candidates score the same, itself included."""
    n_candidates: int

    @classmethod
    def of(cls, block: Matrix, candidates: Candidates) -> Self:
        """Rank a block of scores as `Candidates.take` gives it."""
        return cls.among(np.sort(block, axis=None), block.ravel()[candidates.hits], candidates.count)

    @classmethod
    def among(
        cls, ascending: NDArray[np.floating], hit_scores: NDArray[np.floating], n_candidates: int
    ) -> Self:
        # Searches in order find their way in the cache.
        distinct, which = np.unique(hit_scores, return_inverse=True)
        below = np.searchsorted(ascending, distinct, side="left")[which]
        not_above = np.searchsorted(ascending, distinct, side="right")[which]
        return cls(len(ascending) - not_above, not_above - below, n_candidates)

    def chance_in_top(self, k: int) -> NDArray[np.float64]:
        """For each hit, the share of its tie that is inside the top `k`."""
        return np.clip((k - self.above) / self.tied, 0, 1)

    def precision_at(self, k: int) -> float:
        return float(self.chance_in_top(k).sum() / k)

    def reciprocal_ranks(self) -> NDArray[np.float64]:
        harmonic: NDArray[np.float64] = digamma(self.above + self.tied + 1) - digamma(self.above + 1)
        return harmonic / self.tied

    def precision_at_hits(self) -> NDArray[np.float64]:
        """For each hit, the expected precision of the ranking down to it."""
        hits_above, hits_tied = self._hits_above_and_tied()
        # At place j of its tie, a hit has hits_above + 1 + (j - 1) * density hits down to rank above + j.
        density = (hits_tied - 1) / np.maximum(self.tied - 1, 1)
        return density + (hits_above + 1 - density * (self.above + 1)) * self.reciprocal_ranks()

    def average_precision(self) -> float:
        return float(self.precision_at_hits().mean())

    def misses_outranked(self) -> NDArray[np.float64]:
        """For each hit, the share of the other candidates that it outranks, a tie counting half."""
        hits_above, hits_tied = self._hits_above_and_tied()
        misses_above = self.above - hits_above + (self.tied - hits_tied) / 2
        share_above: NDArray[np.float64] = misses_above / max(self.n_candidates - len(self.above), 1)
        return 1 - share_above

    def _hits_above_and_tied(self) -> tuple[Indices, Indices]:
        _, tie, counts = np.unique(self.above, return_inverse=True, return_counts=True)
        return (np.cumsum(counts) - counts)[tie], counts[tie]
