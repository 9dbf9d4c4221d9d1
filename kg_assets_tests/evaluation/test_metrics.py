from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from kg_assets.evaluation import breakdown
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.scores import best_cells
from kg_assets_tests.tiny import ranking

tied_rankings = st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=2, max_size=6).filter(
    lambda rows: 0 < sum(hit for _, hit in rows) < len(rows)
)


def every_order(scores):
    """Each way of breaking the ties, as a list of positions, best first."""
    orders = permutations(range(len(scores)))
    return [list(order) for order in orders if [scores[i] for i in order] == sorted(scores, reverse=True)]


def test_a_ranker_that_ties_everything_scores_the_base_rate():
    assert HitRanks.of(*ranking([1, 1, 1, 1], hits=[0, 1])).precision_at(2) == 0.5


def test_a_known_pair_that_outranks_a_hit_costs_it_nothing():
    ranks = HitRanks.of(*ranking([9, 5, 1], hits=[1], excluded=[0]))
    assert (
        ranks.precision_at(1),
        ranks.average_precision(),
        ranks.misses_outranked().mean(),
    ) == pytest.approx((1, 1, 1))


@pytest.mark.parametrize("seed", range(3))
def test_without_ties_the_metrics_are_those_of_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    labels = rng.random(2000) < 0.05
    scores = (rng.normal(size=2000) + labels).astype(np.float32)
    ranks = HitRanks.of(*ranking(scores, np.flatnonzero(labels)))
    assert ranks.average_precision() == pytest.approx(average_precision_score(labels, scores))
    assert ranks.misses_outranked().mean() == pytest.approx(roc_auc_score(labels, scores))


@given(tied_rankings)
def test_ties_earn_the_mean_over_every_order(rows):
    scores, labels = [score for score, _ in rows], np.array([hit for _, hit in rows])
    ranks = HitRanks.of(*ranking(scores, np.flatnonzero(labels)))
    ranked = np.array([labels[order] for order in every_order(scores)])
    precision = ranked.cumsum(axis=1) / np.arange(1, len(rows) + 1)
    assert ranks.precision_at(2) == pytest.approx(precision[:, 1].mean())
    assert ranks.chance_in_top(2).mean() == pytest.approx(ranked[:, :2].sum(axis=1).mean() / labels.sum())
    assert ranks.average_precision() == pytest.approx(precision[ranked].mean())
    assert ranks.misses_outranked().mean() == pytest.approx(roc_auc_score(labels, scores))


@given(st.lists(st.integers(0, 2), min_size=6, max_size=6), st.integers(1, 6))
def test_variety_is_the_mean_over_every_order(scores, k):
    block, _ = ranking(np.reshape(scores, (2, 3)), hits=[0])
    tops = [order[:k] for order in every_order(scores)]
    expected = np.mean(
        [(len({cell // 3 for cell in top}), len({cell % 3 for cell in top})) for top in tops], 0
    )
    assert breakdown.distinct_in_top(block, best_cells(block, 6), k) == pytest.approx(tuple(expected))


@given(st.lists(st.integers(0, 3), min_size=2, max_size=30), st.integers(1, 40))
def test_a_short_list_is_the_start_of_the_whole_ranking(scores, count):
    block, _ = ranking(scores, hits=[1], excluded=[0])
    whole = sorted(range(1, len(scores)), key=lambda cell: -scores[cell])
    assert best_cells(block, count).tolist() == whole[:count]


@pytest.mark.parametrize("levels", [1, 3, 10**6])
@pytest.mark.parametrize("count", [1, 7, 500])
def test_the_best_cells_of_a_long_ranking_are_those_of_a_stable_sort(levels, count):
    block = np.random.default_rng(levels).integers(levels, size=(70, 90)).astype(np.float32)
    assert best_cells(block, count).tolist() == np.argsort(-block, axis=None, kind="stable")[:count].tolist()


def test_ranks_within_many_diseases_equal_a_count_of_the_misses_above():
    rng = np.random.default_rng(0)
    block, among = ranking(rng.integers(6, size=(9, 200)), hits=np.sort(rng.choice(1800, 300, replace=False)))
    misses = block.copy()
    misses.put(among.hits, -np.inf)
    rivals, own = misses[:, among.hits % 200], block.ravel()[among.hits]
    ranks = breakdown.ranks_within_disease(block, among)
    assert ranks.above.tolist() == (rivals > own).sum(axis=0).tolist()
    assert (ranks.tied - 1).tolist() == (rivals == own).sum(axis=0).tolist()


def test_within_a_disease_a_hit_competes_only_with_that_diseases_misses():
    scores = [[9, 1], [8, 5], [7, 3]]
    block, among = ranking(scores, hits=[0, 2, 5])
    assert breakdown.ranks_within_disease(block, among).reciprocal_ranks() == pytest.approx([1, 1, 1 / 2])
    assert breakdown.disease_shares(among).tolist() == [0.5, 0.5, 1]


def test_a_degree_band_is_ranked_on_its_own():
    block, among = ranking([[9, 1], [8, 5], [7, 3]], hits=[5], excluded=[1])
    ranks = breakdown.ranks_within_band(block, among, np.array([False, True]))
    assert (ranks.n_candidates, ranks.average_precision()) == (2, pytest.approx(0.5))
    assert breakdown.ranks_within_band(block, among, np.array([True, False])) is None
