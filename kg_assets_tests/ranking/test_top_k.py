import numpy as np
import pytest
from scipy.special import expit

from kg_assets.ranking.top_k import Kept, kept_count
from kg_assets.settings.ranking import TopK
from kg_assets_tests.tiny import ranking


def kept_values(scores, top_k, excluded=()):
    block, among = ranking(scores, hits=[], excluded=excluded)
    kept = Kept.of(block, kept_count(among.count, top_k))
    return dict(zip(kept.cells.tolist(), kept.values(top_k).tolist(), strict=True))


@pytest.mark.parametrize(
    ("n_candidates", "percentile"), [(28_409, 95), (28_671, 95), (156_422, 95), (1_350_000, 99)]
)
def test_the_default_cut_is_the_papers_on_its_two_graphs(n_candidates, percentile):
    scores = np.arange(n_candidates)
    assert kept_count(n_candidates, TopK()) == np.sum(scores >= np.percentile(scores, percentile))


def test_the_default_cut_never_shrinks_as_a_graph_grows():
    counts = [kept_count(n, TopK()) for n in (3, 500, 2000, 10**5, 500_000, 10**6, 10**8)]
    assert counts == [3, 500, 500, 5000, 10_000, 10_000, 10**6]


@pytest.mark.parametrize(
    ("normalization", "values"),
    [("min-max", [1, 0.5, 0]), ("sigmoid", expit([1, 0.5, 0])), ("position", [1, 2 / 3, 1 / 3])],
)
def test_the_kept_scores_are_rescaled_as_in_the_paper(normalization, values):
    found = kept_values([99, 2, 6, 0, 4], TopK(count=3, normalization=normalization), excluded=[0])
    assert found == pytest.approx(dict(zip([2, 4, 1], values, strict=True)))


def test_with_no_cut_the_sigmoid_is_of_the_raw_score():
    found = kept_values([-200, 3], TopK(percentile=0, normalization="sigmoid"))
    assert found == pytest.approx({0: 0, 1: expit(3)})


def test_pairs_that_tie_at_the_cut_are_all_kept_with_one_value():
    assert kept_values([1, 5, 3, 3], TopK(count=2, normalization="position")) == {1: 1, 2: 0.5, 3: 0.5}


@pytest.mark.parametrize("normalization", ["min-max", "sigmoid", "position"])
def test_a_model_that_ties_everything_keeps_nothing(normalization):
    assert kept_values([7, 1, 1, 1], TopK(count=2, normalization=normalization), excluded=[0]) == {}
