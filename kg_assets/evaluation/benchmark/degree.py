"""The baseline that knows only which nodes are common."""

from functools import lru_cache

import numpy as np

from kg_assets.evaluation.benchmark.scorer import Scorer, Side, ends
from kg_assets.graph.benchmark.indexed import TrainingGraph
from kg_assets.scores import Indices, Matrix

DEGREE = "degree"


def degree_scorer(graph: TrainingGraph) -> Scorer:
    """How often the candidate is at that end of the relation in train."""
    edges = graph.triples[np.argsort(graph.triples[:, 1], kind="stable")]
    starts = np.searchsorted(edges[:, 1], np.arange(len(graph.relations) + 1))

    @lru_cache(maxsize=64)
    def degrees(side: Side, relation: int) -> Matrix:
        _, answers = ends(edges[starts[relation] : starts[relation + 1]], side)
        return np.bincount(answers, minlength=len(graph.nodes)).astype(np.float32)

    def scorer(side: Side, anchors: Indices, relation: int, candidates: Indices) -> Matrix:
        return np.broadcast_to(degrees(side, relation)[candidates], (len(anchors), len(candidates)))

    return scorer
