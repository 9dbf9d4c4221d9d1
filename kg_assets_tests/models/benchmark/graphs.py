"""Synthetic graphs with several relations."""

import numpy as np
import polars as pl

from kg_assets.graph.benchmark.indexed import TrainingGraph
from kg_assets.models.benchmark.training import train_on_all
from kg_assets.settings.benchmark.training import BenchmarkTraining

NO_EDGES = np.empty((0, 3), dtype=np.int64)
GROUPS = 8


def grouped_graph(*, nodes=64, edges=600, relations=3):
    """A graph and its validation edges. Each relation leads from a node's group a fixed way along a chain."""
    random = np.random.default_rng(0)
    kinds = random.integers(relations, size=edges)
    gaps = kinds % 3 + 1
    groups = random.integers(GROUPS - gaps)
    heads, tails = [groups, groups + gaps] + GROUPS * random.integers(nodes // GROUPS, size=(2, edges))
    triples = random.permutation(np.unique(np.column_stack([heads, kinds, tails]), axis=0))
    table = pl.DataFrame({"id": [f"n{number:05}" for number in range(nodes)], "type": "node"})
    held = len(triples) // 10
    return TrainingGraph(table, [f"r{number}" for number in range(relations)], triples[held:]), triples[:held]


def settings_with(*, seed=0, **overrides):
    return BenchmarkTraining(seed=seed, overrides={"all": {"dimension": 12, "passes": 3} | overrides})


def trained_on(graph, model, *, valid=NO_EDGES, checkpoint=None, device="cpu", **overrides):
    settings = settings_with(**overrides)
    return train_on_all(graph, valid, model=model, settings=settings, device=device, checkpoint=checkpoint)
