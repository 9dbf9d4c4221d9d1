"""The ranking of validation pairs that steers early stopping and tuning."""

import numpy as np

from kg_assets.evaluation.candidates import Candidates, candidates_among
from kg_assets.graph.indexed import KnownGraph
from kg_assets.scores import Indices, Pairs

_FEWEST_NODES = 64
_MOST_CELLS = 2**21


def stopping_candidates(graph: KnownGraph, valid: Pairs) -> Candidates | None:
    """The validation pairs' drugs x their diseases, or None if there is no pair to find.

    Where whole diseases or drugs are held out, this ranks within them, where a ranking of every pair would
    be led by the nodes that have edges. A small block is padded, and a large one is sampled.
    """
    random = np.random.default_rng(0)
    pairs = random.permutation(np.unique(valid, axis=0))
    pairs = pairs[: np.searchsorted(distinct_so_far(pairs[:, 0]) * distinct_so_far(pairs[:, 1]), _MOST_CELLS)]
    known = graph.pairs
    drugs, diseases = (_padded(pairs[:, axis], known[:, axis], random) for axis in (0, 1))
    candidates = candidates_among(graph, valid, drugs=drugs, diseases=diseases)
    return candidates if len(candidates.hits) else None


def distinct_so_far(nodes: Indices) -> Indices:
    return np.bincount(np.unique(nodes, return_index=True)[1], minlength=len(nodes)).cumsum()


def _padded(nodes: Indices, with_edges: Indices, random: np.random.Generator) -> Indices:
    """Nodes that were held out whole stay alone, since any node with edges would outrank them."""
    chosen = np.unique(nodes)
    if not np.isin(chosen, with_edges).any():
        return chosen
    others = random.permutation(np.setdiff1d(with_edges, chosen))
    return np.union1d(chosen, others[: max(0, _FEWEST_NODES - len(chosen))])
