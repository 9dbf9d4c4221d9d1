import numpy as np
import pytest

from kg_assets.evaluation.metrics import HitRanks
from kg_assets.ranking.predictions.enrichment import enrichment_by_depth
from kg_assets.ranking.predictions.specificity import specificity
from kg_assets_tests.tiny import ranking


def test_enrichment_is_the_rate_of_hits_in_a_band_over_their_rate_overall():
    bands = enrichment_by_depth(HitRanks.of(*ranking(-np.arange(300), hits=[0, 1, 29, 30, 299])))
    assert bands.select("first", "last", "held_out").rows() == [(1, 30, 3), (31, 100, 1), (101, 300, 1)]
    assert bands["enrichment"].to_list() == pytest.approx([3 / 30 * 60, 1 / 70 * 60, 1 / 200 * 60])


def test_a_ranking_of_ties_is_enriched_nowhere():
    bands = enrichment_by_depth(HitRanks.of(*ranking(np.zeros(300), hits=[0, 1, 2])))
    assert bands["enrichment"].to_list() == pytest.approx([1, 1, 1])


def test_a_pair_that_popularity_does_not_explain_is_more_specific_than_the_top_pair():
    rng = np.random.default_rng(100)
    drugs, diseases = np.sort(rng.lognormal(size=(2, 200)))
    scores = np.outer(drugs, diseases).astype(np.float32)
    scores[100, 100] = np.quantile(scores, 0.99)
    found = specificity(scores)
    assert found[100, 100] > 2
    assert found[-1, -1] < 1
    assert np.abs(found).mean() < 0.05


def test_tied_scores_are_equally_specific_wherever_they_stand():
    assert not specificity(np.zeros((5, 4), np.float32)).any()
