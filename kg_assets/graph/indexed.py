"""The graph as rankers see it: nodes by number, and the target edges split three ways."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
import polars as pl

from kg_assets.scores import Pairs

SplitName: TypeAlias = Literal["train", "valid", "test"]
SPLIT_NAMES: tuple[SplitName, ...] = ("train", "valid", "test")


@dataclass(frozen=True)
class KnownGraph:
    """All that a ranker may learn from. It holds no held-out edge, so none can leak."""

    nodes: pl.DataFrame
    """`id`, `type` (never null). A node's number is its row: drugs, then diseases, then each other type."""
    n_drugs: int
    n_diseases: int
    target: str
    edges: pl.DataFrame
    """`head` (UInt32), `relation` (String), `tail` (UInt32); distinct, sorted, target edges drug first."""
    annotations: pl.DataFrame
    """Other drug-disease edges, laid out as `edges`, drug first. They neither train nor are candidates."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_drugs, self.n_diseases

    @property
    def pairs(self) -> Pairs:
        """The known target edges."""
        return as_pairs(self.edges.filter(pl.col("relation") == self.target), self.n_drugs)


@dataclass(frozen=True)
class Splits:
    """Train, validation and test edges under one id map. Tables are laid out as in `KnownGraph`."""

    nodes: pl.DataFrame
    n_drugs: int
    n_diseases: int
    target: str
    by: Literal["random", "disease", "drug", "given", "time"]
    train: pl.DataFrame
    valid: pl.DataFrame
    test: pl.DataFrame
    annotations: pl.DataFrame
    """In a split by time, a further column says which of them the newer release has `added`."""
    dropped: dict[str, int] = field(compare=False)
    """How many held-out edges were left out, by reason."""

    def edges(self, split: SplitName) -> pl.DataFrame:
        return {"train": self.train, "valid": self.valid, "test": self.test}[split]

    def pairs(self, split: SplitName) -> Pairs:
        return as_pairs(self.edges(split).filter(pl.col("relation") == self.target), self.n_drugs)

    def known(self, through: SplitName = "train") -> KnownGraph:
        """The graph of every split up to and including `through`."""
        end = SPLIT_NAMES.index(through) + 1
        edges = pl.concat(map(self.edges, SPLIT_NAMES[:end])).sort("head", "relation", "tail")
        # An annotation that restates a held-out pair, as an inverse relation does, would single it out.
        annotations = self.annotations
        if self.by == "time":
            annotations = annotations.filter(~pl.col("added") | (through == "test")).drop("added")
        for later in SPLIT_NAMES[end:]:
            annotations = annotations.join(
                self.edges(later), on=["head", "tail"], how="anti", maintain_order="left"
            )
        return KnownGraph(self.nodes, self.n_drugs, self.n_diseases, self.target, edges, annotations)

    @property
    def unseen(self) -> Literal["disease", "drug"] | None:
        """The end at which no held-out pair has a target edge in train, if there is one."""
        train, held_out = self.pairs("train"), np.concatenate([self.pairs("valid"), self.pairs("test")])
        drugs, diseases = (not np.isin(held_out[:, end], train[:, end]).any() for end in (0, 1))
        if drugs and (self.by == "drug" or not diseases):
            return "drug"
        return "disease" if diseases else None


def by_id(edges: pl.DataFrame, nodes: pl.DataFrame) -> pl.DataFrame:
    """The edges with ids in place of their nodes' numbers."""
    return edges.with_columns(nodes["id"].gather(edges[end]).alias(end) for end in ("head", "tail"))


def as_pairs(edges: pl.DataFrame, n_drugs: int) -> Pairs:
    """Drug-first edges as positions in a score matrix."""
    pairs: Pairs = edges.select("head", "tail").to_numpy().astype(np.int64) - np.array([0, n_drugs])
    return pairs
