"""What training on all relations stores. Reading it needs neither torch nor PyKEEN."""

from dataclasses import dataclass
from typing import ClassVar

import polars as pl

from kg_assets.models.trained import Params
from kg_assets.scores import Tensors


@dataclass(frozen=True, kw_only=True)
class BenchmarkParams(Params):
    """`steps` counts passes over the edges. `BenchmarkOverrides` describes the fields that users can set."""

    table: ClassVar[str] = "benchmark.training"

    negatives: int = 0

    @property
    def has_inverses(self) -> bool:
        return self.recipe == "block" or super().has_inverses


@dataclass(frozen=True, kw_only=True)
class BenchmarkModel:
    model: str
    params: BenchmarkParams
    weights: Tensors
    """The PyKEEN model's state. With inverses, relation i finds tails with row 2i, and heads with 2i + 1."""
    nodes: pl.DataFrame
    """`id` and `type`. A node's row is its row in the weights."""
    relations: list[str]
    best_pass: int
    """The pass that the weights are from."""
    curve: pl.DataFrame
    """`pass`, `loss` and `valid_mrr`, which is of a sample of the validation edges, and null without any."""
