"""Rankings, and how good they are."""

from collections.abc import Mapping

import polars as pl

from kg_assets.defs import metadata
from kg_assets.defs.stored_asset import stored_asset
from kg_assets.evaluation.rankings import Rankings
from kg_assets.evaluation.table import metrics_table
from kg_assets.graph.indexed import Splits
from kg_assets.graph.typed import Graph
from kg_assets.ranking import baselines
from kg_assets.ranking.baselines import BaselineScores
from kg_assets.ranking.ensembles import fit_ensembles
from kg_assets.ranking.fitted import FittedEnsembles
from kg_assets.ranking.top_k import normalize_top_k
from kg_assets.scores import Matrices, Matrix
from kg_assets.settings.kg import KgSettings


@stored_asset(group="ranking", describe=metadata.baselines)
def baseline_scores(splits: Splits) -> BaselineScores:
    """The rankers that are not embeddings: degree, EASE and gene-set similarity."""
    return baselines.baseline_scores(splits.known("train"))


@stored_asset(group="ranking", describe=metadata.top_k)
def normalized_top_k(score_matrix: Matrix, splits: Splits, settings: KgSettings) -> pl.DataFrame:
    """Each model's best candidates, rescaled so that models can be added up."""
    return normalize_top_k(score_matrix, splits, settings.ranking.top_k)


@stored_asset(group="ranking", describe=metadata.ensembles)
def ensemble(
    score_matrix: Matrices, normalized_top_k: Mapping[str, pl.DataFrame], splits: Splits, settings: KgSettings
) -> FittedEnsembles:
    """The rankings of `ensemble-auto`, `ensemble-all` and `ensemble-top5`, over the models that succeeded."""
    aggregation, seed = settings.ranking.aggregation, settings.training.seed
    return fit_ensembles(score_matrix, normalized_top_k, splits, aggregation=aggregation, seed=seed)


@stored_asset(group="ranking", describe=metadata.metrics)
def metrics(
    ensemble: FittedEnsembles,
    score_matrix: Matrices,
    baseline_scores: BaselineScores,
    splits: Splits,
    normalized_kg: Graph,
) -> pl.DataFrame:
    """Every metric for every ranker, split and candidate set, with bootstrap intervals."""
    rankings = Rankings(ensemble, score_matrix, baseline_scores.matrices)
    return metrics_table(rankings, splits, normalized_kg.extra_tests)
