"""The graph as the four kinds of link that evidence is made of."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kg_assets.graph.indexed import KnownGraph
from kg_assets.ranking.links import incidence, neighbours


@dataclass(frozen=True)
class Links:
    """0/1 matrices. Every node that is neither a drug nor a disease counts as a protein."""

    treats: sparse.csr_array
    """Shape: (drugs, diseases)."""
    drug_proteins: sparse.csr_array
    """Shape: (drugs, proteins)."""
    disease_proteins: sparse.csr_array
    """Shape: (diseases, proteins)."""
    interactions: sparse.csr_array
    """Symmetric, shape: (proteins, proteins)."""
    protein_degree: NDArray[np.float32]
    """How many neighbours of any type each protein has."""

    @classmethod
    def of(cls, graph: KnownGraph) -> Self:
        first = graph.n_drugs + graph.n_diseases
        to_proteins = neighbours(graph)[:, first:]
        return cls(
            treats=incidence(graph.pairs, graph.shape),
            drug_proteins=to_proteins[: graph.n_drugs],
            disease_proteins=to_proteins[graph.n_drugs : first],
            interactions=to_proteins[first:],
            protein_degree=to_proteins.sum(axis=0),
        )

    @property
    def first_protein(self) -> int:
        """The node number of protein 0."""
        return int(sum(self.treats.shape))
