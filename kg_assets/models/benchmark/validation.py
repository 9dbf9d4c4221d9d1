"""The validation edges that steer early stopping."""

import numpy as np

from kg_assets.graph.benchmark.indexed import TrainingGraph, Triples
from kg_assets.models.benchmark.learner import STEPS_BETWEEN_CHECKS
from kg_assets.models.benchmark.questions import ANSWERS
from kg_assets.models.benchmark.trained import BenchmarkParams
from kg_assets.models.validation import distinct_so_far

_FEWEST_EDGES = 200
_MOST_EDGES = 2000
# Of the scores that training computes between two checks. Each of those costs three times as much.
_SHARE = 0.25
# Ranking reads every node's weights once for each relation, which takes as long as this many edges.
_RELATION_COST = 8
# With fewer nodes, the time goes on the calls and not on the scores.
_FEWEST_NODES = 2048


def stopping_edges(graph: TrainingGraph, valid: Triples, params: BenchmarkParams) -> Triples:
    """A random sample that is ranked in a small share of the time between two checks."""
    edges = np.random.default_rng(0).permutation(np.unique(valid, axis=0))[:_MOST_EDGES]
    questions = max(STEPS_BETWEEN_CHECKS * params.batch_size, 2 * len(graph.triples) / ANSWERS)
    affordable = _SHARE * questions * params.negatives / (2 * max(len(graph.nodes), _FEWEST_NODES))
    costs = np.arange(len(edges)) + _RELATION_COST * distinct_so_far(edges[:, 1])
    return edges[: max(_FEWEST_EDGES, int(np.searchsorted(costs, affordable)))]
