"""Draw held-out edges at random, so that every node and relation keeps an edge in train."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kg_assets.errors import UserError
from kg_assets.graph.benchmark.implications import Implications
from kg_assets.graph.split import fewest_to_split
from kg_assets.scores import Indices
from kg_assets.settings.benchmark.graph import BenchmarkSplitSettings


@dataclass(frozen=True)
class Parts:
    """Sorted keys."""

    train: Indices
    valid: Indices
    test: Indices


def draw_parts(
    edges: Indices, rules: Implications, settings: BenchmarkSplitSettings, *, by: str, stay: Indices
) -> Parts:
    """An edge moves together with its mirror image and its inverse. Under `time`, no test edge is drawn.

    :param edges: sorted keys, so that the files' row order plays no part
    :param stay: the keys of edges that must train
    """
    test_share = 0 if by == "time" else settings.test
    valid_share = (1 - test_share) * (1 / settings.folds if by == "k-fold" else settings.valid)
    needed = fewest_to_split(test_share, valid_share)
    if len(edges) < needed:
        which = "older release" if by == "time" else "graph"
        raise UserError(
            f"Too few edges to split: this needs at least {needed}, and the {which} has {len(edges)}. "
            "Add some, or change the [benchmark.split] settings."
        )
    place, spare = _shuffled_units(edges, rules, stay, np.random.default_rng(settings.seed))
    sizes = np.bincount(place) * spare
    starts, n_spare = np.cumsum(sizes) - sizes, int(sizes.sum())
    n_test = round(len(edges) * test_share)
    n_valid = settings.folds if by == "k-fold" else round(len(edges) * valid_share)
    if n_spare < n_test + n_valid:
        raise UserError(
            f"Too few edges to split: {n_test + n_valid:,} must be held out, but only {n_spare:,} can be "
            "without leaving a node or relation with no edge to learn from. Add edges, or lower the shares "
            "under [benchmark.split]."
        )
    test = spare & (starts < n_test)
    starts -= sizes[test].sum()
    if by == "k-fold":
        in_valid = starts * settings.folds // max(1, sizes[~test].sum()) == settings.fold
    else:
        in_valid = starts < n_valid
    valid = spare & ~test & in_valid
    return Parts(*(edges[part[place]] for part in (~test & ~valid, valid, test)))


def _shuffled_units(
    edges: Indices, rules: Implications, stay: Indices, rng: np.random.Generator
) -> tuple[Indices, NDArray[np.bool_]]:
    """The place of each edge's unit in a random order, and whether the unit at each place may be held out."""
    triples = rules.keys.triples(edges)
    units, unit_of_edge = np.unique(rules.units(triples), return_inverse=True)
    place = rng.permutation(len(units))[unit_of_edge]
    # The last unit of each node and relation stays. Being last, it would seldom have been drawn anyway.
    last = np.full(rules.keys.n_nodes + rules.keys.n_relations, -1)
    for owners in (triples[:, 0], triples[:, 2], triples[:, 1] + rules.keys.n_nodes):
        np.maximum.at(last, owners, place)
    spare = np.ones(len(units), dtype=bool)
    spare[last[last >= 0]] = False
    spare[place[np.searchsorted(edges, stay)]] = False
    return place, spare
