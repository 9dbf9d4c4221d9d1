"""The paper's figures and tables for one graph, ready for the template."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from kg_assets.ranking.predictions.stored import Predictions
from kg_assets.report import curves

_TABLE_2_PAIRS = 15


@dataclass(frozen=True, kw_only=True)
class Study:
    """The table assets of the same names, and each model's tuning trials."""

    metrics: pl.DataFrame
    ensemble_grid: pl.DataFrame
    score_distributions: pl.DataFrame
    model_agreement: pl.DataFrame
    top_pair_ranks: pl.DataFrame
    degree_correlation: pl.DataFrame
    trials: Mapping[str, pl.DataFrame]


def study_section(study: Study, predictions: Predictions) -> dict[str, Any]:
    models, cut = predictions.models, _nearest_cut(study.score_distributions)
    baseline = {"cut": cut, "normalization": "min-max", "aggregation": "sum"}

    def varying(setting: str) -> list[Any]:
        fixed = {name: value for name, value in baseline.items() if name != setting}
        return [
            curves.grid_plot(
                study.ensemble_grid, f"{name}, by {setting}", varying=setting, ensemble=name, **fixed
            )
            for name in ("ensemble-all", "ensemble-top5")
        ]

    return {
        "histograms": study.score_distributions.partition_by("model", "stage", as_dict=True),
        "trials": curves.trials_plot(study.trials),
        "overlaps": {
            key: rows.pivot("other", index="model", values="share")
            for key, rows in study.model_agreement.group_by("positives", "k", maintain_order=True)
        },
        "ensembles": [curves.against_models(study.metrics, kind, models) for kind in ("paper", "all")],
        "cut": cut,
        "normalizations": varying("normalization") + varying("cut"),
        "aggregations": varying("aggregation"),
        "top_pairs": _top_pairs(study.top_pair_ranks, predictions),
        "degree": study.degree_correlation.pivot("degree_of", index="ranker", values="correlation"),
    }


def _nearest_cut(histograms: pl.DataFrame) -> str:
    """Of the paper's two cuts, the one that is nearer to this graph's."""
    kept, scored = (histograms.filter(stage=stage)["count"].sum() for stage in ("normalized", "raw"))
    return "95%" if float(kept) > 0.03 * float(scored) else "99%"


def _top_pairs(ranks: pl.DataFrame, predictions: Predictions) -> pl.DataFrame:
    named = ranks.filter(pl.col("rank") <= _TABLE_2_PAIRS).with_columns(
        pl.col("drug").replace(predictions.drugs["id"], predictions.drugs["name"]),
        pl.col("disease").replace(predictions.diseases["id"], predictions.diseases["name"]),
    )
    return named.pivot("model", index=["rank", "drug", "disease", "held_out"], values="model_rank")
