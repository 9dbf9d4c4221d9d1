"""The paper's ways of combining models into one ranking."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from kg_assets.evaluation.candidates import Candidates
from kg_assets.scores import Indices, Matrix


def add_up(
    kept: Iterable[tuple[Indices, NDArray[np.float32]]], candidates: Candidates, *, mean: bool
) -> Matrix:
    """Sum each model's (cells, values), or average over the models that kept a pair. Other pairs score 0."""
    total = np.zeros(candidates.shape, np.float32)
    votes = np.zeros(total.size, np.uint8)
    for cells, values in kept:
        np.add.at(total.ravel(), cells, values)
        if mean:
            np.add.at(votes, cells, np.uint8(1))
    if mean:
        total /= np.maximum(votes, 1).reshape(total.shape)
    np.put(total, candidates.excluded, -np.inf)
    return total


def product_of_experts(blocks: Iterable[Matrix], candidates: Candidates) -> Matrix:
    """The logarithm of the product of the models' logistic scores, scaled to sum to 1 over the candidates."""
    total = np.zeros(candidates.shape, np.float32)
    for block in blocks:
        total += log_logistic(block)
    total -= total.max()
    total -= np.log(np.exp(total).sum(dtype=np.float64)).astype(np.float32)
    return total


def log_logistic(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    # np.logaddexp gives the same, ten times more slowly.
    return np.minimum(scores, 0) - np.log1p(np.exp(-np.abs(scores)))
