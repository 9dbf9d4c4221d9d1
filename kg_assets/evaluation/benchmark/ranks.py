"""Filtered ranks with realistic ties, streamed a tile of scores at a time.

A matrix product's rounding depends on its shape. So that equal scores stay equal, every product for a block
of queries has one shape, also the one that scores the answers, and a width that leaves no ragged edge.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.queries import Queries, query_blocks
from kg_assets.evaluation.benchmark.scorer import SIDES, Against, Panel, Scorer, alone, require_finite
from kg_assets.graph.benchmark.indexed import Triples
from kg_assets.scores import Matrix

Ranks: TypeAlias = NDArray[np.float64]
"""The rank of each edge's head and of its tail, from 1, shape: (edges, 2)."""

TILE_WIDTH = 2048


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
    borders = known.type_starts if against == "type" else known.type_starts[[0, -1]]
    blocks = list(query_blocks(triples, borders))
    rank = partial(_block_ranks, panel, known)
    with ThreadPoolExecutor(threads) as pool:
        # One thread is the caller's own, whose settings (such as torch.no_grad) then hold.
        found = list((pool.map if threads > 1 else map)(rank, blocks))
    ranks = np.empty((len(found[0]), len(triples), 2))
    for block, own in zip(blocks, found, strict=True):
        ranks[:, block.edges, SIDES.index(block.side)] = own
    return list(ranks)


def _block_ranks(panel: Panel, known: KnownEdges, block: Queries) -> NDArray[np.float64]:
    """shape: (scorers, answers)"""
    nodes = block.candidates
    tiles = -(-len(nodes) // TILE_WIDTH)
    width = -(-len(nodes) // (64 * tiles)) * 64
    scores = _answer_scores(panel, block, width) if tiles > 1 else None
    ranks = np.ones((1, 1))
    for start in nodes[::width]:
        among = range(start, min(start + width, nodes.stop))
        # The last tile reaches back to be as wide as the others. Only a lone tile is padded.
        first = max(nodes.start, among.stop - width)
        candidates = np.minimum(np.arange(first, first + width), nodes.stop - 1)
        scored = panel(block.side, block.anchors, block.relation, candidates)
        if scores is None:
            scores = [tile[block.rows, block.answers - first] for tile in scored]
        rows, others = known.cells(block.side, block.anchors, block.relation, among)
        here = (block.answers >= start) & (block.answers < among.stop)
        counts = []
        for given, own in zip(scored, scores, strict=True):
            tile = given.copy()
            require_finite(tile)
            tile[:, : start - first] = tile[:, among.stop - first :] = -np.inf
            tile[rows, others - first] = tile[block.rows[here], block.answers[here] - first] = -np.inf
            counts.append(block.ahead(tile, own))
        ranks = ranks + np.array(counts)
    return ranks


def _answer_scores(panel: Panel, block: Queries, width: int) -> list[Matrix]:
    """Each scorer's score of each answer."""
    distinct, columns = np.unique(block.answers, return_inverse=True)
    places, parts = [], []
    for start in range(0, len(distinct), width):
        here = np.flatnonzero(columns // width == start // width)
        scored = panel(block.side, block.anchors, block.relation, np.resize(distinct[start:], width))
        places.append(here)
        parts.append([tile[block.rows[here], columns[here] - start] for tile in scored])
    return list(np.concatenate(parts, axis=1)[:, np.argsort(np.concatenate(places))])
