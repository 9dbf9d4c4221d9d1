"""A block of queries' scores, a tile at a time.

A matrix product's rounding depends on its shape, and on the column. So that nodes which a model cannot tell
apart stay tied, all of a block's products have one shape, and each answer is scored in each kind of column.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.queries import Queries
from kg_assets.evaluation.benchmark.scorer import Panel, require_finite
from kg_assets.scores import Indices, Matrix, places_by_value

WIDTH = 2048
"""The most candidates in a tile. With a block's anchors, that is 2 MB of scores, which stay in the cache."""

_MOST_ROUNDINGS = 8
"""A scorer whose columns differ in more ways than this is random, and has no ties to keep."""


@dataclass(frozen=True)
class Tiles:
    panel: Panel
    block: Queries

    @cached_property
    def width(self) -> int:
        """A multiple of 64 that divides the candidates about evenly."""
        n = len(self.block.candidates)
        count = -(-n // WIDTH)
        return -(-n // (64 * count)) * 64

    def rivals(self, known: KnownEdges) -> Iterator[list[Matrix]]:
        """Each scorer's tile, as a copy in which all that does not compete is -inf."""
        block, nodes = self.block, self.block.candidates
        for start in nodes[:: self.width]:
            among = range(start, min(start + self.width, nodes.stop))
            # The last tile reaches back to be as wide as the others. Only a lone tile is padded.
            first = max(nodes.start, among.stop - self.width)
            candidates = np.minimum(np.arange(first, first + self.width), nodes.stop - 1)
            rows, others = known.cells(block.side, block.anchors, block.relation, among)
            here = (block.answers >= start) & (block.answers < among.stop)
            tiles = [tile.copy() for tile in self._score(candidates)]
            for tile in tiles:
                require_finite(tile)
                tile[:, : start - first] = tile[:, among.stop - first :] = -np.inf
                tile[rows, others - first] = tile[block.rows[here], block.answers[here] - first] = -np.inf
            yield tiles

    def answer_scores(self) -> tuple[Matrix, Matrix]:
        """The lowest and the highest that each answer's score is rounded to, shape: (scorers, answers)."""
        distinct, which = np.unique(self.block.answers, return_inverse=True)
        kinds = self._kinds_of_column()
        room = min(map(len, kinds))
        groups, parts = places_by_value(which // room), []
        for start, here in zip(range(0, len(distinct), room), groups, strict=True):
            answers = distinct[start : start + room]
            columns = np.array([kind[: len(answers)] for kind in kinds])
            candidates = np.full(self.width, answers[0])
            candidates[columns] = answers
            cells = self.block.rows[here], columns[:, which[here] - start]
            parts.append([tile[cells] for tile in self._score(candidates)])
        scores = np.concatenate(parts, axis=2)[:, :, np.argsort(np.concatenate(groups))]
        return scores.min(axis=1), scores.max(axis=1)

    def _kinds_of_column(self) -> list[Indices]:
        """The columns that round alike, found by scoring one node in all of them."""
        marks = np.zeros(self.width)
        by_row = np.sqrt(np.arange(len(self.block.anchors), dtype=np.float32) + 2)[:, None]
        for tile in self._score(np.full(self.width, self.block.answers[0])):
            require_finite(tile)
            marks += ((tile - tile[:, :1]) * by_row).sum(axis=0)
        kinds = places_by_value(np.unique(marks, return_inverse=True)[1]) if marks.any() else []
        return kinds if 1 < len(kinds) <= _MOST_ROUNDINGS else [np.arange(self.width)]

    def _score(self, candidates: Indices) -> Sequence[Matrix]:
        return self.panel(self.block.side, self.block.anchors, self.block.relation, candidates)
