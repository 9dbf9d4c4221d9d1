"""The report: the predictions, how far to trust them, the study, and where it all came from."""

from typing import Any

import polars as pl

from kg_assets.evaluation.rankings import DEFAULT_RANKER
from kg_assets.evaluation.summary import run_summary, telling_candidates
from kg_assets.graph.indexed import SPLIT_NAMES, Splits
from kg_assets.graph.typed import Graph
from kg_assets.ranking.predictions.cases import Explainer
from kg_assets.ranking.predictions.changes import TOP, Changes
from kg_assets.ranking.predictions.rows import best_pairs, named_rows
from kg_assets.report import curves
from kg_assets.report.payload import payload
from kg_assets.report.provenance import provenance_section
from kg_assets.report.rendering import render
from kg_assets.report.study import Study, study_section
from kg_assets.settings.kg import KgSettings
from kg_assets.sources.files import SourceFiles

_WITHOUT_SCRIPTS = 50


def report_page(
    name: str,
    *,
    explainer: Explainer,
    study: Study,
    changes: Changes | None,
    graph: Graph,
    splits: Splits,
    source: SourceFiles,
    settings: KgSettings,
) -> str:
    predictions = explainer.predictions
    return render(
        "page.jinja",
        name=name,
        about=settings.about,
        predictions=predictions,
        payload=payload(explainer),
        first_rows=named_rows(predictions, best_pairs(predictions, _WITHOUT_SCRIPTS), settings.about),
        changes=changes,
        changes_top=TOP,
        trust=_trust_section(study.metrics),
        members=explainer.recipe.members,
        summary=run_summary(study.metrics),
        study=study_section(study, predictions),
        graph=graph,
        splits=splits,
        split_sizes={split: len(splits.pairs(split)) for split in SPLIT_NAMES},
        provenance=provenance_section(source, settings),
    )


def _trust_section(metrics: pl.DataFrame) -> dict[str, Any]:
    telling = telling_candidates(metrics)
    tested = metrics.filter(split="test", candidates=telling)
    precision = tested.filter(pl.col("k") <= 100, metric="precision").filter(pl.col("k") == pl.max("k"))
    outside = metrics.filter(~pl.col("split").is_in(SPLIT_NAMES), metric="auroc")
    return {
        "precision": {row["ranker"]: row for row in precision.to_dicts()},
        "gain": tested.filter(ranker=DEFAULT_RANKER, metric="average_precision_gain_over_ease").row(
            0, named=True
        ),
        "plots": [curves.against_baselines(metrics, kind) for kind in (telling, "paper")],
        "outside": outside.filter(pl.col("ranker").is_in([DEFAULT_RANKER, "ease", "degree"])).to_dicts(),
    }
