"""PyKEEN model objects, new or restored from stored weights."""

import logging
from collections.abc import Sequence

import numpy as np
import polars as pl
import torch
from pykeen.models import Model, model_resolver
from pykeen.triples import CoreTriplesFactory, TriplesFactory

from kg_assets.errors import UserError
from kg_assets.graph.indexed import KnownGraph
from kg_assets.models.architectures import ARCHITECTURES
from kg_assets.models.trained import Params, TrainedModel
from kg_assets.scores import Indices, Tensors
from kg_assets.settings.training import PAPER_MODELS

_NEED_INVERSES = ("compgcn", "nodepiece")
_TRIPLES = "training_triples"

# It advises inverse triples at every construction, and the paper's method has none.
logging.getLogger("pykeen.models.unimodal.conv_e").setLevel(logging.ERROR)


def relations_of(graph: KnownGraph) -> list[str]:
    return sorted({graph.target, *graph.edges["relation"].unique()})


def triples_of(graph: KnownGraph, relations: Sequence[str]) -> Indices:
    """Head, relation and tail by number, shape: (edges, 3)."""
    numbered = pl.col("relation").cast(pl.Enum(relations)).to_physical()
    return graph.edges.select("head", numbered, "tail").to_numpy(order="c").astype(np.int64)


def numbered_factory(model: str, triples: Indices, *, nodes: int, relations: int) -> CoreTriplesFactory:
    return CoreTriplesFactory(
        torch.tensor(triples), nodes, relations, create_inverse_triples=model in _NEED_INVERSES
    )


def new_model(params: Params, factory: CoreTriplesFactory) -> Model:
    """An untrained model on the CPU, so that its first weights are the same for every device."""
    try:
        if params.recipe == "block":
            options = ARCHITECTURES[params.model].options(params.dimension)
        else:
            options = {"embedding_dim": params.dimension, "loss": "nssa"}
        return model_resolver.make(params.model, options, triples_factory=factory, random_seed=params.seed)
    except (ValueError, TypeError, ImportError, RuntimeError) as error:
        raise UserError(
            f"PyKEEN cannot build {params.model} with dimension {params.dimension} for this graph: {error} "
            f"Change 'dimension' under [training.overrides.{params.model}], or leave the model out."
        ) from error


def weights_of(model: Model, params: Params, triples: Indices) -> Tensors:
    """A copy of the model's state on the CPU."""
    weights = {name: value.detach().cpu().numpy().copy() for name, value in model.state_dict().items()}
    # A graph neural network is built from the edges themselves.
    return weights if params.model in PAPER_MODELS else weights | {_TRIPLES: triples}


def restore(trained: TrainedModel) -> Model:
    """The trained model on the CPU, in evaluation mode."""
    state = {name: torch.tensor(value) for name, value in trained.weights.items()}
    triples = state.pop(_TRIPLES, torch.empty(0, 3, dtype=torch.long)).numpy()
    factory = numbered_factory(
        trained.model, triples, nodes=len(trained.nodes), relations=len(trained.relations)
    )
    model = new_model(trained.params, factory)
    model.load_state_dict(state)
    return model.eval()


def to_pykeen(trained: TrainedModel, graph: KnownGraph) -> tuple[Model, TriplesFactory]:
    """The model, and the graph's edges labelled with its ids, as `pykeen.predict` takes them."""
    if not graph.nodes["id"].equals(trained.nodes["id"]) or relations_of(graph) != trained.relations:
        raise UserError(f"This {trained.model} model was trained on another graph. Run the graph again.")
    factory = TriplesFactory(
        torch.from_numpy(triples_of(graph, trained.relations)),
        entity_to_id={node: number for number, node in enumerate(trained.nodes["id"])},
        relation_to_id={relation: number for number, relation in enumerate(trained.relations)},
        create_inverse_triples=trained.model in _NEED_INVERSES,
    )
    return restore(trained), factory
