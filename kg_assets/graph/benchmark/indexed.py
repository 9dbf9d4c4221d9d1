"""A graph with all its node types and relations, by number, and split three ways."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.graph.indexed import SPLIT_NAMES, SplitName, by_id
from kg_assets.graph.typed import EDGE

Triples: TypeAlias = NDArray[np.int64]
"""Head, relation and tail, shape: (edges, 3)."""


@dataclass(frozen=True)
class TrainingGraph:
    """All that a model may learn from. It holds no held-out edge, so none can leak."""

    nodes: pl.DataFrame
    relations: list[str]
    triples: Triples


@dataclass(frozen=True, order=True)
class RelationLink:
    """An edge of `source` implies the reverse edge of `implied`, or both for a super-relation."""

    kind: str
    """`reverse`, `inverse` or `super-relation`."""
    source: str
    implied: str
    detected: bool = False
    """Whether the edges show it, and no setting declares it."""


@dataclass(frozen=True, kw_only=True)
class BenchmarkSplits:
    """A table of edges has `head`, `relation` and `tail` (UInt32), and is distinct and sorted."""

    nodes: pl.DataFrame
    """`id`, `name`, `type` (never null) of every node in train, by type and id. Its row is its number."""
    relations: list[str]
    """Sorted. A relation's place is its number."""
    by: str
    train: pl.DataFrame
    valid: pl.DataFrame
    test: pl.DataFrame
    also_true: pl.DataFrame
    """True edges in no split: removed leaks, and mirror images that the files lack. Ranks filter them out."""
    negatives: pl.DataFrame
    """Edges, with the `split` that each is for (valid or test), and whether it was `sampled`."""
    leakage: pl.DataFrame
    """`split`, `relation` (by name), `kind`, `edges`, and `action`: removed, held out together, or left."""
    vanished: pl.DataFrame
    """`head`, `relation` and `tail` as text: the edges of an older release that the newer one lacks."""
    unranked: pl.DataFrame = field(
        default_factory=lambda: pl.DataFrame(schema=dict.fromkeys(EDGE, pl.String))
    )
    """As text: the test edges between known nodes whose relation is not in train, so that no model has it."""
    links: list[RelationLink] = field(default_factory=list)
    dropped: dict[str, int] = field(compare=False)
    """How many rows were left out, by reason."""

    def edges(self, split: SplitName) -> pl.DataFrame:
        return {"train": self.train, "valid": self.valid, "test": self.test}[split]

    def triples(self, split: SplitName) -> Triples:
        return as_triples(self.edges(split))

    def edge_counts(self) -> pl.DataFrame:
        """`relation`, and its number of edges in `train`, `valid` and `test`."""
        size = len(self.relations)
        counts = {
            name: np.bincount(self.edges(name)["relation"].to_numpy(), minlength=size) for name in SPLIT_NAMES
        }
        return pl.DataFrame({"relation": self.relations}).with_columns(**counts)

    def numbered_links(self) -> pl.DataFrame:
        """The links within `relations`: `relation`, the `implied` one, and whether it holds `either_way`."""
        number = {name: place for place, name in enumerate(self.relations)}
        rows = [
            (number[link.source], number[link.implied], link.kind == "super-relation")
            for link in self.links
            if link.source in number and link.implied in number
        ]
        schema = {"relation": pl.UInt32, "implied": pl.UInt32, "either_way": pl.Boolean}
        return pl.DataFrame(rows, schema, orient="row")

    @property
    def training(self) -> TrainingGraph:
        return TrainingGraph(self.nodes, self.relations, self.triples("train"))


def by_name(edges: pl.DataFrame, nodes: pl.DataFrame, relations: list[str]) -> pl.DataFrame:
    """The edges with ids and relation names in place of numbers."""
    names = pl.Series(relations, dtype=pl.String)
    return by_id(edges, nodes).with_columns(relation=names.gather(edges["relation"]))


def as_triples(edges: pl.DataFrame) -> Triples:
    return edges.select(EDGE).to_numpy().astype(np.int64, order="C")
