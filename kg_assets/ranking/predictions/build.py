"""Rank every pair that the source does not list."""

import numpy as np
import polars as pl
from scipy import sparse

from kg_assets.evaluation.candidates import Candidates, all_candidates, candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.evaluation.rankings import DEFAULT_RANKER
from kg_assets.graph.indexed import KnownGraph, Splits
from kg_assets.ranking.auto.apply import auto_scores, stack_scores
from kg_assets.ranking.auto.recipe import STACK
from kg_assets.ranking.baselines import BASELINES
from kg_assets.ranking.evidence.counts import evidence_counts
from kg_assets.ranking.evidence.links import Links
from kg_assets.ranking.evidence.similarity import similar_nodes
from kg_assets.ranking.fitted import FittedEnsembles
from kg_assets.ranking.predictions.enrichment import enrichment_by_depth
from kg_assets.ranking.predictions.specificity import specificity
from kg_assets.ranking.predictions.stored import Predictions
from kg_assets.ranking.top_k import Kept, kept_count
from kg_assets.scores import Matrices, Matrix, OnDemand
from kg_assets.settings.ranking import TopK


def make_predictions(
    ensembles: FittedEnsembles, models: Matrices, splits: Splits, *, nodes: pl.DataFrame, top_k: TopK
) -> Predictions:
    """`models` are the scores after the refit, and `nodes` are those of `splits` with their names."""
    graph, tested = splits.known("test"), candidates(splits, "test", "unseen" if splits.unseen else "all")
    enrichment = enrichment_by_depth(HitRanks.of(tested.take(ensembles.matrices[DEFAULT_RANKER]), tested))
    new, links = all_candidates(graph, graph.pairs[:0]), Links.of(graph)
    kept, similar = kept_count(new.count, top_k), similar_nodes(links)
    stack = stack_scores(ensembles.recipe, graph)
    scores = auto_scores(ensembles.recipe, graph, models, stack=stack)
    columns = [
        pl.Series("score", scores.ravel()),
        pl.Series("rank", new.take(scores).ravel()).rank("ordinal", descending=True),
        _votes(models, new, kept),
        pl.Series("specificity", _tenths(specificity(scores))),
        *evidence_counts(links, similar),
    ]
    return Predictions(
        drugs=_with_degrees(nodes[: graph.n_drugs], links.drug_proteins, links.treats),
        diseases=_with_degrees(
            nodes[graph.n_drugs : links.first_protein], links.disease_proteins, links.treats.T
        ),
        target=graph.target,
        pairs=pl.DataFrame(columns),
        count=new.count,
        listed=_listed(graph),
        models=list(models),
        top_k=kept,
        enrichment=enrichment,
        depths_match=not splits.unseen,
        similar=similar,
        rankers=OnDemand(
            [STACK, *BASELINES], lambda name: stack if name == STACK else BASELINES[name](graph)
        ),
    )


def _with_degrees(nodes: pl.DataFrame, proteins: sparse.sparray, known: sparse.sparray) -> pl.DataFrame:
    return nodes.with_columns(
        proteins=proteins.sum(axis=1).astype(np.int64), known=known.sum(axis=1).astype(np.int64)
    )


def _votes(models: Matrices, new: Candidates, kept: int) -> pl.Series:
    votes = np.zeros(new.shape, np.uint8).ravel()
    for name in models if new.count else ():
        votes[Kept.of(new.take(models[name]), kept).cells] += 1
    return pl.Series("models_agreeing", votes)


def _tenths(values: Matrix) -> np.ndarray:
    values *= 10
    return values.round(out=values).clip(-127, 127, out=values).astype(np.int8).ravel()


def _listed(graph: KnownGraph) -> pl.DataFrame:
    edges = pl.concat([graph.edges.filter(relation=graph.target), graph.annotations])
    ends = edges.cast({"head": pl.Int64, "tail": pl.Int64})
    return ends.select(drug="head", disease=pl.col("tail") - graph.n_drugs, relation="relation")
