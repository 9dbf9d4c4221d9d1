"""How much evidence stands behind every pair."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from kg_assets.ranking.evidence.links import Links
from kg_assets.ranking.links import incidence

_ROWS_AT_ONCE = 256
_STANDARD_DEVIATIONS = 2


def evidence_counts(links: Links, similar: pl.DataFrame) -> pl.DataFrame:
    """A row for each pair, drug after drug.

    `little_evidence` marks a pair with no shared protein and no more similar pairs than popularity gives.
    Paths through two proteins do not lift it, since in a dense interactome they join almost any pair.
    """
    n_drugs, nodes, treats = links.treats.shape[0], links.first_protein, links.treats
    near, by_proteins = (
        incidence(rows.select("node", "other").to_numpy(), (nodes, nodes))
        for rows in (similar, similar.filter("by_proteins"))
    )
    to_diseases, treated = links.disease_proteins.T.tocsr(), treats.T.tocsr()
    shared = _product(links.drug_proteins, to_diseases)
    drugs, many_drugs = _known_neighbours(near[:n_drugs, :n_drugs], treats)
    same_target, many_same_target = _known_neighbours(by_proteins[:n_drugs, :n_drugs], treats)
    diseases, many_diseases = _known_neighbours(near[n_drugs:, n_drugs:], treated)
    columns = {
        "shared_proteins": shared,
        "two_protein_paths": _product(links.drug_proteins @ links.interactions, to_diseases),
        "similar_drugs": drugs,
        "same_target_drugs": same_target,
        "similar_diseases": diseases.T,
        "little_evidence": (shared == 0) & ~(many_drugs | many_same_target | many_diseases.T),
    }
    return pl.DataFrame({name: values.ravel() for name, values in columns.items()})


def _known_neighbours(
    near: sparse.csr_array, known: sparse.csr_array
) -> tuple[NDArray[np.integer], NDArray[np.bool_]]:
    """How many of each row's neighbours are known for each column, and whether that is beyond chance.

    By chance, edges fall on rows and on columns in proportion to the numbers that they have.
    """
    counts, neighbours = _product(near, known), near.sum(axis=1)
    mean_degree = near @ known.sum(axis=1) / np.maximum(neighbours, 1)
    column_share = known.sum(axis=0) / known.sum()
    beyond = np.zeros(counts.shape, bool)
    for row in np.flatnonzero(neighbours):
        chance = -np.expm1(-mean_degree[row] * column_share)
        expected = neighbours[row] * chance
        beyond[row] = counts[row] > expected + _STANDARD_DEVIATIONS * np.sqrt(expected * (1 - chance))
    return counts, beyond


def _product(left: sparse.csr_array, right: sparse.csr_array) -> NDArray[np.integer]:
    """In the narrowest type that holds it, since there may be a hundred million pairs."""
    blocks = []
    for start in range(0, left.shape[0], _ROWS_AT_ONCE):
        block = (left[start : start + _ROWS_AT_ONCE] @ right).toarray()
        blocks.append(block.astype(np.min_scalar_type(int(block.max()))))
    return np.concatenate(blocks)
