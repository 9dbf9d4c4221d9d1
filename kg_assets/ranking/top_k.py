"""The paper's normalized top-K: keep a model's best candidates and rescale their scores."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.evaluation.candidates import views
from kg_assets.graph.indexed import Splits
from kg_assets.ranking.aggregation import log_logistic
from kg_assets.scores import Indices, Matrix
from kg_assets.settings.ranking import TopK

_USUAL_COUNT = 10_000
_LEAST_COUNT = 500


def kept_count(n_candidates: int, top_k: TopK) -> int:
    """How many candidates a cut keeps, before ties at the cut are added.

    The default is the count nearest to 10,000 between the 95th and the 99th percentile, which gives the
    paper's 95 on OpenBioLink and its 99 on BioKG. A small graph keeps enough to fill Precision@500.
    """

    def at_or_above(percentile: float) -> int:
        return n_candidates - math.ceil(percentile * (n_candidates - 1) / 100)

    if top_k.percentile is not None:
        return at_or_above(top_k.percentile)
    default = max(min(_USUAL_COUNT, at_or_above(95)), at_or_above(99), _LEAST_COUNT)
    return min(top_k.count or default, n_candidates)


@dataclass(frozen=True)
class Kept:
    """The candidates that a model keeps, best first."""

    cells: Indices
    scores: NDArray[np.float32]

    @classmethod
    def of(cls, block: Matrix, count: int) -> Self:
        """The best `count` candidates and any tied with the last. A model that ties everything keeps none."""
        flat = block.ravel()
        if flat.max() == flat.min(where=flat > -np.inf, initial=np.inf):
            return cls(np.empty(0, np.int64), flat[:0])
        cells = np.flatnonzero(flat >= np.partition(flat, -count)[-count])
        cells = cells[np.argsort(-flat[cells])]
        return cls(cells, flat[cells])

    def first(self, count: int) -> Self:
        """A tighter cut of the same ranking."""
        end = np.count_nonzero(self.scores >= self.scores[count - 1]) if len(self.scores) else 0
        return type(self)(self.cells[:end], self.scores[:end])

    def values(self, top_k: TopK) -> NDArray[np.float32]:
        scores = self.scores
        if top_k.normalization == "position":
            # Tied pairs share the mean of their positions.
            starts = np.flatnonzero(np.diff(scores, prepend=np.float32(np.inf)))
            sizes = np.diff(starts, append=len(scores))
            return np.repeat(1 - (starts + (sizes - 1) / 2) / len(scores), sizes).astype(np.float32)
        if top_k.normalization == "sigmoid" and top_k.percentile == 0:
            return np.exp(log_logistic(scores))
        spread = np.ptp(scores) if len(scores) else 0
        scaled = (scores - scores[-1]) / spread if spread else np.ones_like(scores)
        return np.exp(log_logistic(scaled)) if top_k.normalization == "sigmoid" else scaled


def normalize_top_k(scores: Matrix, splits: Splits, top_k: TopK) -> pl.DataFrame:
    """The kept pairs of each split and candidate set: `split`, `candidates`, `cell`, `score`, `value`."""
    tables = []
    for view, candidates in views(splits).items():
        kept = Kept.of(candidates.take(scores), kept_count(candidates.count, top_k))
        table = pl.DataFrame({"cell": kept.cells, "score": kept.scores, "value": kept.values(top_k)})
        tables.append(table.select(pl.all(), split=pl.lit(view.split), candidates=pl.lit(view.candidates)))
    return pl.concat(tables)
