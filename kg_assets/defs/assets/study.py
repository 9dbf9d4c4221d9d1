"""The paper's analyses, as tidy tables."""

import polars as pl

from kg_assets.defs import metadata
from kg_assets.defs.stored_asset import stored_asset
from kg_assets.evaluation.rankings import DEFAULT_RANKER, Rankings
from kg_assets.graph.indexed import Splits
from kg_assets.ranking import grid, study
from kg_assets.ranking.baselines import BaselineScores
from kg_assets.ranking.fitted import FittedEnsembles
from kg_assets.scores import Matrices
from kg_assets.settings.kg import KgSettings

study_asset = stored_asset(group="study", describe=metadata.any_table)


@study_asset
def ensemble_grid(score_matrix: Matrices, ensemble: FittedEnsembles, splits: Splits) -> pl.DataFrame:
    """The paper's two ensembles under every cut, normalization and aggregation."""
    members = {name: models for name, models in ensemble.members.items() if name != DEFAULT_RANKER}
    return grid.ensemble_grid(score_matrix, members, splits)


@study_asset
def score_distributions(score_matrix: Matrices, splits: Splits, settings: KgSettings) -> pl.DataFrame:
    """Histograms of each model's scores, before and after the top-K cut."""
    return study.score_distributions(score_matrix, splits, settings.ranking.top_k)


@study_asset
def model_agreement(score_matrix: Matrices, splits: Splits) -> pl.DataFrame:
    """How many true and false positives each two models share in their top 10 and 100."""
    return study.model_agreement(score_matrix, splits)


@study_asset
def top_pair_ranks(
    ensemble: FittedEnsembles, score_matrix: Matrices, baseline_scores: BaselineScores, splits: Splits
) -> pl.DataFrame:
    """The rank that each model gives to the top pairs of `ensemble-all`."""
    return study.top_pair_ranks(Rankings(ensemble, score_matrix, baseline_scores.matrices), splits)


@study_asset
def degree_correlation(
    ensemble: FittedEnsembles, score_matrix: Matrices, baseline_scores: BaselineScores, splits: Splits
) -> pl.DataFrame:
    """How closely each ranker's scores follow node degree."""
    return study.degree_correlation(Rankings(ensemble, score_matrix, baseline_scores.matrices), splits)
