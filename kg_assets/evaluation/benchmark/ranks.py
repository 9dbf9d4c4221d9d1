"""Filtered ranks with realistic ties, streamed in bounded memory."""

from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.queries import Queries, query_blocks
from kg_assets.evaluation.benchmark.scorer import SIDES, Against, Panel, Scorer, alone
from kg_assets.evaluation.benchmark.tiles import Tiles
from kg_assets.graph.benchmark.indexed import Triples
from kg_assets.threads import in_threads

Ranks: TypeAlias = NDArray[np.float64]
"""The rank of each edge's head and of its tail, from 1, shape: (edges, 2)."""


def filtered_ranks(
    scorer: Scorer, triples: Triples, known: KnownEdges, *, against: Against = "all", threads: int = 1
) -> Ranks:
    """An answer competes with neither the known edges nor `triples`, and takes the middle of its tie.

    `threads` threads call the scorer at once. With more than one, limit BLAS and torch to one thread each.
    """
    if not len(triples):
        return np.empty((0, 2))
    return panel_ranks(alone(scorer), triples, known, against=against, threads=threads)[0]


def panel_ranks(
    panel: Panel, triples: Triples, known: KnownEdges, *, against: Against, threads: int
) -> list[Ranks]:
    """`filtered_ranks` of at least one edge, for each of a panel's scorers."""
    blocks = list(query_blocks(triples, known, against))
    found = in_threads(partial(_block_ranks, panel, known), blocks, threads)
    ranks = np.empty((len(found[0]), len(triples), 2))
    for block, own in zip(blocks, found, strict=True):
        ranks[:, block.edges, SIDES.index(block.side)] = own
    return list(ranks)


def _block_ranks(panel: Panel, known: KnownEdges, block: Queries) -> NDArray[np.float64]:
    """shape: (scorers, answers)"""
    tiles = Tiles(panel, block)
    low, high = tiles.answer_scores()
    ranks = np.ones(low.shape)
    for scored in tiles.rivals(known):
        ranks += list(map(block.ahead, scored, low, high))
    return ranks
