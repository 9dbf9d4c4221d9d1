"""The benchmark's long table, turned wide for reading."""

from collections.abc import Sequence

import polars as pl

from kg_assets.evaluation.benchmark.table import OVERALL


def leaderboard(metrics: pl.DataFrame) -> pl.DataFrame:
    """`model` and a column for each metric over all relations, best first."""
    wide = metrics.filter(relation=OVERALL).pivot("metric", index="model", values="value")
    if "sd" in metrics.columns:
        spread = metrics.filter(relation=OVERALL, metric="mrr").select("model", pl.col("sd").alias("mrr sd"))
        wide = wide.join(spread, on="model")
    return wide.sort("mrr", "model", descending=[True, False])


def by_relation(metrics: pl.DataFrame, model: str) -> pl.DataFrame:
    """`relation`, its test `edges` and a column for each metric of one model, largest relation first."""
    own = metrics.filter(pl.col("relation") != OVERALL, model=model)
    wide = own.pivot("metric", index=["relation", "edges"], values="value")
    return wide.sort("edges", "relation", descending=[True, False])


def folds_summary(tables: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """The long table with each `value` a mean over the folds, its `sd`, and how many `folds` gave it."""
    rows = pl.concat(tables).group_by("model", "relation", "metric", maintain_order=True)
    return rows.agg(
        pl.mean("value"),
        pl.col("edges", "negatives").mean().round().cast(pl.Int64),
        pl.first("against"),
        sd=pl.std("value"),
        folds=pl.count("value"),
    )
