"""The simple rankers that every ensemble has to beat."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kg_assets.graph.indexed import KnownGraph
from kg_assets.ranking.ease import ease
from kg_assets.ranking.links import incidence, neighbours, unit_rows
from kg_assets.scores import Matrices, Matrix, OnDemand

EASE_PENALTY = 30.0


@dataclass(frozen=True)
class BaselineScores:
    matrices: Matrices


def degree_scores(graph: KnownGraph) -> Matrix:
    """Drug degree x disease degree. Each counts one extra, so an untreated disease still orders the drugs."""
    treats = incidence(graph.pairs, graph.shape)
    return np.outer(treats.sum(axis=1) + 1, treats.sum(axis=0) + 1)


def ease_scores(graph: KnownGraph) -> Matrix:
    """EASE over the drugs plus EASE over the diseases, on target edges alone."""
    return ease(incidence(graph.pairs, graph.shape), penalty=EASE_PENALTY)


def gene_similarity_scores(graph: KnownGraph) -> Matrix:
    """A disease borrows the drugs of every other disease, by the cosine of their gene sets."""
    genes = unit_rows(neighbours(graph)[graph.n_drugs : graph.n_drugs + graph.n_diseases])
    similarity = genes @ genes.T
    similarity -= sparse.diags_array(similarity.diagonal())
    scores: Matrix = (incidence(graph.pairs, graph.shape) @ similarity).toarray()
    return scores


BASELINES: dict[str, Callable[[KnownGraph], Matrix]] = {
    "degree": degree_scores,
    "ease": ease_scores,
    "gene-similarity": gene_similarity_scores,
}


def baseline_scores(graph: KnownGraph) -> BaselineScores:
    return BaselineScores(OnDemand(BASELINES, lambda name: BASELINES[name](graph)))
