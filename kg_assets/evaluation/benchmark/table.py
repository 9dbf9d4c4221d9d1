"""The benchmark's metrics, overall and by relation, as one long table."""

from collections.abc import Collection, Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.evaluation.benchmark.evaluated import Evaluated
from kg_assets.evaluation.metrics import HitRanks

OVERALL = "all"
HITS_AT = (1, 3, 10)
METRICS = ("mrr", *(f"hits@{k}" for k in HITS_AT), "mean_rank", "roc_auc", "pr_auc")

_SCHEMA = pl.Schema(
    {
        "model": pl.String(),
        "relation": pl.String(),
        "metric": pl.String(),
        "value": pl.Float64(),
        "edges": pl.Int64(),
        "negatives": pl.Int64(),
        "against": pl.String(),
    }
)


def metrics_table(results: Mapping[str, Evaluated]) -> pl.DataFrame:
    """One row for each model, relation with test edges, and metric. Without negatives, the AUCs are null."""
    rows = []
    for model, result in results.items():
        positives = result.positives.partition_by("relation", as_dict=True)
        negatives = result.negatives.partition_by("relation", as_dict=True)
        names, none = {name for (name,) in positives}, result.negatives.clear()
        groups = {OVERALL: (result.positives, result.negatives)} | {
            _label(name, names): (positives[name,], negatives.get((name,), none)) for name in sorted(names)
        }
        for relation, (true, false) in groups.items():
            for metric, value in zip(METRICS, _values(true, false), strict=True):
                rows.append((model, relation, metric, value, len(true), len(false), result.against))
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")


def _label(relation: str, taken: Collection[str]) -> str:
    """A relation that is itself named `all` must not pass for the overall figures."""
    if relation == OVERALL:
        while relation in taken:
            relation += " (relation)"
    return relation


def _values(positives: pl.DataFrame, negatives: pl.DataFrame) -> list[float | None]:
    ranks = np.concatenate([positives["head_rank"].to_numpy(), positives["tail_rank"].to_numpy()])
    means = [float(own.mean()) for own in (1 / ranks, *(ranks <= k for k in HITS_AT), ranks)]
    if negatives.is_empty():
        return [*means, None, None]
    return [*means, *_areas(positives["score"].to_numpy(), negatives["score"].to_numpy())]


def _areas(true: NDArray[np.float64], false: NDArray[np.float64]) -> tuple[float, float]:
    scores = np.sort(np.concatenate([true, false]))
    hits = HitRanks.among(scores, true, len(scores))
    # As in scikit-learn, a tie is one threshold: each of its hits has the precision at its end.
    precision = (len(true) - np.searchsorted(np.sort(true), true)) / (hits.above + hits.tied)
    return float(hits.misses_outranked().mean()), float(precision.mean())
