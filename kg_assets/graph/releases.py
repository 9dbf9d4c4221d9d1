"""What two releases of a drug-disease graph differ in."""

import polars as pl

from kg_assets.graph.typed import EDGE, Graph

ADDED, VANISHED = "added", "vanished"
"""The values of `split` in `Graph.given`, for a graph with an older release."""


def compare_releases(rows: pl.DataFrame) -> pl.DataFrame:
    """One row for each edge, with its `change`, which is null if both releases have it.

    :param rows: distinct edges with their `part`: 0 for the older release and 1 for the newer
    """
    alone = pl.when(pl.col("part") == 0).then(pl.lit(VANISHED)).otherwise(pl.lit(ADDED))
    changes = rows.group_by(EDGE).agg(pl.min("part"), releases=pl.len())
    return changes.select(*EDGE, "part", change=pl.when(pl.col("releases") == 1).then(alone))


def changed(graph: Graph, change: str) -> pl.DataFrame:
    """The edges and annotations that the newer release adds, or those that it lacks."""
    return graph.given.filter(split=change).select(EDGE)
