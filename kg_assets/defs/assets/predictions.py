"""New pairs, and the report on them."""

from collections.abc import Mapping

import polars as pl

from kg_assets.defs import metadata
from kg_assets.defs.stored_asset import stored_asset
from kg_assets.graph.indexed import Splits
from kg_assets.graph.typed import Graph
from kg_assets.models.trained import TunedParams
from kg_assets.ranking.fitted import FittedEnsembles
from kg_assets.ranking.predictions.build import make_predictions
from kg_assets.ranking.predictions.cases import Explainer
from kg_assets.ranking.predictions.changes import changes_since, rows_to_keep
from kg_assets.ranking.predictions.stored import Predictions
from kg_assets.report.page import report_page
from kg_assets.report.study import Study
from kg_assets.scores import Matrices
from kg_assets.sources.files import SourceFiles
from kg_assets.store import history
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.reports import Report, put_in_place


@stored_asset(group="predictions", describe=metadata.predictions)
def predictions(
    ensemble: FittedEnsembles, refit_scores: Matrices, splits: Splits, normalized_kg: Graph, store: GraphStore
) -> Predictions:
    """Every pair that the source does not list, ranked by `ensemble-auto` from every known edge."""
    top_k = store.settings.ranking.top_k
    made = make_predictions(ensemble, refit_scores, splits, nodes=normalized_kg.nodes, top_k=top_k)
    history.keep(store.folder.history / store.name, normalized_kg, rows_to_keep(made))
    return made


@stored_asset(group="predictions", describe=metadata.report)
def report(
    predictions: Predictions,
    ensemble: FittedEnsembles,
    refit_scores: Matrices,
    tuned_params: Mapping[str, TunedParams],
    source_kg: SourceFiles,
    normalized_kg: Graph,
    splits: Splits,
    metrics: pl.DataFrame,
    ensemble_grid: pl.DataFrame,
    score_distributions: pl.DataFrame,
    model_agreement: pl.DataFrame,
    top_pair_ranks: pl.DataFrame,
    degree_correlation: pl.DataFrame,
    store: GraphStore,
) -> Report:
    """One HTML file that opens offline: the predictions, their evidence, the study and its provenance."""
    about, earlier = (
        store.settings.about,
        history.earlier_versions(store.folder.history / store.name, normalized_kg),
    )
    html = report_page(
        store.name,
        explainer=Explainer(
            predictions=predictions,
            recipe=ensemble.recipe,
            graph=splits.known("test"),
            nodes=normalized_kg.nodes,
            models=refit_scores,
            about=about,
        ),
        study=Study(
            metrics=metrics,
            ensemble_grid=ensemble_grid,
            score_distributions=score_distributions,
            model_agreement=model_agreement,
            top_pair_ranks=top_pair_ranks,
            degree_correlation=degree_correlation,
            trials={model: tuned.trials for model, tuned in tuned_params.items()},
        ),
        changes=changes_since(earlier, predictions, about) if earlier else None,
        graph=normalized_kg,
        splits=splits,
        source=source_kg,
        settings=store.settings,
    )
    return Report(html, str(put_in_place(store, html)))
