"""Small random splits, and scorers whose every score can be looked up."""

import numpy as np
import polars as pl

from kg_assets.graph.benchmark.indexed import BenchmarkSplits


def table(triples):
    columns = dict.fromkeys(["head", "relation", "tail"], pl.UInt32)
    return pl.DataFrame(np.reshape(triples, (-1, 3)).tolist(), schema=columns, orient="row").sort(pl.all())


def splits_of(n, relations, *, train, valid, test, also_true=(), negatives=()):
    ids = [f"n{number:05}" for number in range(n)]
    types = ["drug" if number < n // 3 else "gene" for number in range(n)]
    return BenchmarkSplits(
        nodes=pl.DataFrame({"id": ids, "name": ids, "type": types}),
        relations=list(relations),
        by="random",
        train=table(train),
        valid=table(valid),
        test=table(test),
        also_true=table(also_true),
        negatives=table(negatives).with_columns(split=pl.lit("test"), sampled=True),
        leakage=pl.DataFrame(
            schema={"split": str, "relation": str, "kind": str, "edges": int, "action": str}
        ),
        vanished=pl.DataFrame(schema=dict.fromkeys(["head", "relation", "tail"], str)),
        dropped={},
    )


def random_splits(n=150, relations=("binds", "treats"), *, edges=1500, truth=None, seed=100):
    """Edges are the best cells of `truth`, shape: (relations, n, n). By default, low numbers are hubs."""
    rng = np.random.default_rng(seed)
    if truth is None:
        truth = rng.gumbel(size=(len(relations), n, n)) - 1.5 * np.log1p(np.arange(n))[:, None]
    order = np.argsort(-truth, axis=None)
    cells = np.concatenate([rng.permutation(order[:edges]), rng.permutation(order[edges:])[: edges // 5]])
    relation, head, tail = np.unravel_index(cells, truth.shape)
    parts = np.split(np.c_[head, relation, tail], np.array([11, 15, 19, 20]) * edges // 20)
    names = ("train", "valid", "test", "also_true", "negatives")
    return splits_of(n, relations, **dict(zip(names, parts, strict=True)))


def looking_up(scores):
    """scores: (relations, heads, tails)"""

    def scorer(side, anchors, relation, candidates):
        return (scores[relation] if side == "tail" else scores[relation].T)[np.ix_(anchors, candidates)]

    return scorer
