"""Graphs and rankings small enough to check by eye."""

import numpy as np
import polars as pl

from kg_assets.evaluation.candidates import Candidates
from kg_assets.graph.indexed import Splits


def ranking(scores, hits, excluded=()):
    """A block of scores and its candidates, from nested lists and flat positions."""
    matrix = np.atleast_2d(np.array(scores, np.float32))
    drugs, diseases = map(np.arange, matrix.shape)
    among = Candidates(drugs, diseases, np.array(excluded, np.int64), np.sort(np.array(hits, np.int64)))
    return among.take(matrix), among


def splits_of(shape, train, valid, test, annotations=(), by="given"):
    """Splits of target edges alone, from (drug, disease) positions."""
    n_drugs, n_diseases = shape
    nodes = [(f"d{i}", "drug") for i in range(n_drugs)] + [(f"x{i}", "disease") for i in range(n_diseases)]

    def edges(pairs, relation="treats"):
        rows = sorted((int(drug), relation, n_drugs + int(disease)) for drug, disease in pairs)
        schema = {"head": pl.UInt32, "relation": pl.String, "tail": pl.UInt32}
        return pl.DataFrame(rows, schema=schema, orient="row")

    table = pl.DataFrame(nodes, schema=["id", "type"], orient="row")
    parts = edges(train), edges(valid), edges(test), edges(annotations, "palliates")
    return Splits(table, n_drugs, n_diseases, "treats", by, *parts, {})


def random_splits(shape=(30, 20), seed=0):
    cells = np.random.default_rng(seed).permutation(shape[0] * shape[1])
    pairs = np.column_stack(np.divmod(cells, shape[1]))
    return splits_of(shape, pairs[:120], pairs[120:150], pairs[150:180])


def noisy_scores(splits, signal, seed):
    """Noise, with the held-out pairs lifted by `signal`."""
    scores = np.random.default_rng(seed).normal(size=(splits.n_drugs, splits.n_diseases)).astype(np.float32)
    for split in ("valid", "test"):
        scores[tuple(splits.pairs(split).T)] += signal
    return scores
