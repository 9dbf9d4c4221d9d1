"""Bootstrap intervals for the metrics of one ranking, and for the difference between two.

A replicate gives every candidate a random weight (the Bayesian bootstrap). A candidate's weight is the same
in every ranking of the same candidates, which is what makes a difference paired.
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kg_assets.evaluation.metrics import HitRanks
from kg_assets.scores import Indices

REPLICATES = 500
HEAD = 2000
"""How deep in a ranking the misses are weighted one by one. Below it their weights average out."""

_MISS_WEIGHTS = 16_381  # A prime, so that no row or column of a block keeps drawing the same weights.
_HITS_AT_ONCE = 256  # Their replicates stay in the cache.


@dataclass(frozen=True)
class Estimate:
    value: float
    replicates: NDArray[np.float32]

    def __sub__(self, other: Self) -> "Estimate":
        return Estimate(self.value - other.value, self.replicates - other.replicates)

    @property
    def interval(self) -> tuple[float, float]:
        """The central 95% of the replicates."""
        margin = round(0.025 * len(self.replicates))
        ascending = np.sort(self.replicates)
        return float(ascending[margin]), float(ascending[-1 - margin])


def draw_weights(count: int, *, seed: int) -> NDArray[np.float32]:
    """Shape: (count, REPLICATES)."""
    return np.random.default_rng(seed).standard_exponential((count, REPLICATES), dtype=np.float32) + 1e-9


@cache
def _miss_weights() -> NDArray[np.float32]:
    return draw_weights(_MISS_WEIGHTS, seed=1)


class Resampled:
    """One ranking under every replicate."""

    def __init__(self, ranks: HitRanks, head_misses: Indices, hit_weights: NDArray[np.float32]) -> None:
        """`head_misses` are the cells of the best candidates that are not hits, best first."""
        self._ranks = ranks
        self._hit_weights = hit_weights
        excess = _miss_weights()[head_misses % _MISS_WEIGHTS] - 1
        self._excess = np.cumulative_sum(excess, axis=0, include_initial=True)

    def mean_over_hits(
        self, values: NDArray[np.float64], shares: NDArray[np.float64] | None = None
    ) -> Estimate:
        shares = np.ones(len(values)) if shares is None else shares
        total, weight = np.stack([values * shares, shares]).astype(np.float32) @ self._hit_weights
        return Estimate(float(np.average(values, weights=shares)), total / weight)

    def precision_at(self, k: int) -> Estimate:
        chances = self._ranks.chance_in_top(k)
        hits = chances.astype(np.float32) @ self._hit_weights
        misses = (k - chances.sum()) * self._mean_miss_weight(np.array([k - chances.sum()]))[0]
        return Estimate(self._ranks.precision_at(k), hits / (hits + misses))

    def average_precision(self) -> Estimate:
        order = np.argsort(self._ranks.above, kind="stable")
        precision = self._ranks.precision_at_hits()[order].astype(np.float32)
        misses_so_far = np.arange(1, len(order) + 1, dtype=np.float32) * (1 / precision - 1)
        total, hits = np.zeros(REPLICATES, np.float32), np.zeros((1, REPLICATES), np.float32)
        for start in range(0, len(order), _HITS_AT_ONCE):
            part = slice(start, start + _HITS_AT_ONCE)
            weights = self._hit_weights[order[part]]
            hits = hits[-1] + np.cumsum(weights, axis=0)
            misses = misses_so_far[part, None] * self._mean_miss_weight(misses_so_far[part])
            total += np.einsum("hr,hr->r", weights, hits / (hits + misses))
        return Estimate(self._ranks.average_precision(), total / hits[-1])

    def _mean_miss_weight(self, counts: NDArray[np.floating]) -> NDArray[np.float32]:
        """The mean weight of the first `counts` misses, shape: (len(counts), REPLICATES)."""
        whole = np.maximum(np.rint(counts), 1)
        excess = self._excess[np.minimum(whole, len(self._excess) - 1).astype(np.int64)]
        mean: NDArray[np.float32] = 1 + excess / whole.astype(np.float32)[:, None]
        return mean
