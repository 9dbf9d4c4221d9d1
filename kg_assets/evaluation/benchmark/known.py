"""The edges that a ranking filters out, indexed once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from kg_assets.evaluation.benchmark.scorer import SIDES, Side, ends
from kg_assets.graph.benchmark.indexed import BenchmarkSplits, Triples, as_triples
from kg_assets.graph.typed import EDGE
from kg_assets.scores import Indices


@dataclass(frozen=True)
class KnownEdges:
    type_starts: Indices
    """The first node of each type, and then the number of nodes."""
    keys: Mapping[Side, Indices]
    """Each edge's relation, anchor and answer as one number, sorted."""

    @classmethod
    def of(cls, nodes: pl.DataFrame, *edges: Triples) -> Self:
        """`nodes` are sorted by `type`."""
        triples, n = np.concatenate(edges), len(nodes)
        keys = {}
        for side in SIDES:
            anchors, answers = ends(triples, side)
            keys[side] = np.sort((triples[:, 1] * n + anchors) * n + answers)
        sizes = nodes["type"].rle().struct.field("len").to_list()
        return cls(np.cumsum([0, *sizes]), keys)

    @classmethod
    def for_validation(cls, splits: BenchmarkSplits) -> Self:
        """Train, validation and their reverses in `also_true`, whose other edges may tell of the test."""
        seen = pl.concat([splits.train, splits.valid])
        linked = seen.join(splits.numbered_links(), on="relation")
        reverses = linked.select(head="tail", relation="implied", tail="head")
        implied = splits.also_true.join(reverses, on=EDGE, how="semi")
        return cls.of(splits.nodes, as_triples(seen), as_triples(implied))

    @classmethod
    def for_test(cls, splits: BenchmarkSplits) -> Self:
        tables = (splits.train, splits.valid, splits.test, splits.also_true)
        return cls.of(splits.nodes, *map(as_triples, tables))

    @property
    def n_nodes(self) -> int:
        return int(self.type_starts[-1])

    def cells(self, side: Side, anchors: Indices, relation: int, among: range) -> tuple[Indices, Indices]:
        """The known answers in a range of nodes: the place of each one's anchor, and its node."""
        keys, base = self.keys[side], (relation * self.n_nodes + anchors) * self.n_nodes
        first, last = np.searchsorted(keys, [base + among.start, base + among.stop])
        counts = last - first
        rows = np.repeat(np.arange(len(anchors)), counts)
        places = np.arange(len(rows)) + (last - np.cumsum(counts))[rows]
        return rows, keys[places] - base[rows]
