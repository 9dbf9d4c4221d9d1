"""The blocks that one training step learns from."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from kg_assets.graph.indexed import KnownGraph
from kg_assets.scores import Indices

Floats: TypeAlias = NDArray[np.float32]

# How a node's penalty grows with its number of target edges.
_PENALTY_POWER = 0.25
_SIDE_PENALTY = 0.5
_UNLINKED_SHARE = 0.25
# Edges that touch a drug or a disease tell the most about the target, however few they are.
_TOUCHING_SHARE = 30


@dataclass(frozen=True)
class Nodes:
    """The heads or the tails of a block. Every array has a value for each node."""

    ids: Indices
    log_degrees: Floats
    """In the block's relation."""
    penalties: Floats
    weights: Floats | None = None
    """In a sample of the target relation, how many nodes each stands for."""


@dataclass(frozen=True)
class Block:
    """Heads x tails under one relation, with a label for every cell."""

    group: int
    """0 for the target relation. Other edges are grouped by relation and end types."""
    relation: int
    heads: Nodes
    tails: Nodes
    edges: Indices
    """The positions in the flattened block whose label is 1."""
    priors: tuple[Floats, Floats] | None = None
    """Factors of the other cells' labels, shape: (heads, 2) and (2, tails). Without them the labels are 0."""


class TargetBlocks:
    """Drugs x diseases: all of them, or past `cells` pairs a sample that favours nodes with many edges."""

    def __init__(self, graph: KnownGraph, *, relation: int, cells: int) -> None:
        self._relation = relation
        self._edges = _Edges(graph.pairs, graph.shape)
        self._priors = _priors(*self._edges.degrees)
        self._n_drugs = graph.n_drugs
        self.parts = graph.n_drugs * graph.n_diseases / cells
        """How many blocks of this size the whole matrix would fill."""
        self._rows, self._columns = _sample_shape(graph.shape, cells)
        self._drug_chances = _chances(self._edges.degrees[0] + 1.0, self._rows)
        self._whole = None
        if self.parts <= 1:
            drugs, diseases = map(np.arange, graph.shape)
            self._whole = self._block(self._nodes(0, drugs, None), self._nodes(1, diseases, None))

    def draw(self, random: np.random.Generator) -> Block:
        if self._whole:
            return self._whole
        drugs = _draw(self._drug_chances, random)
        # Diseases that these drugs treat come first, or a sample of a sparse graph would hold few edges.
        chances = _chances(self._edges.tail_degrees(drugs) + _UNLINKED_SHARE, self._columns)
        return self._block(
            self._nodes(0, drugs, self._drug_chances), self._nodes(1, _draw(chances, random), chances)
        )

    def _block(self, heads: Nodes, tails: Nodes) -> Block:
        drugs, diseases = heads.ids, tails.ids - self._n_drugs
        priors = self._priors and (self._priors[0][drugs], self._priors[1][:, diseases])
        return Block(0, self._relation, heads, tails, self._edges.among(drugs, diseases), priors)

    def _nodes(self, axis: int, chosen: Indices, chances: NDArray[np.float64] | None) -> Nodes:
        weights = None if chances is None else (1 / chances[chosen]).astype(np.float32)
        log_degrees = self._edges.log_degrees(axis, chosen)
        penalties = np.exp(_PENALTY_POWER * log_degrees) * (1 if weights is None else weights)
        return Nodes(chosen + axis * self._n_drugs, log_degrees, penalties, weights)


