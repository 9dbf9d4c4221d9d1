"""Settings, stopping, recovery and models outside the ten."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from kg_assets.errors import UserError
from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.ranks import filtered_ranks
from kg_assets.models import checkpoint
from kg_assets.models.benchmark import learner
from kg_assets.models.benchmark.defaults import default_params
from kg_assets.models.benchmark.scoring import scorer_of, to_pykeen
from kg_assets.models.benchmark.validation import stopping_edges
from kg_assets.settings.benchmark.training import BenchmarkTraining
from kg_assets_tests.models.benchmark.graphs import grouped_graph, trained_on

GRAPH, VALID = grouped_graph()


class Killed(BaseException):
    pass


@pytest.fixture
def _frequent_checks(monkeypatch):
    monkeypatch.setattr(learner, "STEPS_BETWEEN_CHECKS", 2)
    monkeypatch.setattr(checkpoint, "EVERY_SECONDS", 0)


def test_a_models_own_overrides_beat_those_for_all_and_reach_no_other_model():
    shared = {"all": {"passes": 2, "dimension": 8}}
    settings = BenchmarkTraining(overrides=shared | {"ComplEx": {"passes": 5}})
    params = default_params(GRAPH, settings.for_model("complex"))
    assert (params.steps, params.dimension) == (5, 8)
    assert settings.for_model("mure") == BenchmarkTraining(overrides=shared).for_model("mure")


def test_another_seed_gives_other_weights():
    first, second = (trained_on(GRAPH, "distmult", seed=seed).weights for seed in (0, 1))
    assert not any(np.array_equal(first[name], second[name]) for name in first if "_embeddings" in name)


@pytest.mark.usefixtures("_frequent_checks")
def test_training_stops_early_and_keeps_the_weights_of_its_best_check():
    trained = trained_on(GRAPH, "complex", valid=VALID, passes=500, learning_rate=0.3)
    assert trained.best_pass < trained.curve["pass"][-1] < 500
    ranks = filtered_ranks(scorer_of(trained, device="cpu"), VALID, KnownEdges.of(GRAPH.nodes, GRAPH.triples))
    assert np.mean(1 / ranks) == pytest.approx(trained.curve["valid_mrr"].max())


def test_without_validation_edges_every_pass_is_made():
    trained = trained_on(GRAPH, "complex", passes=4)
    assert (trained.best_pass, trained.curve["valid_mrr"].to_list()) == (4, [None])


def test_a_graph_with_more_relations_is_validated_on_fewer_edges():
    def sampled(relations):
        graph, valid = grouped_graph(nodes=20_000, edges=30_000, relations=relations)
        params = default_params(graph, BenchmarkTraining().for_model("complex"))
        return len(stopping_edges(graph, valid, params))

    assert 200 <= sampled(1000) < sampled(1) <= 2000


@pytest.mark.usefixtures("_frequent_checks")
@pytest.mark.parametrize("model", ["rotate", "ermlp"])
def test_killed_training_goes_on_to_the_weights_of_an_undisturbed_one(tmp_path, monkeypatch, model):
    def train():
        options = {"passes": 4, "negatives": 16, "batch_size": 128, "checkpoint": tmp_path / "state"}
        return trained_on(GRAPH, model, valid=VALID, **options)

    def advance(self, passes, real=learner.SoftmaxLearner.advance):
        calls.append(passes)
        if len(calls) == 3:
            raise Killed
        return real(self, passes)

    undisturbed, calls = train(), []
    monkeypatch.setattr(learner.SoftmaxLearner, "advance", advance)
    with pytest.raises(Killed):
        train()
    resumed = train()
    assert len(calls) == 5
    assert resumed.curve.equals(undisturbed.curve)
    np.testing.assert_equal(resumed.weights, undisturbed.weights)
    assert not list(tmp_path.iterdir())


def test_training_that_runs_out_of_memory_goes_on_with_fewer_negatives(monkeypatch):
    widths = []

    def loss(batch, *, real=learner.softmax_loss, **scores):
        if len(batch.negatives) > 20:
            raise torch.OutOfMemoryError
        widths.append(len(batch.negatives))
        return real(batch, **scores)

    monkeypatch.setattr(learner, "softmax_loss", loss)
    assert trained_on(GRAPH, "distmult", negatives=64).best_pass == len(widths) == 3


def test_a_model_that_diverges_fails_with_the_setting_to_change():
    with pytest.raises(UserError, match=r"NaN or infinite.*\[benchmark\.training\.overrides\.complex\]"):
        trained_on(GRAPH, "complex", learning_rate=1e30)


def test_a_single_edge_trains():
    graph = replace(GRAPH, nodes=GRAPH.nodes[:2], relations=["r"], triples=np.array([[0, 0, 1]]))
    scorer = scorer_of(trained_on(graph, "complex", passes=30), device="cpu")
    assert scorer("tail", np.array([0]), 0, np.arange(2)).argmax() == 1


def test_a_model_outside_the_ten_trains_and_scores_through_pykeen():
    trained = trained_on(GRAPH, "tucker", valid=VALID, passes=1)
    model, _ = to_pykeen(trained, GRAPH)
    scorer, edge = scorer_of(trained, device="cpu"), np.array([[5, 2, 7]])
    scores = [scorer("tail", edge[:, 0], 2, edge[:, 2]), scorer("head", edge[:, 2], 2, edge[:, 0])]
    np.testing.assert_allclose(scores, model.predict_hrt(torch.tensor(edge)).item(), atol=1e-5)
