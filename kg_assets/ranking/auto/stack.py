"""The member of `ensemble-auto` that reads the graph directly."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from kg_assets.graph.indexed import KnownGraph, as_pairs
from kg_assets.ranking.aggregation import log_logistic
from kg_assets.ranking.auto.blend import Treated
from kg_assets.ranking.auto.features import Surroundings, feature_blocks
from kg_assets.ranking.auto.folds import PARTS, Examples, edge_folds, examples_of, node_folds
from kg_assets.ranking.auto.network import fit_network
from kg_assets.ranking.auto.peers import Floats
from kg_assets.ranking.auto.recipe import Network, Stack
from kg_assets.ranking.links import incidence
from kg_assets.scores import Indices, Matrix, Pairs
from kg_assets.threads import blas_threads_for

EDGE_CEILING = 0.4
NODE_CEILING = 0.9
LEAST_RATE = 0.05
"""An untreated node keeps at least this share of its chances, so that its best pairs are never last."""


def fit_stack(graph: KnownGraph, valid: Pairs, *, seed: int) -> Stack:
    """Cross-fit on the graph's own target edges. The validation pairs are only kept out of the negatives."""
    rng = np.random.default_rng(seed)
    around = Surroundings.of(graph)
    known = np.concatenate([graph.pairs, valid, as_pairs(graph.annotations, graph.n_drugs)])
    with blas_threads_for(_most_peers(graph)):
        by_node = examples_of(node_folds(graph, rng), around, known=known, rng=rng)
        untreated = fit_network(by_node, ceiling=NODE_CEILING, rng=rng)
        by_edge = examples_of(edge_folds(graph, rng), around, known=known, rng=rng)
        treated = fit_network(by_edge, ceiling=EDGE_CEILING, rng=rng)
        return Stack(treated, untreated, *_discounts(untreated, by_edge))


def _most_peers(graph: KnownGraph) -> int:
    return max(len(np.unique(ends)) for ends in graph.pairs.T)


def _discounts(untreated: Network, by_edge: Examples) -> list[float]:
    """Place untreated drugs and diseases at the depth where the edge folds found their hidden edges."""
    discounts = []
    for only_this_end in by_edge.untreated & ~by_edge.untreated[::-1]:
        odds = _scorer(untreated)(by_edge.evidence[:, only_this_end], by_edge.traits[:, only_this_end])
        expected = by_edge.weight[only_this_end] @ expit(odds) * EDGE_CEILING
        rate = (by_edge.is_edge[only_this_end].sum() + 1) / (expected + 1)
        discounts.append(float(np.log(np.clip(rate, LEAST_RATE, 1 / PARTS / EDGE_CEILING))))
    return discounts


def stack_block(stack: Stack, graph: KnownGraph, *, drugs: Indices, diseases: Indices) -> Matrix:
    """The log of each pair's chance, up to a constant, for these sorted nodes, shape: (drugs, diseases)."""
    with blas_threads_for(_most_peers(graph)):
        return _scores(stack, graph, drugs, diseases)


def _scores(stack: Stack, graph: KnownGraph, drugs: Indices, diseases: Indices) -> Matrix:
    treats = incidence(graph.pairs, graph.shape)
    with_edges = Treated.of(graph, drugs=drugs, diseases=diseases)
    has_disease, has_drug = with_edges.rows, with_edges.columns
    treated, untreated = _scorer(stack.treated), _scorer(stack.untreated)
    by_disease = np.float32(stack.disease_discount) * ~has_drug
    scores = np.empty((len(drugs), len(diseases)), np.float32)
    for block in feature_blocks(treats, Surroundings.of(graph), drugs=drugs, diseases=diseases):
        for index, (row, in_use) in enumerate(zip(scores[block.rows], has_disease[block.rows], strict=True)):
            own = np.repeat(block.drug_traits[:, index, None], len(row), axis=1)
            inputs = block.evidence[:, index], np.concatenate([own, block.disease_traits])
            both = has_drug & in_use
            row[both] = treated(*(part.compress(both, axis=1) for part in inputs))
            row[~both] = untreated(*(part.compress(~both, axis=1) for part in inputs))
            row[:] = log_logistic(row)
            # A disease's first drug is often a drug's first disease, so such a pair is discounted only once.
            row += by_disease if in_use else np.minimum(by_disease, np.float32(stack.drug_discount))
    return scores


def _scorer(network: Network) -> Callable[[Floats, Floats], Floats]:
    """The network's log odds from evidence and traits, each of shape: (features, pairs)."""
    knees, hidden, hidden_bias, output, direct = (
        np.array(values, np.float32)
        for values in (network.knees, network.hidden, network.hidden_bias, network.output, network.direct)
    )

    def score(evidence: Floats, traits: Floats) -> Floats:
        inputs = np.concatenate([np.arcsinh(evidence / knees[:, None]), traits])
        units = hidden @ inputs
        units += hidden_bias[:, None]
        odds: Floats = output @ np.maximum(units, 0, out=units) + direct @ inputs + network.bias
        return odds

    return score
