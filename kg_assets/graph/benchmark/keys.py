"""An edge as one integer, so that a set of edges is a sorted array."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.graph.benchmark.indexed import Triples, as_triples
from kg_assets.graph.typed import EDGE
from kg_assets.scores import Indices


@dataclass(frozen=True)
class Keys:
    """Keys sort as edges do: by head, relation and tail."""

    n_nodes: int
    n_relations: int

    def key(self, head: Indices, relation: Indices | int, tail: Indices) -> Indices:
        return (head * self.n_relations + relation) * self.n_nodes + tail

    def of(self, triples: Triples) -> Indices:
        return self.key(*triples.T)

    def of_table(self, edges: pl.DataFrame) -> Indices:
        return self.of(as_triples(edges))

    def triples(self, keys: Indices) -> Triples:
        rest, tail = np.divmod(keys, self.n_nodes)
        return np.column_stack([*np.divmod(rest, self.n_relations), tail])


def as_table(triples: Triples) -> pl.DataFrame:
    return pl.DataFrame(dict(zip(EDGE, triples.T.astype(np.uint32, order="C"), strict=True)))


def distinct(*keys: Indices) -> Indices:
    """Sorted. `np.unique` hashes first, which is many times slower on millions of keys."""
    ordered = np.sort(np.concatenate(keys))
    return ordered[np.diff(ordered, prepend=-1) > 0]


def among(keys: Indices, ordered: Indices) -> NDArray[np.bool_]:
    """Whether each key is in a sorted array."""
    if not len(ordered):
        return np.zeros(len(keys), dtype=bool)
    found: NDArray[np.bool_] = ordered.take(np.searchsorted(ordered, keys), mode="clip") == keys
    return found
