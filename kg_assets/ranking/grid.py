"""Every cut, normalization and aggregation that the paper tried, for its two ensembles."""

from collections.abc import Iterator, Mapping
from typing import get_args

import numpy as np
import polars as pl

from kg_assets.evaluation.candidates import Candidates, HeldOut, candidates, candidates_among, known_before
from kg_assets.evaluation.metrics import KS, HitRanks
from kg_assets.graph.indexed import Splits
from kg_assets.ranking.aggregation import add_up, product_of_experts
from kg_assets.ranking.top_k import Kept, kept_count
from kg_assets.scores import Matrices, Matrix
from kg_assets.settings.ranking import Normalization, TopK

CUTS = {
    "95%": TopK(percentile=95),
    "99%": TopK(percentile=99),
    "99.9%": TopK(percentile=99.9),
    "5000": TopK(count=5000),
    "none": TopK(percentile=0),
}
MOST_CANDIDATES = 5_000_000
"""The grid holds every model's whole ranking at once, so past this size it runs on a sample of diseases."""

_SCHEMA = dict.fromkeys(["split", "ensemble", "cut", "normalization", "aggregation", "metric"], str)


def ensemble_grid(models: Matrices, members: Mapping[str, list[str]], splits: Splits) -> pl.DataFrame:
    """Precision@K and average precision of each combination, on `paper` candidates."""
    rows = []
    for split in get_args(HeldOut):
        among = _bounded_candidates(splits, split)
        for *labels, block in combinations(models, members, among):
            ranks = HitRanks.of(block, among)
            rows += [(split, *labels, "precision", k, ranks.precision_at(k)) for k in KS if k <= among.count]
            rows.append((split, *labels, "average_precision", None, ranks.average_precision()))
    return pl.DataFrame(rows, schema=_SCHEMA | {"k": int, "value": float}, orient="row")


def combinations(
    models: Matrices, members: Mapping[str, list[str]], among: Candidates
) -> Iterator[tuple[str, str, str, str, Matrix]]:
    """(ensemble, cut, normalization, aggregation, scores). Each model is sorted once, for all cuts."""
    blocks = {name: among.take(scores) for name, scores in models.items()}
    for ensemble, names in members.items():
        yield (
            ensemble,
            "none",
            "sigmoid",
            "product",
            product_of_experts(map(blocks.__getitem__, names), among),
        )
    whole = {name: Kept.of(blocks.pop(name), among.count) for name in models}
    for label, cut in CUTS.items():
        kept = {name: ranking.first(kept_count(among.count, cut)) for name, ranking in whole.items()}
        for normalization in get_args(Normalization):
            top_k = cut.model_copy(update={"normalization": normalization})
            values = {name: (own.cells, own.values(top_k)) for name, own in kept.items()}
            for ensemble, names in members.items():
                for aggregation in ("sum", "mean"):
                    block = add_up(map(values.__getitem__, names), among, mean=aggregation == "mean")
                    yield ensemble, label, normalization, aggregation, block


def _bounded_candidates(splits: Splits, split: HeldOut) -> Candidates:
    among = candidates(splits, split, "paper")
    if among.count <= MOST_CANDIDATES:
        return among
    sample = np.random.default_rng(0).permutation(among.diseases)[: MOST_CANDIDATES // len(among.drugs)]
    return candidates_among(
        known_before(splits, split), splits.pairs(split), drugs=among.drugs, diseases=np.sort(sample)
    )
