import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import cosine_similarity

from kg_assets.ranking.auto import features, peers
from kg_assets.ranking.auto.features import Surroundings, feature_blocks
from kg_assets.ranking.links import incidence
from kg_assets_tests.models.graphs import small_graph, synthetic_splits

COSINE_RIDGE, SHARED_TARGETS, ONE_STEP_PATHS, TWO_STEP_PATHS = 1, 8, -2, -1


def evidence_of(graph, drugs=None, diseases=None):
    blocks = feature_blocks(
        incidence(graph.pairs, graph.shape),
        Surroundings.of(graph),
        drugs=np.arange(graph.n_drugs) if drugs is None else drugs,
        diseases=np.arange(graph.n_diseases) if diseases is None else diseases,
    )
    return np.concatenate([block.evidence for block in blocks], axis=1)


@pytest.mark.parametrize("n_peers", [12, 5])
def test_a_drug_is_regressed_on_the_best_known_other_drugs(n_peers, monkeypatch):
    monkeypatch.setattr(peers, "MAX_PEERS", n_peers)
    treats = (np.random.default_rng(0).random((12, 9)) < 0.4).astype(float)
    kernel = cosine_similarity(treats / np.maximum(treats.sum(axis=0), 1) ** 0.25)
    best_known = np.argsort(-treats.sum(axis=1), kind="stable")[:n_peers]
    found = evidence_of(small_graph(np.argwhere(treats), shape=treats.shape))[COSINE_RIDGE]
    for drug in range(12):
        rest = best_known[best_known != drug]
        ridge = KernelRidge(alpha=2, kernel="precomputed").fit(kernel[np.ix_(rest, rest)], treats[rest])
        np.testing.assert_allclose(found[drug], ridge.predict(kernel[[drug]][:, rest])[0], atol=1e-5)


def test_features_do_not_depend_on_the_size_of_a_block(monkeypatch):
    graph = synthetic_splits(drugs=40, diseases=30, proteins=60).known()
    whole = evidence_of(graph)
    monkeypatch.setattr(features, "BLOCK_PAIRS", 100)
    np.testing.assert_array_equal(evidence_of(graph), whole)


def test_the_features_of_some_pairs_are_those_that_they_have_among_all():
    graph = synthetic_splits(drugs=40, diseases=30, proteins=60).known()
    drugs, diseases = np.arange(1, 40, 3), np.arange(0, 30, 4)
    expected = evidence_of(graph)[:, drugs][:, :, diseases]
    np.testing.assert_allclose(evidence_of(graph, drugs, diseases), expected, atol=1e-5)


def test_paths_follow_any_relation_in_either_direction():
    others = [(5, "bound by", 0), (2, "involves", 5), (6, "near", 5), (6, "causes", 3)]
    evidence = evidence_of(small_graph([(1, 2)], shape=(2, 3), others=others, n_others=2))
    assert np.argwhere(evidence[ONE_STEP_PATHS]).tolist() == [[0, 0]]
    assert np.argwhere(evidence[TWO_STEP_PATHS]).tolist() == [[0, 1]]


def test_drugs_that_are_linked_to_each_other_are_alike():
    graph = small_graph([(0, 0), (2, 1)], shape=(3, 2), others=[(0, "resembles", 1)])
    assert np.argwhere(evidence_of(graph)[SHARED_TARGETS]).tolist() == [[1, 0]]