class SideBlocks:
    """The other edges: the heads of a batch that shares a relation and end types, against its tails."""

    def __init__(self, graph: KnownGraph, triples: Indices, *, target: int, size: int) -> None:
        types = graph.nodes.select(pl.col("type").rle_id()).to_series().to_numpy()
        edges = triples[triples[:, 1] != target]
        kinds = (edges[:, 1] * len(types) + types[edges[:, 0]]) * len(types) + types[edges[:, 2]]
        order = np.argsort(kinds, kind="stable")
        groups = np.split(edges[order], np.unique(kinds[order], return_index=True)[1])[1:]
        self._size = size
        self._relations = [int(group[0, 1]) for group in groups]
        self._groups = [_Edges(group[:, ::2], (len(types), len(types))) for group in groups]
        touching = [group[0, ::2].min() < sum(graph.shape) for group in groups]
        shares = np.sqrt([len(group) for group in groups]) * np.where(touching, _TOUCHING_SHARE, 1)
        self._bounds = shares.cumsum() / shares.sum()

    def draw(self, random: np.random.Generator, *, count: int) -> list[Block]:
        """Blocks from groups spread evenly over the shares, or none if the graph has no such edge."""
        if not self._groups:
            return []
        groups = np.searchsorted(self._bounds[:-1], (np.arange(count) + random.random()) / count)
        return [self._block(group, random) for group in groups.tolist()]

    def _block(self, group: int, random: np.random.Generator) -> Block:
        edges = self._groups[group]
        batch = random.choice(edges.ends, min(self._size, len(edges.ends)), replace=False)
        heads, tails = (
            Nodes(ids, edges.log_degrees(axis, ids), np.full(len(ids), _SIDE_PENALTY, dtype=np.float32))
            for axis, ids in enumerate(map(np.unique, batch.T))
        )
        return Block(1 + group, self._relations[group], heads, tails, edges.among(heads.ids, tails.ids))


class _Edges:
    """The edges of one group, indexed for slicing."""

    def __init__(self, ends: Indices, shape: tuple[int, int]) -> None:
        self.ends = ends
        self.degrees = [np.bincount(ends[:, axis], minlength=shape[axis]) for axis in (0, 1)]
        self._matrix = sparse.csr_array((np.ones(len(ends), dtype=bool), tuple(ends.T)), shape=shape)

    def among(self, heads: Indices, tails: Indices) -> Indices:
        """The edges' positions in the flattened block of these nodes."""
        block = self._matrix[heads][:, tails]
        cells: Indices = np.repeat(np.arange(len(heads)) * len(tails), np.diff(block.indptr)) + block.indices
        return cells

    def tail_degrees(self, heads: Indices) -> Indices:
        """How many of these heads each tail is joined to."""
        return np.bincount(self._matrix[heads].indices, minlength=self._matrix.shape[1])

    def log_degrees(self, axis: int, nodes: Indices) -> Floats:
        return np.log1p(self.degrees[axis][nodes], dtype=np.float32)


def _sample_shape(shape: tuple[int, int], cells: int) -> tuple[int, int]:
    """A block of about this many cells. It is wider than tall, so that most of its drugs' edges fit."""
    drugs, diseases = shape
    rows = min(drugs, max(cells // diseases, int(cells**0.5 / 2)))
    return rows, cells // rows


def _priors(drugs: Indices, diseases: Indices) -> tuple[Floats, Floats] | None:
    """Labels for the nodes that have no target edge, from the degrees of both sides.

    Labels of 0 would teach a model to bury the untreated diseases that users ask about, and no labels would
    let them drift to the top. Each gets the edges that Good-Turing expects of it, spread by degree.
    """
    if drugs.all() and diseases.all():
        return None
    new_drugs, new_diseases = (
        (degrees == 0) * min(1, ((degrees == 1).sum() + 1) / ((degrees == 0).sum() + 1))
        for degrees in (drugs, diseases)
    )
    left = np.column_stack([drugs, new_drugs]) / (drugs.sum() + new_drugs.sum() + 1)
    return left.astype(np.float32), np.stack([new_diseases, diseases + new_diseases]).astype(np.float32)


def _chances(importance: NDArray[np.floating], size: int) -> NDArray[np.float64]:
    """Chances of at most 1 that sum to `size`, and below 1 are proportional to `importance`."""
    if size >= len(importance):
        return np.ones(len(importance))
    remaining = np.sort(importance).cumsum()[::-1][:size]
    chances: NDArray[np.float64] = np.minimum(1, importance * ((size - np.arange(size)) / remaining).max())
    return chances


def _draw(chances: NDArray[np.float64], random: np.random.Generator) -> Indices:
    """Systematic sampling in a random order, which meets each chance with a sample of fixed size."""
    order = random.permutation(len(chances))
    marks = np.floor(chances[order].cumsum() + random.random())
    return np.sort(order[np.diff(marks, prepend=0) > 0])
