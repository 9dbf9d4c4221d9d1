"""Edges to rank, gathered into blocks in which each (anchor, relation) is scored once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.scorer import SIDES, Against, Side, ends
from kg_assets.graph.benchmark.indexed import Triples
from kg_assets.scores import Indices, Matrix, places_by_value

ANCHORS = 256
"""The most that a block holds."""

_WORTH_SORTING = 12
"""With more answers than this, sorting an anchor's scores is quicker than comparing them with each."""


@dataclass(frozen=True, kw_only=True)
class Queries:
    side: Side
    relation: int
    candidates: range
    anchors: Indices
    """Distinct, those with the most answers first."""
    counts: Indices
    """How many answers each anchor has."""
    answers: Indices
    """Anchor by anchor."""
    edges: Indices
    """Each answer's place among the edges that are ranked."""

    @cached_property
    def rows(self) -> Indices:
        """Each answer's place among the anchors."""
        return np.repeat(np.arange(len(self.anchors)), self.counts)

    @cached_property
    def _starts(self) -> Indices:
        return np.cumsum(self.counts) - self.counts

    def ahead(self, tile: Matrix, low: Matrix, high: Matrix) -> NDArray[np.float64]:
        """How many scores in its anchor's row beat each answer. From its `low` to its `high` counts half.

        tile: (anchors, a multiple of 64), and it is left in another order. low, high: (answers,)
        """
        twice = np.zeros(len(low))
        hubs = int(np.count_nonzero(self.counts > _WORTH_SORTING))
        tile[:hubs].sort()
        for row, start, count in zip(tile[:hubs], self._starts, self.counts, strict=False):
            own = slice(start, start + count)
            twice[own] = 2 * len(row) - row.searchsorted(low[own]) - row.searchsorted(high[own], "right")
        for nth in range(self.counts[hubs:].max(initial=0)):
            # The anchors that have an nth answer come first, so their rows need no copy.
            having = slice(hubs, np.count_nonzero(self.counts > nth))
            places = self._starts[having] + nth
            above = _true_by_row(tile[having] > high[places, None])
            twice[places] = above + _true_by_row(tile[having] >= low[places, None])
        return twice / 2


def query_blocks(triples: Triples, known: KnownEdges, against: Against) -> Iterator[Queries]:
    """Both sides of each edge."""
    borders = known.type_starts if against == "type" else known.type_starts[[0, -1]]
    for side in SIDES:
        anchors, answers = ends(triples, side)
        kinds = np.searchsorted(borders, answers, side="right")
        for group in places_by_value(triples[:, 1] * len(borders) + kinds):
            distinct, which, counts = np.unique(anchors[group], return_inverse=True, return_counts=True)
            edges = group[np.lexsort((which, -counts[which]))]
            kind, done = kinds[group[0]], 0
            for block in np.array_split(np.argsort(-counts, kind="stable"), -(-len(distinct) // ANCHORS)):
                own = edges[done : done + counts[block].sum()]
                done += len(own)
                yield Queries(
                    side=side,
                    relation=int(triples[group[0], 1]),
                    candidates=range(borders[kind - 1], borders[kind]),
                    anchors=distinct[block],
                    counts=counts[block],
                    answers=answers[own],
                    edges=own,
                )


def _true_by_row(flags: NDArray[np.bool_]) -> Indices:
    # np.count_nonzero along an axis gives the same, many times more slowly.
    words = np.packbits(flags).view(np.uint64).reshape(len(flags), -1)
    counts: Indices = np.bitwise_count(words).sum(axis=1, dtype=np.int64)
    return counts
