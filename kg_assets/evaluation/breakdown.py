"""What one global figure hides: ranks within a disease, results by degree, and the variety at the top."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from kg_assets.evaluation.candidates import Candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.graph.indexed import KnownGraph
from kg_assets.scores import Indices, Matrix, places_by_value

_COLUMNS_AT_ONCE = 60


def ranks_within_disease(block: Matrix, candidates: Candidates) -> HitRanks:
    """Each hit's place among its disease's drugs, with the disease's other hits filtered out."""
    rows, columns = np.divmod(candidates.hits, block.shape[1])
    hit_scores, (below, not_above) = block[rows, columns], np.empty((2, len(rows)), np.int64)
    for misses, own in zip(_columns(block, np.unique(columns)), places_by_value(columns), strict=True):
        misses[rows[own]] = -np.inf
        misses.sort()
        below[own] = misses.searchsorted(hit_scores[own], "left")
        not_above[own] = misses.searchsorted(hit_scores[own], "right")
    return HitRanks(len(block) - not_above, not_above - below + 1, len(block))


def _columns(block: Matrix, wanted: Indices) -> Iterator[NDArray[np.float32]]:
    """A copy of each. They are turned into rows a few at a time, which stay in the cache."""
    for start in range(0, len(wanted), _COLUMNS_AT_ONCE):
        yield from block.take(wanted[start : start + _COLUMNS_AT_ONCE], axis=1).T.copy()


def disease_shares(candidates: Candidates) -> NDArray[np.float64]:
    """A weight for each hit that makes every disease count the same."""
    columns = candidates.hits % len(candidates.diseases)
    return 1 / np.bincount(columns)[columns]


def degree_bands(graph: KnownGraph) -> dict[str, NDArray[np.bool_]]:
    """Which diseases have no training drug, and which are in each third of the rest by number of drugs."""
    degree = np.bincount(graph.pairs[:, 1], minlength=graph.n_diseases)
    low, high = np.quantile(degree[degree > 0], [1 / 3, 2 / 3])
    return {
        "zero": degree == 0,
        "low": (degree > 0) & (degree <= low),
        "mid": (degree > low) & (degree <= high),
        "high": degree > high,
    }


def ranks_within_band(block: Matrix, candidates: Candidates, band: NDArray[np.bool_]) -> HitRanks | None:
    """The ranking of the band's diseases alone, unless it has no hit."""
    inside = band[candidates.diseases]
    hits = candidates.hits[inside[candidates.hits % len(inside)]]
    if not len(hits):
        return None
    scores = block.compress(inside, axis=1).ravel()
    scores.sort()
    count = len(scores) - np.count_nonzero(inside[candidates.excluded % len(inside)])
    return HitRanks.among(scores, block.ravel()[hits], int(count))


def distinct_in_top(block: Matrix, head: Indices, k: int) -> tuple[float, float]:
    """The expected numbers of different drugs and diseases in the top `k`, given more than `k` best cells."""
    scores = block.ravel()[head]
    last = scores[k - 1]
    cut_in_a_tie = len(head) > k and scores[k] == last
    certain = head[scores > last] if cut_in_a_tie else head[:k]
    drugs, diseases = np.divmod(certain, block.shape[1])
    if not cut_in_a_tie:
        return len(np.unique(drugs)), len(np.unique(diseases))
    tied, draws = block == last, k - len(certain)

    def expected(present: Indices, tied_cells: Indices) -> float:
        total = tied_cells.sum()
        others = total - tied_cells
        # The hypergeometric chance that none of a node's tied cells is drawn.
        absent = np.exp(
            gammaln(others + 1) - gammaln(np.maximum(others - draws + 1, 0))
            - gammaln(total + 1) + gammaln(total - draws + 1)
        )  # fmt: skip
        absent[present] = 0
        return float((1 - absent).sum())

    return expected(drugs, tied.sum(axis=1)), expected(diseases, tied.sum(axis=0))
