"""A graph before and after normalization."""

from dataclasses import dataclass, field

import polars as pl

UNTYPED = "untyped"
EDGE = ("head", "relation", "tail")
NODE_SCHEMA = {"id": pl.String, "name": pl.String, "type": pl.String}


@dataclass(frozen=True)
class RawGraph:
    """The rows of a graph's files, as text."""

    triples: dict[str, pl.DataFrame]
    """`head`, `relation`, `tail` under `edges`; `train`, `valid` and `test`; or `older` and `edges`."""
    nodes: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=NODE_SCHEMA))
    """`id`, `name`, `type`, one row for an id. A name or type may be null, and a node may be absent."""
    extra_tests: dict[str, pl.DataFrame] = field(default_factory=dict)
    """Outside lists of `drug` and `disease` ids, by name."""
    negatives: dict[str, pl.DataFrame] = field(default_factory=dict)
    """Edges that are known not to hold, under `negatives`, `valid_negatives` or `test_negatives`."""


@dataclass(frozen=True)
class Graph:
    """Typed, named nodes and distinct edges. Tables of edges are laid out as in `KnownGraph`."""

    nodes: pl.DataFrame
    """`id`, `name` (the id if there is none), `type`. The rows are those of `Splits.nodes`."""
    n_drugs: int
    n_diseases: int
    target: str
    edges: pl.DataFrame
    """Every edge that may train or be held out."""
    annotations: pl.DataFrame
    given: pl.DataFrame
    """Those of `edges` that split files hold out, with their `split`. Empty without split files.

    With an older release, what the two releases differ in, as `graph/releases.py` marks it."""
    extra_tests: pl.DataFrame
    """`name`, and `drug` and `disease` as positions in a score matrix (Int64); distinct and sorted."""
    dropped: dict[str, int] = field(compare=False)
    """How many rows each step dropped, by reason, in the order of the steps."""
    given_dropped: dict[str, int] = field(compare=False)
    """The part of `dropped` that was held out by split files."""

    def node_counts(self) -> pl.DataFrame:
        """`type`, `nodes`, and how many of them are `named`."""
        named = (pl.col("name") != pl.col("id")).sum()
        return self.nodes.group_by("type", maintain_order=True).agg(nodes=pl.len(), named=named)

    def edge_counts(self) -> pl.DataFrame:
        """`relation`, `head_type`, `tail_type`, `use` (target, context or annotation) and `edges`."""
        use = pl.when(pl.col("relation") == self.target).then(pl.lit("target")).otherwise(pl.lit("context"))
        rows = pl.concat(
            [self.edges.with_columns(use=use), self.annotations.with_columns(use=pl.lit("annotation"))]
        )
        ends = [pl.lit(self.nodes["type"]).gather(pl.col(end)).alias(f"{end}_type") for end in EDGE[::2]]
        counts = rows.select("relation", *ends, "use").group_by(pl.all()).len("edges")
        return counts.sort("use", "relation", "head_type", "tail_type", descending=[True, *[False] * 3])
