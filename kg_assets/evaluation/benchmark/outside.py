"""Evaluate a model that was trained elsewhere."""

from collections.abc import Callable
from typing import Any, TypeAlias, get_args

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from kg_assets.errors import UserError
from kg_assets.evaluation.benchmark.evaluated import evaluate
from kg_assets.evaluation.benchmark.scorer import Against, Scorer, Side
from kg_assets.evaluation.benchmark.table import metrics_table
from kg_assets.graph.benchmark.indexed import BenchmarkSplits
from kg_assets.scores import Indices, Matrix

Score: TypeAlias = Callable[[Any, Any, Any], ArrayLike]
"""`score(heads, relation, tails)` has a row for each head and a column for each tail. Higher is likelier."""


def evaluate_outside(
    splits: BenchmarkSplits,
    score: Score,
    *,
    name: str = "outside",
    against: Against = "all",
    ids: bool = False,
    score_heads: Score | None = None,
    threads: int = 1,
) -> pl.DataFrame:
    """The metrics table of one model.

    `score` is given arrays of node numbers and a relation's number or, with `ids`, lists of node ids and a
    relation's name. `score_heads` takes its place when heads are ranked.
    """
    if against not in get_args(Against):
        raise UserError(f'`against` is {against!r}. Use "all" or "type".')
    if not callable(score):
        raise UserError(
            "`score` must be a function of heads, a relation and tails, which returns their scores."
        )
    if threads < 1:
        raise UserError(f"`threads` is {threads}. Use 1 or more.")
    scorer = _scorer(splits, {"head": score_heads or score, "tail": score}, ids=ids)
    return metrics_table({name: evaluate(scorer, splits, against=against, threads=threads)})


def _scorer(splits: BenchmarkSplits, by_side: dict[Side, Score], *, ids: bool) -> Scorer:
    node_ids = splits.nodes["id"].to_numpy()

    def scorer(side: Side, anchors: Indices, relation: int, candidates: Indices) -> Matrix:
        heads, tails = (anchors, candidates) if side == "tail" else (candidates, anchors)
        if ids:
            given = by_side[side](
                node_ids[heads].tolist(), splits.relations[relation], node_ids[tails].tolist()
            )
        else:
            given = by_side[side](heads.copy(), relation, tails.copy())
        block = _checked(given, len(heads), len(tails))
        return block if side == "tail" else block.T

    return scorer


def _checked(given: ArrayLike, heads: int, tails: int) -> Matrix:
    block = np.asarray(given)
    if block.shape != (heads, tails) or block.dtype.kind not in "biuf":
        raise UserError(
            f"For {heads} heads and {tails} tails, the score function returned a {type(given).__name__} of "
            f"shape {block.shape} and type {block.dtype}. Return real numbers in the shape "
            f"({heads}, {tails}): a row for each head and a column for each tail."
        )
    # Doubles stay doubles, since rounding them would make ties.
    return block.astype(np.result_type(block.dtype, np.float32), copy=False)
