"""Typed reads of a graph's stored results."""

import numpy as np
import polars as pl

from kg_assets.errors import UserError
from kg_assets.evaluation.candidates import View, candidate_sets, candidates
from kg_assets.evaluation.rankings import Rankings
from kg_assets.graph.benchmark.indexed import BenchmarkSplits, by_name
from kg_assets.graph.indexed import SPLIT_NAMES, SplitName, Splits, by_id
from kg_assets.graph.typed import Graph
from kg_assets.models.trained import TunedParams
from kg_assets.ranking.baselines import BaselineScores
from kg_assets.ranking.fitted import FittedEnsembles
from kg_assets.scores import Matrix, best_cells
from kg_assets.sources.build.built import BuiltGraph
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import Slot

BUILD_TABLES = ("build_report", "unmapped")
BENCHMARK_TABLES = ("leakage", "negatives", "vanished", "unranked")


def read_rankings(store: GraphStore) -> Rankings:
    ensembles = store.read("ensemble", FittedEnsembles)
    baselines = store.read("baseline_scores", BaselineScores).matrices
    return Rankings(ensembles, store.read_members("score_matrix", Matrix), baselines)


def read_ranking(store: GraphStore, ranker: str, view: View, *, top: int) -> pl.DataFrame:
    """The head of an evaluated ranking, with ids and names. Tied pairs are in order of id."""
    rankings, splits = read_rankings(store), store.read("splits", Splits)
    if ranker not in rankings.rankers:
        raise UserError(f"'{store.name}' has no ranker '{ranker}'. It has: {', '.join(rankings.rankers)}.")
    if view.candidates not in candidate_sets(splits):
        raise UserError(
            f"'{view.candidates}' candidates need a split by disease or by drug. Use 'all' or 'paper'."
        )
    among = candidates(splits, *view)
    block = rankings.blocks(ranker)(view, among)
    cells = best_cells(block, top)
    nodes, pairs = store.read("normalized_kg", Graph).nodes, among.pairs(cells)
    drugs, diseases = nodes[pairs[:, 0]], nodes[pairs[:, 1] + splits.n_drugs]
    return pl.DataFrame(
        {
            "rank": np.arange(1, len(cells) + 1),
            "drug": drugs["id"],
            "disease": diseases["id"],
            "score": block.ravel()[cells],
            "drug_name": drugs["name"],
            "disease_name": diseases["name"],
            "held_out": np.isin(cells, among.hits),
        }
    )


def read_triples(store: GraphStore, split: SplitName | None) -> pl.DataFrame:
    splits = store.read("splits", Splits)
    return by_id(splits.edges(split) if split else splits.known("test").edges, splits.nodes)


def read_benchmark_triples(store: GraphStore, split: SplitName | None) -> pl.DataFrame:
    splits = store.read("benchmark_splits", BenchmarkSplits)
    edges = pl.concat(map(splits.edges, [split] if split else SPLIT_NAMES))
    return by_name(edges, splits.nodes, splits.relations)


def read_benchmark_table(store: GraphStore, name: str) -> pl.DataFrame:
    splits = store.read("benchmark_splits", BenchmarkSplits)
    table: pl.DataFrame = getattr(splits, name)
    return by_name(table, splits.nodes, splits.relations) if name == "negatives" else table


def read_study_table(store: GraphStore, name: str) -> pl.DataFrame:
    """A table asset, or the `trials` of every model, or the `ensemble_members` that `ensemble-auto` chose."""
    if name == "ensemble_members":
        return pl.DataFrame(store.read("ensemble", FittedEnsembles).recipe.members)
    if name in BUILD_TABLES:
        if not store.has("built_kg"):
            raise UserError(f"'{store.name}' is not built from source databases, so it has no {name}.")
        built = store.read("built_kg", BuiltGraph)
        return built.unmapped if name == "unmapped" else built.report
    if name == "trials":
        store.require(Slot("ensemble"))
        tuned = store.read_members("tuned_params", TunedParams)
        return pl.concat(
            own.trials.select(pl.lit(model).alias("model"), pl.all()) for model, own in tuned.items()
        )
    return store.read(name, pl.DataFrame)
