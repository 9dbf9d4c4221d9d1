"""Small graphs, and a short way to train on them."""

import numpy as np
import polars as pl

from kg_assets.graph.indexed import KnownGraph
from kg_assets.graph.normalize import normalize
from kg_assets.graph.split import split_graph
from kg_assets.models.training import train
from kg_assets.models.tuning import tune
from kg_assets.settings.graph import GraphSettings
from kg_assets.settings.source import Synthetic
from kg_assets.settings.split import SplitSettings
from kg_assets.settings.training import TrainingSettings
from kg_assets.sources.synthetic import synthetic_graph

EDGE_COLUMNS = {"head": pl.UInt32, "relation": pl.String, "tail": pl.UInt32}


def synthetic_splits(by="random", **sizes):
    graph = normalize(synthetic_graph(Synthetic(**sizes)), GraphSettings())
    return split_graph(graph, SplitSettings(by=by, seed=100))


def small_graph(pairs, *, shape, others=(), n_others=0):
    """`pairs` are positions in a score matrix, and `others` are edges between node numbers."""
    types = ["drug"] * shape[0] + ["disease"] * shape[1] + ["untyped"] * n_others
    nodes = pl.DataFrame({"id": [f"n{number}" for number in range(len(types))], "type": types})
    rows = [(int(drug), "treats", int(shape[0] + disease)) for drug, disease in pairs] + list(others)
    edges = pl.DataFrame(sorted(rows), schema=EDGE_COLUMNS, orient="row")
    return KnownGraph(nodes, *shape, "treats", edges, edges.clear())


def trained_on(graph, valid, model, *, seed=0, recipe="block", device="cpu", checkpoint=None, **overrides):
    settings = TrainingSettings(models=[model], seed=seed, recipe=recipe, overrides={model: overrides})
    valid = np.array(valid, dtype=np.int64).reshape(-1, 2)
    tuned = tune(graph, valid, model=model, settings=settings, journal=None, device="cpu")
    return train(graph, valid, tuned, device=device, checkpoint=checkpoint)
