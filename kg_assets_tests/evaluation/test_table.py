import numpy as np
import polars as pl
import pytest
from sklearn.metrics import average_precision_score

from kg_assets.evaluation import agreement
from kg_assets.evaluation.candidates import candidates
from kg_assets.evaluation.rankings import Ensembles, Rankings
from kg_assets.evaluation.summary import seeds_summary
from kg_assets.evaluation.table import metrics_table
from kg_assets_tests.tiny import noisy_scores, random_splits, ranking

SPLITS = random_splits()
TEST = candidates(SPLITS, "test", "all")
OUTSIDE = TEST.pairs(np.setdiff1d(np.arange(600), [*TEST.excluded, *TEST.hits])[:10])


@pytest.fixture(scope="module")
def scores():
    found = {name: noisy_scores(SPLITS, signal, seed) for seed, (name, signal) in enumerate(SIGNALS.items())}
    found["lucky"][tuple(SPLITS.pairs("test").T)] += 9
    return found


SIGNALS = {"ensemble-auto": 3, "steady": 2, "lucky": 0, "ease": 1}


@pytest.fixture(scope="module")
def table(scores):
    ensembles = Ensembles({"ensemble-auto": ["steady"]}, {"ensemble-auto": scores["ensemble-auto"]}, {})
    rankings = Rankings(
        ensembles, {name: scores[name] for name in ("steady", "lucky")}, {"ease": scores["ease"]}
    )
    outside = pl.DataFrame({"name": "trials", "drug": OUTSIDE[:, 0], "disease": OUTSIDE[:, 1]})
    return metrics_table(rankings, SPLITS, outside)


def value(table, ranker, metric, split="test"):
    return table.filter(ranker=ranker, metric=metric, split=split, candidates="all")["value"].item()


def test_each_figure_has_one_row_and_lies_in_its_interval(table):
    assert not table.select("ranker", "split", "candidates", "metric", "k").is_duplicated().any()
    assert table.filter(
        pl.col("value").is_between(pl.col("low") - 1e-6, pl.col("high") + 1e-6).not_()
    ).is_empty()


def test_a_k_that_cannot_be_filled_is_left_out(table):
    assert TEST.count == 450
    assert table.filter(metric="precision", split="test")["k"].max() == 250


def test_the_best_single_model_is_chosen_on_validation(table):
    gain = value(table, "ensemble-auto", "average_precision") - value(table, "steady", "average_precision")
    assert value(table, "lucky", "average_precision") == pytest.approx(1)
    assert value(table, "ensemble-auto", "average_precision_gain_over_best_model") == pytest.approx(gain)


def test_an_outside_list_is_ranked_among_the_pairs_that_no_split_holds(table, scores):
    unknown, labels = np.ones((30, 20), bool), np.zeros((30, 20), bool)
    unknown[tuple(SPLITS.known("test").pairs.T)] = False
    labels[tuple(OUTSIDE.T)] = True
    expected = average_precision_score(labels[unknown], scores["ease"][unknown])
    assert value(table, "ease", "average_precision", "trials") == pytest.approx(expected)


def test_several_splits_are_summarized_by_their_mean(table):
    summary = seeds_summary([table, table.with_columns(value=pl.col("value") / 2)])
    row = summary.filter(ranker="lucky", candidates="all").row(0, named=True)
    assert (row["AP"], row["AP sd"], row["splits"]) == pytest.approx((0.75, np.std([1, 0.5], ddof=1), 2))


def test_overlap_counts_true_and_false_positives_apart():
    falling, among = ranking(-np.arange(20), hits=[0, 7, 12])
    shifted = np.roll(falling, 5)
    rows = agreement.overlaps({"a": falling, "b": shifted}, among).filter(model="a", other="b")
    assert rows.select("k", "positives", "shared", "share").rows() == [
        (10, "true", 1, 1 / 3),
        (10, "false", 4, 4 / 12),
    ]


def test_tied_pairs_share_their_mean_rank_in_a_model():
    block, among = ranking([9, 5, 5, 1], hits=[3], excluded=[0])
    ranks = agreement.ranks_in_models(np.array([3, 1]), {"m": block}, among)
    assert ranks.select("held_out", "model_rank").rows() == [(True, 3), (False, 1.5)]


def test_degree_correlation_is_pearsons_over_the_candidates(scores):
    graph = SPLITS.known()
    drug, disease = np.meshgrid(np.bincount(graph.pairs[:, 0]), np.bincount(graph.pairs[:, 1]), indexing="ij")
    block = TEST.take((scores["ease"] + drug).astype(np.float32))
    inside = np.isfinite(block)
    degrees = {"drug": drug, "disease": disease, "pair": drug + disease}
    expected = {end: np.corrcoef(degree[inside], block[inside])[0, 1] for end, degree in degrees.items()}
    assert agreement.degree_correlations(block, TEST, graph) == pytest.approx(expected, abs=1e-5)
