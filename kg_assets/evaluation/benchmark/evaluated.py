"""What is kept of one ranker's evaluation on the test split."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.errors import UserError
from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.ranks import panel_ranks
from kg_assets.evaluation.benchmark.scorer import (
    SIDES,
    Against,
    Panel,
    Scorer,
    alone,
    ends,
    require_finite,
)
from kg_assets.graph.benchmark.indexed import BenchmarkSplits, Triples, as_triples
from kg_assets.scores import Indices, places_by_value
from kg_assets.threads import in_threads

_EDGES_PER_CALL = 64
"""Edges are scored as the diagonal of a block this wide."""


@dataclass(frozen=True, kw_only=True)
class Evaluated:
    against: Against
    positives: pl.DataFrame
    """`relation` (by name), `head_rank`, `tail_rank` and `score`, row by row as the test edges."""
    negatives: pl.DataFrame
    """`relation` and `score`, row by row as the test split's negatives."""


def evaluate(
    scorer: Scorer, splits: BenchmarkSplits, *, against: Against = "all", threads: int = 1
) -> Evaluated:
    """`threads` is as in `filtered_ranks`."""
    return evaluate_panel(alone(scorer), splits, against=against, threads=threads)[0]


def evaluate_panel(
    panel: Panel, splits: BenchmarkSplits, *, against: Against, threads: int
) -> list[Evaluated]:
    test = splits.triples("test")
    if not len(test):
        raise UserError("The benchmark's test split has no edges. Hold out more under [benchmark.split].")
    edges = np.concatenate([test, as_triples(splits.negatives.filter(split="test"))])
    names = pl.Series("relation", splits.relations).gather(edges[:, 1]).to_frame()
    all_scores = _edge_scores(panel, edges, threads)
    all_ranks = panel_ranks(panel, test, KnownEdges.for_test(splits), against=against, threads=threads)
    return [
        Evaluated(
            against=against,
            positives=names[: len(test)].with_columns(
                head_rank=ranks[:, 0], tail_rank=ranks[:, 1], score=scores[: len(test)]
            ),
            negatives=names[len(test) :].with_columns(score=scores[len(test) :]),
        )
        for ranks, scores in zip(all_ranks, all_scores, strict=True)
    ]


def _edge_scores(panel: Panel, edges: Triples, threads: int) -> NDArray[np.float64]:
    """The mean of each edge's score as an answer at its head and at its tail, shape: (scorers, edges)."""

    def diagonal(places: Indices) -> NDArray[np.float64]:
        own = edges[np.resize(places, _EDGES_PER_CALL)]
        sides = []
        for side in SIDES:
            anchors, answers = ends(own, side)
            sides.append([tile.diagonal() for tile in panel(side, anchors, int(own[0, 1]), answers)])
        scores = np.array(sides)[:, :, : len(places)]
        require_finite(scores)
        mean: NDArray[np.float64] = scores.mean(axis=0, dtype=np.float64)
        return mean

    calls = [
        group[start : start + _EDGES_PER_CALL]
        for group in places_by_value(edges[:, 1])
        for start in range(0, len(group), _EDGES_PER_CALL)
    ]
    return np.concatenate(in_threads(diagonal, calls, threads), axis=1)[:, np.argsort(np.concatenate(calls))]
