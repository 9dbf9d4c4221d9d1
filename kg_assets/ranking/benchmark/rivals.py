"""The few candidates that decide an answer's rank, so that many weightings can be tried on one pass."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.queries import Queries, query_blocks
from kg_assets.evaluation.benchmark.scorer import Against, Panel
from kg_assets.evaluation.benchmark.tiles import Tiles
from kg_assets.graph.benchmark.indexed import Triples
from kg_assets.scores import Matrix
from kg_assets.threads import in_threads

_PER_MODEL = 48
"""Below this rank, an answer adds next to nothing to the MRR."""

_BEHIND = -1.0


@dataclass(frozen=True)
class Rivals:
    leads: NDArray[np.float32]
    """By how much each model puts each of the models' favourites above the answer.

    shape: (models, queries, rivals)
    """

    @classmethod
    def of(cls, panel: Panel, triples: Triples, known: KnownEdges, *, against: Against, threads: int) -> Self:
        blocks = list(query_blocks(triples, known, against))
        return cls(np.concatenate(in_threads(partial(_leads, panel, known), blocks, threads), axis=1))

    def reciprocal_ranks(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        lead = np.tensordot(weights.astype(np.float32), self.leads, axes=1)
        ahead: NDArray[np.float64] = (np.sign(lead).sum(axis=1, dtype=np.float64) + lead.shape[1]) / 2
        return 1 / (1 + ahead)


def _leads(panel: Panel, known: KnownEdges, block: Queries) -> NDArray[np.float32]:
    tiles = Tiles(panel, block)
    answers, _ = tiles.answer_scores()
    models, rows = len(answers), np.arange(len(block.anchors))[:, None]
    scores: Matrix = np.empty((models, len(rows), 0), np.float32)
    for scored in tiles.rivals(known):
        scores = np.concatenate([scores, scored], axis=2)
        best = np.sort(np.hstack([np.argpartition(own, -_PER_MODEL)[:, -_PER_MODEL:] for own in scores]))
        scores = scores[:, rows, best]
        # Two models' favourite is one rival.
        scores[:, np.diff(best, prepend=-1) == 0] = -np.inf
    leads = scores[:, block.rows] - answers[:, :, None]
    return np.where(np.isfinite(leads), leads, _BEHIND).astype(np.float32)
