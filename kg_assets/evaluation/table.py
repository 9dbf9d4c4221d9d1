"""The long table of every metric for every ranker."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from kg_assets.evaluation import breakdown
from kg_assets.evaluation.candidates import Candidates, View, all_candidates, views
from kg_assets.evaluation.intervals import HEAD, Estimate, Resampled, draw_weights
from kg_assets.evaluation.metrics import KS, HitRanks
from kg_assets.evaluation.rankings import Rankings
from kg_assets.graph.indexed import Splits
from kg_assets.scores import Matrix, best_cells
from kg_assets.threads import in_threads

DISEASE_KS = (1, 3, 10)
VARIETY_KS = (10, 100, 500)
_EXAMS_AT_ONCE = 2  # Each holds two copies of a score matrix.

Figures: TypeAlias = dict[tuple[str, int | None], Estimate | float]
"""By metric and K."""

SCHEMA = pl.Schema(
    dict.fromkeys(["ranker", "split", "candidates", "metric"], pl.String())
    | {"k": pl.Int64()}
    | dict.fromkeys(["value", "low", "high"], pl.Float64())
)


@dataclass(frozen=True)
class _Exam:
    """A set of held-out pairs that every ranker is measured on."""

    split: str
    view: View
    """Whose scores are used. An outside list is ranked with the test split's scores."""
    candidates: Candidates
    hit_weights: NDArray[np.float32]


def metrics_table(rankings: Rankings, splits: Splits, extra_tests: pl.DataFrame) -> pl.DataFrame:
    """`extra_tests` holds outside lists of pairs: `name`, `drug`, `disease`."""
    exams = list(_exams(splits, extra_tests))
    bands = breakdown.degree_bands(splits.known("train"))
    figures: dict[tuple[str, str, str], Figures] = {}
    with threadpool_limits(1, "blas"):
        for ranker in rankings.rankers:
            measured = in_threads(partial(_measure, rankings.blocks(ranker), bands), exams, _EXAMS_AT_ONCE)
            for exam, own in zip(exams, measured, strict=True):
                figures[ranker, exam.split, exam.view.candidates] = own

    for (ranker, split, kind), own in figures.items():
        if ranker in rankings.ensembles.members:
            rivals = {"best_model": _best_model(figures, rankings, kind), "ease": "ease"}
            for label, rival in rivals.items():
                own.update(_gains(own, figures[rival, split, kind], label))

    rows = [
        (*key, metric, k, *((it.value, *it.interval) if isinstance(it, Estimate) else (it, None, None)))
        for key, own in figures.items()
        for (metric, k), it in own.items()
    ]
    return pl.DataFrame(rows, schema=SCHEMA, orient="row")


def _exams(splits: Splits, extra_tests: pl.DataFrame) -> Iterator[_Exam]:
    wanted: list[tuple[str, View, Candidates]] = [(view.split, view, c) for view, c in views(splits).items()]
    for (name,), pairs in extra_tests.group_by("name", maintain_order=True):
        held_out = pairs.select("drug", "disease").to_numpy().astype(np.int64)
        wanted.append((str(name), View("test", "all"), all_candidates(splits.known("test"), held_out)))
    for split, view, candidates in wanted:
        if len(candidates.hits):
            yield _Exam(split, view, candidates, draw_weights(len(candidates.hits), seed=0))


def _measure(
    block_of: Callable[[View, Candidates], Matrix], bands: Mapping[str, NDArray[np.bool_]], exam: _Exam
) -> Figures:
    candidates = exam.candidates
    block = block_of(exam.view, candidates)
    ranks, head = HitRanks.of(block, candidates), best_cells(block, HEAD)
    resampled = Resampled(ranks, head[~np.isin(head, candidates.hits)], exam.hit_weights)
    ks = [k for k in KS if k <= candidates.count]

    figures: Figures = {("precision", k): resampled.precision_at(k) for k in ks}
    figures["average_precision", None] = resampled.average_precision()
    figures |= {("recall", k): resampled.mean_over_hits(ranks.chance_in_top(k)) for k in ks}
    figures["auroc", None] = resampled.mean_over_hits(ranks.misses_outranked())

    within, shares = breakdown.ranks_within_disease(block, candidates), breakdown.disease_shares(candidates)
    figures["disease_mrr", None] = resampled.mean_over_hits(within.reciprocal_ranks(), shares)
    for k in DISEASE_KS:
        if k <= len(candidates.drugs):
            figures["disease_hits", k] = resampled.mean_over_hits(within.chance_in_top(k), shares)
    for k in VARIETY_KS:
        if k in ks:
            variety = breakdown.distinct_in_top(block, head, k)
            figures["distinct_drugs", k], figures["distinct_diseases", k] = variety
    for name, band in bands.items():
        if in_band := breakdown.ranks_within_band(block, candidates, band):
            figures[f"average_precision_{name}_degree", None] = in_band.average_precision()
    return figures


def _best_model(figures: Mapping[tuple[str, str, str], Figures], rankings: Rankings, kind: str) -> str:
    """Chosen on validation, as a user would have to choose it."""

    def validation_ap(model: str) -> float:
        estimate = figures[model, "valid", kind]["average_precision", None]
        assert isinstance(estimate, Estimate)
        return estimate.value

    return max(rankings.models, key=validation_ap)


def _gains(own: Figures, rival: Figures, label: str) -> Figures:
    return {
        (f"{metric}_gain_over_{label}", k): ours - theirs
        for (metric, k), theirs in rival.items()
        if metric in ("precision", "average_precision")
        and isinstance(theirs, Estimate)
        and isinstance(ours := own[metric, k], Estimate)
    }
