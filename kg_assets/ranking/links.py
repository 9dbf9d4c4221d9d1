"""A graph as sparse 0/1 matrices, for the rankers that are not embeddings."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from kg_assets.graph.indexed import KnownGraph
from kg_assets.scores import Pairs


def incidence(pairs: Pairs, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with a 1 at each pair, however often it is listed."""
    counts = sparse.csr_array((np.ones(len(pairs), np.float32), (pairs[:, 0], pairs[:, 1])), shape=shape)
    return counts.sign()


def neighbours(graph: KnownGraph) -> sparse.csr_array:
    """Which nodes share an edge other than a target edge, in either direction, shape: (nodes, nodes)."""
    edges = graph.edges.filter(pl.col("relation") != graph.target, pl.col("head") != pl.col("tail"))
    ends = edges.select("head", "tail").to_numpy().astype(np.int64)
    return incidence(np.concatenate([ends, ends[:, ::-1]]), (len(graph.nodes), len(graph.nodes)))


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Rows scaled to length 1, so that their products are cosines. An empty row stays empty."""
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix


def scale_columns(matrix: sparse.csr_array, factors: NDArray[np.floating]) -> sparse.csr_array:
    return matrix @ sparse.diags_array(factors.astype(np.float32))
