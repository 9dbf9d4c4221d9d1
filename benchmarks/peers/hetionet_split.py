"""Hetionet's five edge types, split 90/5/5 at random, as arrays that every side reads."""

import os
from pathlib import Path

import numpy as np
import polars as pl

from kg_assets.graph.benchmark.indexed import TrainingGraph

SEED = 100


def save_hetionet(path: Path) -> None:
    reference = Path(os.environ["KG_ASSETS_REFERENCE_DATA"])
    rows = pl.read_csv(reference / "hetionet" / "hetionet-v1.0-edges.subset.sif.gz", separator="\t")
    ids = pl.concat([rows["source"], rows["target"]]).unique().sort()
    relations = rows["metaedge"].unique().sort()
    numbered = rows.select(
        pl.col(column).cast(pl.Enum(names)).to_physical().cast(pl.Int64)
        for column, names in (("source", ids), ("metaedge", relations), ("target", ids))
    )
    edges = np.unique(numbered.to_numpy(), axis=0)
    # An edge and its reverse count as one, so that neither can give the other away.
    undirected = np.column_stack([np.sort(edges[:, [0, 2]], axis=1), edges[:, 1]])
    edges = np.random.default_rng(SEED).permutation(
        edges[np.unique(undirected, axis=0, return_index=True)[1]]
    )
    # Each node's first edge stays in train.
    firsts = np.unique(edges[:, [0, 2]], return_index=True)[1] // 2
    spare = np.random.default_rng(SEED).permutation(np.setdiff1d(np.arange(len(edges)), firsts))
    valid, test = spare[: len(edges) // 20 * 2].reshape(2, -1)
    np.savez(
        path,
        ids=np.array(ids.to_list()),
        relations=np.array(relations.to_list()),
        train=np.unique(np.delete(edges, np.concatenate([valid, test]), axis=0), axis=0),
        valid=np.unique(edges[valid], axis=0),
        test=np.unique(edges[test], axis=0),
    )


def load_training_graph(path: Path) -> TrainingGraph:
    arrays = np.load(path)
    nodes = pl.DataFrame({"id": arrays["ids"]}).with_columns(
        name="id", type=pl.col("id").str.split("::").list.first()
    )
    return TrainingGraph(nodes, arrays["relations"].tolist(), arrays["train"])
