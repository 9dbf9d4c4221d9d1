"""The blocks that one training step learns from."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from kg_assets.graph.indexed import KnownGraph
from kg_assets.scores import Indices

X = dict(power=0.5, prior=1.0, touch=4.0, spow=1.0)


@dataclass(frozen=True)
class Nodes:
    """One side of a block."""

    ids: Indices
    weights: NDArray[np.float32]
    """How many nodes each stands for: the inverse of its chance of being drawn."""
    penalties: NDArray[np.float32]


@dataclass(frozen=True)
class Block:
    """Heads x tails under one relation, with a label for every cell."""

    group: int
    """Which learned offset the block uses. The target relation's is 0."""
    relation: int
    heads: Nodes
    tails: Nodes
    edges: Indices
    """The positions in the flattened block whose label is 1."""
    priors: tuple[NDArray[np.float32], NDArray[np.float32]] | None = None
    """Factors of the other cells' labels, shape: (heads, 2) and (2, tails). Without them the labels are 0."""
    sampled: bool = False


class TargetBlocks:
    """Drugs x diseases: all of them, or if they exceed `cells`, a sample that favours nodes with many edges."""

    def __init__(self, graph: KnownGraph, *, relation: int, cells: int) -> None:
        pairs = graph.pairs
        self._relation = relation
        self._known = sparse.csr_array((np.ones(len(pairs), dtype=bool), tuple(pairs.T)), shape=graph.shape)
        self._degrees = [np.bincount(pairs[:, axis], minlength=graph.shape[axis]) for axis in (0, 1)]
        shorter = min(*graph.shape, int(cells**0.5 * (min(graph.shape) / max(graph.shape)) ** 0.25))
        sizes = (
            (shorter, cells // shorter) if graph.n_drugs < graph.n_diseases else (cells // shorter, shorter)
        )
        self._sampled = graph.n_drugs * graph.n_diseases > cells
        self._chances = [
            _chances((degrees + 1.0) ** X["spow"], size if self._sampled else len(degrees))
            for degrees, size in zip(self._degrees, sizes, strict=True)
        ]
        self._penalties = [(degrees + 1.0) ** X["power"] for degrees in self._degrees]
        self._priors = _priors(*self._degrees)
        self._whole = None if self._sampled else self._block(*map(np.arange, graph.shape))
        self.edges = len(pairs) + 1
        self.density = (len(pairs) + 1) / (graph.n_drugs * graph.n_diseases + 2)

    def draw(self, random: np.random.Generator) -> Block:
        return self._whole or self._block(*(_draw(chances, random) for chances in self._chances))

    def _block(self, drugs: Indices, diseases: Indices) -> Block:
        rows, columns = self._known[drugs][:, diseases].tocoo().coords
        edges = rows.astype(np.int64) * len(diseases) + columns
        priors = self._priors and (self._priors[0][drugs], self._priors[1][:, diseases])
        heads, tails = self._nodes(0, drugs), self._nodes(1, diseases)
        return Block(0, self._relation, heads, tails, edges, priors, self._sampled)

    def _nodes(self, axis: int, chosen: Indices) -> Nodes:
        weights = 1 / self._chances[axis][chosen]
        penalties = weights * self._penalties[axis][chosen]
        return Nodes(chosen + axis * self._known.shape[0], np.float32(weights), np.float32(penalties))


class SideBlocks:
    """Batches of the other edges that share a relation and end types. Each edge is the others' negative."""

    def __init__(self, graph: KnownGraph, triples: Indices, *, target: int, size: int) -> None:
        types = graph.nodes.select(pl.col("type").rle_id()).to_series().to_numpy()
        edges = triples[triples[:, 1] != target]
        kinds = (edges[:, 1] * len(types) + types[edges[:, 0]]) * len(types) + types[edges[:, 2]]
        order = np.argsort(kinds, kind="stable")
        starts = np.unique(kinds[order], return_index=True)[1]
        self._groups = np.split(edges[order], starts)[1:]
        self.sizes = [min(size, len(group)) for group in self._groups]
        # Edges that touch a drug or a disease tell the most about the target, however few they are.
        touching = [group[0, ::2].min() < sum(graph.shape) for group in self._groups]
        self._shares = np.sqrt([len(group) for group in self._groups]) * np.where(touching, X["touch"], 1)

    def draw(self, random: np.random.Generator) -> Block:
        group = int(random.choice(len(self._groups), p=self._shares / self._shares.sum()))
        size = self.sizes[group]
        edges = random.choice(self._groups[group], size, replace=False)
        ones = np.ones(size, dtype=np.float32)
        heads, tails = Nodes(edges[:, 0], ones, ones), Nodes(edges[:, 2], ones, ones)
        return Block(1 + group, int(edges[0, 1]), heads, tails, np.arange(size) * (size + 1))


def _priors(drugs: Indices, diseases: Indices) -> tuple[NDArray[np.float32], NDArray[np.float32]] | None:
    """Labels for the nodes that have no target edge, from the degrees of both sides.

    Labels of 0 would teach a model to bury the untreated diseases that users ask about, and no labels would let
    them drift to the top. Each gets the edges that Good-Turing expects of it, spread by its partners' degrees.
    """
    if drugs.all() and diseases.all():
        return None
    new_drugs, new_diseases = (
        X["prior"] * (degrees == 0) * min(1, ((degrees == 1).sum() + 1) / ((degrees == 0).sum() + 1))
        for degrees in (drugs, diseases)
    )
    left = np.column_stack([drugs, new_drugs]) / (drugs.sum() + new_drugs.sum() + 1)
    return left.astype(np.float32), np.stack([new_diseases, diseases + new_diseases]).astype(np.float32)


def _chances(importance: NDArray[np.float64], size: int) -> NDArray[np.float64]:
    """Chances of at most 1 that sum to `size`, and below 1 are proportional to `importance`."""
    if size >= len(importance):
        return np.ones(len(importance))
    remaining = np.sort(importance).cumsum()[::-1][:size]
    return np.minimum(1, importance * ((size - np.arange(size)) / remaining).max())


def _draw(chances: NDArray[np.float64], random: np.random.Generator) -> Indices:
    """Systematic sampling in a random order, which meets each chance with a sample of fixed size."""
    order = random.permutation(len(chances))
    marks = np.floor(chances[order].cumsum() + random.random())
    return np.sort(order[np.diff(marks, prepend=0) > 0])
