"""One embedding model on one graph. PyKEEN takes seconds to import, so only the steps that run pay for it."""

from kg_assets.defs import metadata
from kg_assets.defs.stored_asset import stored_asset
from kg_assets.graph.indexed import Splits
from kg_assets.models.trained import TrainedModel, TunedParams
from kg_assets.scores import Matrix
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import Slot
from kg_assets.store.scratch import checkpoint_path, search_journal


@stored_asset(group="models", describe=metadata.tuned)
def tuned_params(splits: Splits, store: GraphStore, model: str, device: str) -> TunedParams:
    """The settings to train with: the best trial on validation, or defaults that follow the graph."""
    from kg_assets.models.tuning import tune

    graph, valid, journal = splits.known("train"), splits.pairs("valid"), search_journal(store, model)
    return tune(graph, valid, model=model, settings=store.settings.training, journal=journal, device=device)


@stored_asset(group="models", describe=metadata.trained)
def trained_model(
    splits: Splits, tuned_params: TunedParams, store: GraphStore, model: str, device: str
) -> TrainedModel:
    """A PyKEEN model's weights, id map and settings, from the step that was best on validation."""
    from kg_assets.models.training import train

    checkpoint = checkpoint_path(store, Slot("trained_model", model))
    return train(
        splits.known("train"), splits.pairs("valid"), tuned_params, device=device, checkpoint=checkpoint
    )


@stored_asset(group="models", describe=metadata.scores)
def score_matrix(trained_model: TrainedModel, device: str) -> Matrix:
    """The model's score for every drug x disease pair."""
    from kg_assets.models import scoring

    return scoring.score_matrix(trained_model, device=device)


@stored_asset(group="models", describe=metadata.scores)
def refit_scores(
    splits: Splits, trained_model: TrainedModel, store: GraphStore, model: str, device: str
) -> Matrix:
    """Scores after training again on every known edge, with the same settings and number of steps."""
    from kg_assets.models import scoring, training

    checkpoint = checkpoint_path(store, Slot("refit_scores", model))
    refitted = training.refit(splits.known("test"), trained_model, device=device, checkpoint=checkpoint)
    return scoring.score_matrix(refitted, device=device)
