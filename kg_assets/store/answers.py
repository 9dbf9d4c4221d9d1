"""What a user asks of a graph's stored predictions."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from kg_assets.errors import UserError
from kg_assets.ranking.predictions.lookup import find
from kg_assets.ranking.predictions.rows import best_pairs, listed_rows, named_rows
from kg_assets.ranking.predictions.stored import Predictions
from kg_assets.store.graph_store import GraphStore

if TYPE_CHECKING:
    from kg_assets.ranking.predictions.explanation import Explanation


@dataclass(frozen=True)
class Answer:
    rows: pl.DataFrame
    annotated: pl.DataFrame
    """The pairs asked about that are left out because the source lists them under another relation."""


def read_predictions(store: GraphStore) -> Predictions:
    return store.read("predictions", Predictions)


def predict(
    store: GraphStore,
    predictions: Predictions,
    *,
    top: int,
    drug: str | None = None,
    disease: str | None = None,
    min_specificity: float | None = None,
) -> Answer:
    if drug is not None and disease is not None:
        raise UserError(
            f"Give a drug or a disease. For one pair: kg-assets explain {store.name} DRUG DISEASE"
        )
    _check_top(top)
    about = store.settings.about
    row = None if drug is None else find(predictions, "drug", drug)
    column = None if disease is None else find(predictions, "disease", disease)
    pairs = best_pairs(predictions, top, drug=row, disease=column, least_specificity=min_specificity)
    listed = listed_rows(predictions, about, drug=row, disease=column)
    return Answer(
        named_rows(predictions, pairs, about), listed.filter(pl.col("relation") != predictions.target)
    )


def explain(
    store: GraphStore, predictions: Predictions, *, drug: str, disease: str, top: int
) -> "Explanation":
    _check_top(top)
    row, column = find(predictions, "drug", drug), find(predictions, "disease", disease)
    # These bring in SciPy, which `predict` has no time for.
    from kg_assets.graph.indexed import Splits
    from kg_assets.graph.typed import Graph
    from kg_assets.ranking.fitted import FittedEnsembles
    from kg_assets.ranking.predictions.cases import Explainer
    from kg_assets.ranking.predictions.explanation import explain_pair
    from kg_assets.scores import Matrix

    explainer = Explainer(
        predictions=predictions,
        recipe=store.read("ensemble", FittedEnsembles).recipe,
        graph=store.read("splits", Splits).known("test"),
        nodes=store.read("normalized_kg", Graph).nodes,
        models=store.read_members("refit_scores", Matrix),
        about=store.settings.about,
    )
    return explain_pair(explainer, drug=row, disease=column, most=top)


def _check_top(top: int) -> None:
    if top < 1:
        raise UserError(f"top is {top}. Ask for at least 1.")
