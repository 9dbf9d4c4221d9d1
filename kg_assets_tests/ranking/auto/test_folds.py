import numpy as np
import pytest

from kg_assets.ranking.auto import folds
from kg_assets.ranking.auto.features import Surroundings
from kg_assets.ranking.auto.folds import edge_folds, examples_of, node_folds
from kg_assets_tests.models.graphs import synthetic_splits


@pytest.fixture(scope="module")
def graph():
    return synthetic_splits().known()


def examples(graph, known):
    rng = np.random.default_rng(0)
    return examples_of(edge_folds(graph, rng), Surroundings.of(graph), known=known, rng=rng)


def test_edge_folds_hide_each_edge_once(graph):
    made = list(edge_folds(graph, np.random.default_rng(0)))
    assert sorted(np.concatenate([fold.hidden for fold in made]).tolist()) == graph.pairs.tolist()
    for fold in made:
        assert sorted([*fold.kept.tolist(), *fold.hidden.tolist()]) == graph.pairs.tolist()


def test_a_node_fold_hides_only_edges_with_an_end_that_keeps_none(graph):
    made = list(node_folds(graph, np.random.default_rng(0)))
    assert len(made) == 10
    for fold in made:
        drug_stays, disease_stays = (np.isin(fold.hidden[:, end], fold.kept[:, end]) for end in (0, 1))
        assert not (drug_stays & disease_stays).any()


def test_the_weights_of_the_negatives_add_up_to_the_unknown_pairs(graph):
    found = examples(graph, graph.pairs)
    unknown = graph.n_drugs * graph.n_diseases - len(graph.pairs)
    assert found.weight[found.is_edge].tolist() == [1] * len(graph.pairs)
    assert found.weight[~found.is_edge].sum() == pytest.approx(10 * unknown, rel=0.03)


def test_a_known_pair_is_never_a_negative(graph):
    assert examples(graph, np.argwhere(np.ones(graph.shape))).is_edge.all()


def test_a_large_graph_gets_fewer_folds_over_fewer_nodes(graph, monkeypatch):
    monkeypatch.setattr(folds, "ENOUGH_HIDDEN", len(graph.pairs) // 10 + 2)
    monkeypatch.setattr(folds, "MAX_SIDE", 30)
    assert 30 * 30 < len(examples(graph, graph.pairs).is_edge) <= 2 * 30 * 30
