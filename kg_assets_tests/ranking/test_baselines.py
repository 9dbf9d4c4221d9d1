import numpy as np
import pytest
from sklearn.linear_model import Ridge

from kg_assets.ranking.baselines import baseline_scores
from kg_assets_tests.models.graphs import small_graph


def graph_of(treats, **context):
    return small_graph(np.argwhere(treats), shape=np.shape(treats), **context)


def ridge_of_each_column_on_the_rest(matrix):
    columns = []
    for j in range(matrix.shape[1]):
        rest = np.delete(matrix, j, axis=1)
        columns.append(Ridge(alpha=30, fit_intercept=False).fit(rest, matrix[:, j]).predict(rest))
    return np.column_stack(columns)


@pytest.mark.parametrize("shape", [(12, 7), (7, 12)])
def test_ease_is_ridge_regression_in_both_directions(shape):
    treats = (np.random.default_rng(0).random(shape) < 0.4).astype(float)
    treats[0] = treats[:, 0] = 0
    expected = ridge_of_each_column_on_the_rest(treats) + ridge_of_each_column_on_the_rest(treats.T).T
    scores = baseline_scores(graph_of(treats)).matrices["ease"]
    assert scores.dtype == np.float32
    np.testing.assert_allclose(scores, expected, atol=1e-5)


def test_degree_orders_the_drugs_of_an_untreated_disease():
    scores = baseline_scores(graph_of([[1, 1, 0], [1, 0, 0]])).matrices["degree"]
    assert scores.tolist() == [[9, 6, 3], [6, 4, 2]]


def test_a_disease_borrows_drugs_by_the_cosine_of_gene_sets_in_either_direction():
    genes = [(2, "involves", 5), (6, "causes", 3), (5, "causes", 4), (4, "involves", 5)]
    genes += [(4, "involves", gene) for gene in (7, 8, 9)]
    graph = graph_of([[1, 0, 0], [0, 1, 0]], others=genes, n_others=5)
    assert baseline_scores(graph).matrices["gene-similarity"].tolist() == [[0, 0, 0.5], [0, 0, 0]]
