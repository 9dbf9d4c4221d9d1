"""The evidence that a graph holds for each drug-disease pair, as numbers for the stack to weigh."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from kg_assets.graph.indexed import KnownGraph
from kg_assets.ranking.auto.peers import Borrowing, Floats
from kg_assets.ranking.links import neighbours, scale_columns, unit_rows
from kg_assets.scores import Indices

BLOCK_PAIRS = 400_000
HUB_DISCOUNT = 0.4
"""A path counts for less by this power of the degree of a node on it."""


@dataclass(frozen=True)
class Surroundings:
    """Every edge but the target edges, whatever its relation, its direction and the types that it joins."""

    drugs: sparse.csr_array
    """Each drug's neighbours, shape: (drugs, nodes)."""
    diseases: sparse.csr_array
    steps: sparse.csr_array
    """Each edge, divided by the root of the degree at both of its ends, shape: (nodes, nodes)."""

    @classmethod
    def of(cls, graph: KnownGraph) -> Self:
        links = neighbours(graph)
        damping = np.maximum(links.sum(axis=1), 1) ** -0.5
        steps = scale_columns(scale_columns(links, damping).T.tocsr(), damping)

        def profiles(start: int, stop: int) -> sparse.csr_array:
            # Two diseases that are linked to each other share a neighbour only if each is its own.
            linked = links[start:stop, start:stop].sum(axis=1) > 0
            shape = (stop - start, links.shape[1])
            return links[start:stop] + sparse.diags_array(
                linked.astype(np.float32), offsets=start, shape=shape
            )

        return cls(profiles(0, graph.n_drugs), profiles(graph.n_drugs, sum(graph.shape)), steps)


@dataclass(frozen=True)
class Features:
    """The features of a run of drugs against some diseases."""

    rows: slice
    """Where the run stands among the drugs that were asked for."""
    evidence: Floats
    """Signed and heavy-tailed, shape: (kinds of evidence, drugs, diseases)."""
    drug_traits: Floats
    """shape: (traits, drugs)"""
    disease_traits: Floats


def feature_blocks(
    treats: sparse.csr_array, around: Surroundings, *, drugs: Indices, diseases: Indices
) -> Iterator[Features]:
    """The features of these sorted drugs x diseases, a few drugs at a time."""
    by_drug = Borrowing.of(treats, around.drugs, drugs)
    by_disease = Borrowing.of(treats.T.tocsr(), around.diseases, diseases)
    of_peer_drugs = by_drug.peer_rows.T.tocsr()[diseases]
    of_peer_diseases = by_disease.peer_rows.T.tocsr()[drugs]
    starts, ends = _path_ends(around.drugs)[drugs], _path_ends(around.diseases)[diseases].T.tocsr()
    step = max(BLOCK_PAIRS // len(diseases), 1)
    for start in range(0, len(drugs), step):
        rows = slice(start, start + step)
        evidence = [
            *((of_peer_drugs @ weights[:, rows]).T for weights in by_drug.weights),
            *(of_peer_diseases[rows] @ weights for weights in by_disease.weights),
            (starts[rows] @ ends).toarray(),
            (starts[rows] @ around.steps @ ends).toarray(),
        ]
        yield Features(rows, np.array(evidence), by_drug.traits[:, rows], by_disease.traits)


def _path_ends(profiles: sparse.csr_array) -> sparse.csr_array:
    return unit_rows(scale_columns(profiles, np.maximum(profiles.sum(axis=0), 1) ** -HUB_DISCOUNT))
