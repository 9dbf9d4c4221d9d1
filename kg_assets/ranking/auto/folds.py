"""Training examples for the stack: hide some known edges, and see what the rest of the graph says of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kg_assets.graph.indexed import KnownGraph
from kg_assets.ranking.auto.features import Features, Surroundings, feature_blocks
from kg_assets.ranking.auto.peers import Floats
from kg_assets.ranking.links import incidence
from kg_assets.scores import Indices, Pairs

PARTS = 10
ENOUGH_HIDDEN = 12_000
"""Folds stop once they have hidden this many edges."""
NEGATIVES_PER_HIDDEN = 12
MIN_NEGATIVES, MAX_NEGATIVES = 3000, 200_000
MAX_SIDE = 3000
"""A fold looks at no more than this many drugs, and as many diseases."""


@dataclass(frozen=True)
class Examples:
    evidence: Floats
    """shape: (kinds of evidence, examples)"""
    traits: Floats
    """shape: (traits, examples)"""
    is_edge: NDArray[np.bool_]
    weight: Floats
    """How many pairs each example stands for."""
    untreated: NDArray[np.bool_]
    """Whether the drug, and whether the disease, has no target edge in its fold, shape: (2, examples)."""


@dataclass(frozen=True)
class Fold:
    kept: Pairs
    hidden: Pairs
    stripped: tuple[NDArray[np.bool_], NDArray[np.bool_]] | None = None
    """In a node fold, the drugs and the diseases that lost all of their target edges."""


def edge_folds(graph: KnownGraph, rng: np.random.Generator) -> Iterator[Fold]:
    """Each hides a tenth of the target edges."""
    pairs = graph.pairs
    part = rng.permutation(len(pairs)) % PARTS
    for index in np.unique(part):
        yield Fold(pairs[part != index], pairs[part == index])


def node_folds(graph: KnownGraph, rng: np.random.Generator) -> Iterator[Fold]:
    """Each hides every target edge of a tenth of the drugs and a tenth of the diseases that have any."""
    pairs = graph.pairs
    drug_part, disease_part = np.full(graph.n_drugs, -1), np.full(graph.n_diseases, -1)
    for part, ends in ((drug_part, pairs[:, 0]), (disease_part, pairs[:, 1])):
        treated = np.unique(ends)
        part[treated] = rng.permutation(len(treated)) % PARTS
    for index in range(max(drug_part.max(), disease_part.max()) + 1):
        drugs, diseases = drug_part == index, disease_part == index
        hidden = drugs[pairs[:, 0]] | diseases[pairs[:, 1]]
        yield Fold(pairs[~hidden], pairs[hidden], (drugs, diseases))


def examples_of(
    folds: Iterable[Fold], around: Surroundings, *, known: Pairs, rng: np.random.Generator
) -> Examples:
    """The folds' hidden edges, and a weighted sample of the pairs that are not among the `known`."""
    parts: list[Examples] = []
    n_hidden = 0
    for fold in folds:
        parts.extend(_examples(fold, around, known, rng))
        n_hidden += len(fold.hidden)
        if n_hidden >= ENOUGH_HIDDEN:
            break
    return Examples(
        np.concatenate([part.evidence for part in parts], axis=1),
        np.concatenate([part.traits for part in parts], axis=1),
        np.concatenate([part.is_edge for part in parts]),
        np.concatenate([part.weight for part in parts]),
        np.concatenate([part.untreated for part in parts], axis=1),
    )


def _examples(fold: Fold, around: Surroundings, known: Pairs, rng: np.random.Generator) -> Iterator[Examples]:
    shape = around.drugs.shape[0], around.diseases.shape[0]
    treats = incidence(fold.kept, shape)
    degrees = treats.sum(axis=1), treats.sum(axis=0)
    drugs, diseases = (_some(degree, rng) for degree in degrees)
    hidden, taken = (incidence(pairs, shape)[drugs][:, diseases] for pairs in (fold.hidden, known))
    per_drug = np.clip(NEGATIVES_PER_HIDDEN * hidden.nnz, MIN_NEGATIVES, MAX_NEGATIVES) / len(drugs)
    for block in feature_blocks(treats, around, drugs=drugs, diseases=diseases):
        is_edge = hidden[block.rows].toarray() > 0
        drug_degree, disease_degree = degrees[0][drugs[block.rows]], degrees[1][diseases]
        appeal = _appeal(block, drug_degree, disease_degree)
        appeal[taken[block.rows].nonzero()] = 0
        if fold.stripped:
            appeal *= fold.stripped[0][drugs[block.rows], None] | fold.stripped[1][diseases]
        chance = np.minimum(appeal * (per_drug * len(appeal) / max(appeal.sum(), 1)), 1)
        chance[is_edge] = 1
        rows, columns = np.nonzero(rng.random(chance.shape, np.float32) < chance)
        yield Examples(
            block.evidence[:, rows, columns],
            np.concatenate([block.drug_traits[:, rows], block.disease_traits[:, columns]]),
            is_edge[rows, columns],
            (1 / chance[rows, columns]).astype(np.float32),
            np.array([drug_degree[rows], disease_degree[columns]]) == 0,
        )


def _some(degree: Floats, rng: np.random.Generator) -> Indices:
    """At most `MAX_SIDE` nodes. The choice reads only kept edges, so it tells nothing of the hidden ones."""
    return np.sort(np.argsort(rng.exponential(size=len(degree)) / (degree + 1))[:MAX_SIDE])


def _appeal(block: Features, drug_degree: Floats, disease_degree: Floats) -> Floats:
    """A rough guess at which pairs look like edges, since those are the negatives that teach the most."""
    popular = np.outer(np.sqrt(drug_degree + 1), np.sqrt(disease_degree + 1))
    typical = np.abs(block.evidence[:, :, ::7]).mean(axis=(1, 2)) + 1e-9
    backed = np.maximum(np.tensordot(1 / typical, block.evidence, axes=1), 0)
    appeal: Floats = popular / popular.mean() + 2 * backed / (backed.mean() + 1e-9)
    return appeal
