"""The paper's OpenBioLink split, without its test edges, as arrays that every side reads."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.harness import reference_settings
from kg_assets.evaluation.candidates import candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.folder import DataFolder
from kg_assets.graph.indexed import KnownGraph
from kg_assets.graph.split import split_graph
from kg_assets.ranking.baselines import degree_scores
from kg_assets.sources.fetch import fetch_sources
from kg_assets.sources.load import load_graph
from kg_assets.sources.registry import parse_settings


def save_openbiolink(path: Path) -> float:
    """Save the arrays, and give the degree baseline's validation average precision."""
    with TemporaryDirectory() as root:
        folder = DataFolder(Path(root))
        settings = parse_settings(folder, "paper", reference_settings("openbiolink"))
        splits = split_graph(load_graph(fetch_sources(settings, folder), settings), settings.split)
    graph, valid = splits.known(), candidates(splits, "valid", "paper")
    relations, numbers = np.unique(graph.edges["relation"].to_list(), return_inverse=True)
    np.savez(
        path,
        ids=graph.nodes["id"].to_list(),
        types=graph.nodes["type"].to_list(),
        relations=relations,
        target=relations.tolist().index(graph.target),
        shape=graph.shape,
        train=np.column_stack([graph.edges["head"], numbers, graph.edges["tail"]]),
        **vars(valid),
    )
    return HitRanks.of(valid.take(degree_scores(graph)), valid).average_precision()


def load_known_graph(path: Path) -> KnownGraph:
    arrays = np.load(path)
    heads, numbers, tails = arrays["train"].T
    edges = pl.DataFrame(
        {"head": heads, "relation": arrays["relations"][numbers], "tail": tails},
        schema_overrides={"head": pl.UInt32, "tail": pl.UInt32},
    )
    nodes = pl.DataFrame({"id": arrays["ids"], "type": arrays["types"]})
    target = str(arrays["relations"][arrays["target"]])
    return KnownGraph(nodes, *arrays["shape"].tolist(), target, edges, edges.clear())
