from dataclasses import replace

import numpy as np
import pytest
from pydantic import TypeAdapter

from kg_assets.evaluation.candidates import candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.ranking.auto import network
from kg_assets.ranking.auto.apply import auto_scores, auto_shares, stack_scores
from kg_assets.ranking.auto.fit import fit_auto
from kg_assets.ranking.auto.recipe import STACK, AutoRecipe
from kg_assets.ranking.baselines import degree_scores, ease_scores, gene_similarity_scores
from kg_assets_tests.models.graphs import small_graph, synthetic_splits
from kg_assets_tests.tiny import noisy_scores

pytestmark = pytest.mark.filterwarnings("error")


def precision(scores, splits, kind="all"):
    among = candidates(splits, "test", kind)
    return HitRanks.of(among.take(scores), among).average_precision()


def weights(recipe):
    return {member.name: member.weight for member in recipe.members}


def fitted(splits, models):
    return fit_auto(splits.known(), splits.pairs("valid"), models, seed=0)


@pytest.fixture
def short_training(monkeypatch):
    monkeypatch.setattr(network, "STEPS", 100)


@pytest.fixture(scope="module")
def splits():
    return synthetic_splits()


@pytest.fixture(scope="module")
def models(splits):
    ease = ease_scores(splits.known())
    return {"fair": ease, "flat": np.ones_like(ease), "noise": noisy_scores(splits, signal=0, seed=0)}


@pytest.fixture(scope="module")
def recipe(splits, models):
    return fitted(splits, models)


def test_it_beats_ease_on_a_planted_mechanism(recipe, splits, models):
    scores = auto_scores(recipe, splits.known(), models)
    assert precision(scores, splits) > 1.08 * precision(models["fair"], splits)


def test_constant_and_random_models_are_left_out_with_a_reason(recipe):
    assert weights(recipe) == pytest.approx({STACK: 0.8, "fair": 0.2, "flat": 0, "noise": 0})
    reasons = {member.name: member.reason for member in recipe.members}
    assert "do not tell pairs apart" in reasons["flat"]
    assert "% of the best" in reasons["noise"]


def test_the_shares_add_up_to_the_score(recipe, splits, models):
    graph = splits.known()
    shares = auto_shares(recipe, graph, models, stack=stack_scores(recipe, graph))
    assert list(shares) == [STACK, "fair"]
    np.testing.assert_array_equal(sum(shares.values()), auto_scores(recipe, graph, models))


def test_the_scale_of_a_refitted_model_does_not_matter(recipe, splits, models):
    rescaled = auto_scores(recipe, splits.known(), {"fair": 50 * models["fair"] - 7})
    np.testing.assert_allclose(rescaled, auto_scores(recipe, splits.known(), models), atol=1e-4)


def test_the_same_recipe_ranks_better_once_the_graph_has_more_edges(recipe, splits):
    before, after = (
        precision(auto_scores(recipe, graph, {"fair": ease_scores(graph)}), splits)
        for graph in (splits.known("train"), splits.known("valid"))
    )
    assert after > before


def test_a_recipe_survives_json(recipe):
    adapter = TypeAdapter(AutoRecipe)
    assert adapter.validate_json(adapter.dump_json(recipe)) == recipe


def test_a_disease_that_loses_its_edges_is_ranked_by_the_stack_neither_first_nor_last(recipe, splits, models):
    graph = splits.known()
    disease = np.bincount(graph.pairs[:, 1]).argmax()
    lost = (graph.edges["relation"] == graph.target) & (graph.edges["tail"] == graph.n_drugs + disease)
    graph = replace(graph, edges=graph.edges.filter(~lost))
    stack = stack_scores(recipe, graph)
    assert not auto_shares(recipe, graph, models, stack=stack)["fair"][:, disease].any()
    scores = auto_scores(recipe, graph, models, stack=stack)
    assert 0.005 < np.mean(scores > scores[:, disease].max()) < 0.2


@pytest.mark.parametrize("by", ["disease", "drug"])
def test_unseen_nodes_are_ranked_better_than_by_the_baselines(by):
    splits = synthetic_splits(by)
    graph = splits.known()
    recipe = fitted(splits, {"model": noisy_scores(splits, signal=3, seed=0)})
    assert weights(recipe) == {STACK: 1, "model": 0}
    rivals = [
        precision(ranker(graph), splits, "unseen") for ranker in (degree_scores, gene_similarity_scores)
    ]
    assert precision(auto_scores(recipe, graph, {}), splits, "unseen") > max(rivals)


@pytest.mark.usefixtures("short_training")
def test_a_model_that_is_clearly_better_gets_more_than_the_usual_weight(splits):
    assert weights(fitted(splits, {"oracle": noisy_scores(splits, signal=5, seed=0)}))["oracle"] >= 0.5


@pytest.mark.usefixtures("short_training")
def test_the_same_seed_gives_the_same_recipe_whatever_the_order_of_the_models(splits, models):
    assert fitted(splits, models) == fitted(splits, dict(reversed(models.items())))


@pytest.mark.usefixtures("short_training")
@pytest.mark.parametrize(
    ("pairs", "valid", "shape"),
    [
        ([(0, 0)], [(1, 1)], (2, 2)),
        ([(0, 0), (0, 1), (1, 0)], [(1, 1)], (2, 2)),
        ([(0, 0), (1, 0), (2, 0)], [(3, 0)], (5, 1)),
        ([(i, i) for i in range(12)], [(i, i + 1) for i in range(6)], (12, 12)),
    ],
)
def test_a_tiny_graph_of_target_edges_alone_gets_finite_scores(pairs, valid, shape):
    graph = small_graph(pairs, shape=shape)
    models = {"degree": degree_scores(graph)}
    scores = auto_scores(fit_auto(graph, np.array(valid), models, seed=0), graph, models)
    assert (scores.shape, scores.dtype) == (shape, np.float32)
    assert np.isfinite(scores).all()
