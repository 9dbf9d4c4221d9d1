import numpy as np
import pytest

from kg_assets.evaluation import intervals
from kg_assets.evaluation.intervals import HEAD, Resampled, draw_weights
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.scores import best_cells
from kg_assets_tests.tiny import ranking

CHANCE = 0.7 * np.exp(-np.arange(5000) / 300)
"""That the candidate at each place of a ranking is a hit."""


def estimates(scores, labels):
    block, among = ranking(scores, np.flatnonzero(labels))
    head = best_cells(block, HEAD)
    resampled = Resampled(HitRanks.of(block, among), head[~labels[head]], draw_weights(labels.sum(), seed=0))
    return resampled.precision_at(100), resampled.average_precision()


@pytest.mark.parametrize("metric", [0, 1], ids=["precision", "average precision"])
def test_an_interval_covers_the_true_value_about_95_times_in_100(metric):
    rng = np.random.default_rng(0)
    found = [estimates(CHANCE, rng.random(len(CHANCE)) < CHANCE)[metric] for _ in range(150)]
    truth = np.mean([estimate.value for estimate in found])
    assert 0.9 <= np.mean([low <= truth <= high for low, high in (e.interval for e in found)]) <= 0.99


def test_replicates_do_not_depend_on_how_many_hits_are_taken_at_once(monkeypatch):
    labels = np.random.default_rng(0).random(len(CHANCE)) < CHANCE
    _, at_once = estimates(CHANCE, labels)
    monkeypatch.setattr(intervals, "_HITS_AT_ONCE", 7)
    np.testing.assert_allclose(estimates(CHANCE, labels)[1].replicates, at_once.replicates, rtol=1e-5)


def test_the_interval_of_a_difference_is_paired():
    rng = np.random.default_rng(0)
    labels = rng.random(len(CHANCE)) < CHANCE
    (_, ours), (_, near) = estimates(CHANCE, labels), estimates(CHANCE * rng.lognormal(0, 0.05, 5000), labels)
    assert (ours - ours).interval == (0, 0)
    assert np.ptp((ours - near).interval) < np.ptp(ours.interval) / 3
