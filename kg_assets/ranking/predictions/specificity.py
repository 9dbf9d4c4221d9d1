"""How far a pair stands above what its drug and its disease score in general."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from kg_assets.scores import Matrix

_KNOTS = np.linspace(-5.5, 5.5, 441)


def specificity(scores: Matrix) -> Matrix:
    """In standard deviations. It is near 0 for every pair if popularity alone makes the scores.

    The scores are first given a normal distribution, so only their order matters. Then each drug's mean and
    each disease's mean are taken off.
    """
    knots, normal_at_knots = _normal_scale(scores)
    normal = np.empty_like(scores)
    for row, own in zip(normal, scores, strict=True):
        row[:] = np.interp(own, knots, normal_at_knots)
    normal -= normal.mean(axis=1, keepdims=True)
    normal -= normal.mean(axis=0, keepdims=True)
    return normal


def _normal_scale(scores: Matrix) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
    """Some of the scores, and the normal deviate of each. Tied scores take the middle of their tie."""
    ascending = np.sort(scores, axis=None)
    knots = np.unique(ascending[(ndtr(_KNOTS) * len(ascending)).astype(np.int64)])
    middle = (np.searchsorted(ascending, knots, "left") + np.searchsorted(ascending, knots, "right")) / 2
    return knots, ndtri(middle / len(ascending))
