"""Put models on one scale, and weigh them on validation edges."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kg_assets.evaluation.benchmark.scorer import SIDES, Scorer, Side, ends
from kg_assets.graph.benchmark.indexed import Triples
from kg_assets.ranking.benchmark.rivals import Rivals
from kg_assets.scores import Indices, Matrix, places_by_value

_ROUNDING = 1e-6
"""Scores that vary by less than this share of their size are all the same."""

_SHARES = (0.1, 0.2, 0.35, 0.5)
_ROUNDS = 12


@dataclass(frozen=True)
class Blends:
    """A panel of weighted sums, for which each model is scored once."""

    scorers: Sequence[Scorer]
    weights: NDArray[np.float64]
    """shape: (blends, scorers)"""

    def __call__(self, side: Side, anchors: Indices, relation: int, candidates: Indices) -> list[Matrix]:
        totals = np.zeros((len(self.weights), len(anchors), len(candidates)), np.float32)
        for scorer, weights in zip(self.scorers, self.weights.T, strict=True):
            block = scorer(side, anchors, relation, candidates)
            # Not a matrix product, which would round equal scores differently.
            for blend in np.flatnonzero(weights):
                totals[blend] += np.float32(weights[blend]) * block
        return list(totals)


def spread(scorer: Scorer, edges: Triples, nodes: Indices) -> float:
    """The standard deviation of the nodes' scores within a query of the edges. NaN if any is not finite."""
    variance = size = 0.0
    for group in places_by_value(edges[:, 1]):
        for side in SIDES:
            block = scorer(side, ends(edges[group], side)[0], int(edges[group[0], 1]), nodes)
            if not np.isfinite(block).all():
                return np.nan
            variance += float(block.var(axis=1, dtype=np.float64).sum()) / (2 * len(edges))
            size += float(np.abs(block).mean(axis=1, dtype=np.float64).sum()) / (2 * len(edges))
    return float(np.sqrt(variance)) if np.sqrt(variance) > _ROUNDING * size else 0.0


def fit_weights(rivals: Rivals) -> NDArray[np.float64]:
    """From the best model on, mix in the one that adds most to the MRR, while that is more than chance."""
    singles = np.eye(len(rivals.leads))
    weights: NDArray[np.float64] = max(singles, key=lambda single: rivals.reciprocal_ranks(single).mean())
    for _ in range(_ROUNDS):
        now = rivals.reciprocal_ranks(weights)
        tries = [(1 - share) * weights + share * single for single in singles for share in _SHARES]
        gains = np.array([rivals.reciprocal_ranks(tried) - now for tried in tries])
        sure = gains.mean(axis=1) - gains.std(axis=1) / np.sqrt(len(now))
        if sure.max() <= 0:
            break
        weights = tries[sure.argmax()]
    return weights
