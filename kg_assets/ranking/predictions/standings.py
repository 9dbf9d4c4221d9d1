"""Where each ranker puts a pair, and how much it adds to the pair's score."""

from functools import lru_cache

import numpy as np
import polars as pl

from kg_assets.evaluation.candidates import all_candidates
from kg_assets.graph.indexed import KnownGraph
from kg_assets.ranking.auto.apply import auto_shares
from kg_assets.ranking.auto.recipe import STACK, AutoRecipe
from kg_assets.ranking.predictions.stored import Predictions
from kg_assets.scores import Indices, Matrices, Matrix, OnDemand, Pairs


def standings(
    predictions: Predictions, recipe: AutoRecipe, graph: KnownGraph, models: Matrices, pairs: Pairs
) -> pl.DataFrame:
    """`pair` (a row of `pairs`), `ranker`, `rank` among the new pairs, `contribution` and `share`.

    The contributions add up to the score. A share is a contribution over the sum of their sizes, so it is
    negative for a ranker that counts against the pair. Both are null for a ranker outside the ensemble.
    """
    new, asked = all_candidates(graph, graph.pairs[:0]), (pairs[:, 0], pairs[:, 1])
    stack = predictions.rankers[STACK]

    @lru_cache(maxsize=1)
    def scores(name: str) -> Matrix:
        return stack if name == STACK else (models if name in models else predictions.rankers)[name]

    shares = auto_shares(recipe, graph, OnDemand(models, scores), stack=stack)
    tables = [
        pl.DataFrame({"rank": _ranks(new.take(scores(name)), scores(name)[asked])})
        .with_row_index("pair")
        .select(
            "pair",
            ranker=pl.lit(name),
            rank="rank",
            contribution=pl.lit(shares[name][asked] if name in shares else None).cast(pl.Float32),
        )
        for name in dict.fromkeys([*shares, *models, *predictions.rankers])
    ]
    share = pl.col("contribution") / pl.col("contribution").abs().sum().over("pair")
    return pl.concat(tables).with_columns(share=share.fill_nan(0))


def _ranks(block: Matrix, scores: Matrix) -> Indices:
    """Tied pairs share the middle of their tie."""
    if len(scores) == 1:
        above, not_below = np.array([[np.count_nonzero(block > scores)], [np.count_nonzero(block >= scores)]])
    else:
        ascending = block.ravel()
        ascending.sort()
        above = block.size - np.searchsorted(ascending, scores, side="right")
        not_below = block.size - np.searchsorted(ascending, scores, side="left")
    ranks: Indices = (above + not_below) // 2 + 1
    return ranks
