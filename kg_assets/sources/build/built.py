"""A graph as it comes out of its source databases."""

from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class BuiltGraph:
    """Tables of edges have `head`, `relation`, `tail`, `score` (text, or null) and `source`, all as enums."""

    edges: pl.DataFrame
    negatives: pl.DataFrame
    """What a source says is not so. None is also an edge."""
    nodes: pl.DataFrame
    """`id`, `name` (null if no source has one) and `type`, for the ends of edges and negatives."""
    report: pl.DataFrame
    """For each `relation`, `source` and `sign`:
    `read` - `unmapped` - `low_quality` + `added` - `duplicates` - `conflicts` = `kept`.

    Edges are added where an id has several targets, and as mirror images in a directed graph.
    """
    unmapped: pl.DataFrame
    """`relation`, `source`, `sign`, the `kind` of id, the `id` as its file has it, and in how many `rows`."""
    conflicts: pl.DataFrame
    """The negatives that were dropped because they are also edges."""
