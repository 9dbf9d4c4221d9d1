"""How much more often than by chance a held-out pair turned up at each depth of a ranking."""

from itertools import pairwise

import polars as pl

from kg_assets.evaluation.metrics import HitRanks

_DEPTHS = [30, *(step * 10**power for power in range(2, 10) for step in (1, 3))]


def enrichment_by_depth(ranks: HitRanks) -> pl.DataFrame:
    """For the ranks `first` to `last`: the `held_out` pairs there, the number `expected`, and their ratio."""
    count = ranks.n_candidates
    # A last band that was much narrower than the one before would be mostly noise.
    edges = [0, *(depth for depth in _DEPTHS if 2 * depth <= count), count]
    found = {depth: float(ranks.chance_in_top(depth).sum()) for depth in edges}
    rows = [
        (above + 1, last, found[last] - found[above], (last - above) * len(ranks.above) / count)
        for above, last in pairwise(edges)
    ]
    bands = pl.DataFrame(rows, schema=["first", "last", "held_out", "expected"], orient="row")
    return bands.with_columns(enrichment=pl.col("held_out") / pl.col("expected"))
