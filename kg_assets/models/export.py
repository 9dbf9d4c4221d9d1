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
from kg_assets.models.trained import Params, Stored, TrainedModel
from kg_assets.scores import Indices, Tensors
from kg_assets.settings.training import PAPER_MODELS

_TRIPLES = "training_triples"

# It advises inverse triples at every construction, and the paper's method has none.
logging.getLogger("pykeen.models.unimodal.conv_e").setLevel(logging.ERROR)


def relations_of(graph: KnownGraph) -> list[str]:
    return sorted({graph.target, *graph.edges["relation"].unique()})


def triples_of(graph: KnownGraph, relations: Sequence[str]) -> Indices:
    """Head, relation and tail by number, shape: (edges, 3)."""
    numbered = pl.col("relation").cast(pl.Enum(relations)).to_physical()
    return graph.edges.select("head", numbered, "tail").to_numpy(order="c").astype(np.int64)


def numbered_factory(params: Params, triples: Indices, *, nodes: int, relations: int) -> CoreTriplesFactory:
    return CoreTriplesFactory(
        torch.from_numpy(np.require(triples, requirements="W")),
        nodes,
        relations,
        create_inverse_triples=params.has_inverses,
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
            f"Change 'dimension' under [{params.table}.overrides.{params.model}], or leave the model out."
        ) from error


def weights_of(model: Model, params: Params, triples: Indices) -> Tensors:
    """A copy of the model's state on the CPU."""
    weights = {name: value.detach().cpu().numpy().copy() for name, value in model.state_dict().items()}
    # A graph neural network is built from the edges themselves.
    return weights if params.model in PAPER_MODELS else weights | {_TRIPLES: triples}


def restore(trained: Stored) -> Model:
    """The trained model on the CPU, in evaluation mode."""
    state = {name: torch.tensor(value) for name, value in trained.weights.items()}
    triples = state.pop(_TRIPLES, torch.empty(0, 3, dtype=torch.long)).numpy()
    factory = numbered_factory(
        trained.params, triples, nodes=len(trained.nodes), relations=len(trained.relations)
    )
    model = new_model(trained.params, factory)
    model.load_state_dict(state)
    return model.eval()


def to_pykeen(trained: TrainedModel, graph: KnownGraph) -> tuple[Model, TriplesFactory]:
    """The model, and the graph's edges labelled with its ids, as `pykeen.predict` takes them."""
    relations = relations_of(graph)
    return with_labels(trained, graph.nodes, relations, triples_of(graph, relations))


def with_labels(
    trained: Stored, nodes: pl.DataFrame, relations: list[str], triples: Indices
) -> tuple[Model, TriplesFactory]:
    """The model and these edges, which must be numbered as the model is."""
    if not nodes["id"].equals(trained.nodes["id"]) or relations != trained.relations:
        raise UserError(
            f"This {trained.params.model} model was trained on another graph. Run the graph again."
        )
    factory = TriplesFactory(
        torch.tensor(triples),
        entity_to_id={node: number for number, node in enumerate(nodes["id"])},
        relation_to_id={relation: number for number, relation in enumerate(relations)},
        create_inverse_triples=trained.params.has_inverses,
    )
    return restore(trained), factory
