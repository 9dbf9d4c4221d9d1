import numpy as np
import pytest
import torch

from kg_assets.errors import UserError
from kg_assets.evaluation.candidates import candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.models.device import use_device
from kg_assets.models.export import to_pykeen
from kg_assets.models.loop_learner import LoopLearner
from kg_assets.models.names import check_model_names
from kg_assets.models.scoring import score_matrix
from kg_assets.models.training import refit
from kg_assets.models.validation import stopping_candidates
from kg_assets.ranking.baselines import degree_scores
from kg_assets_tests.models.graphs import synthetic_splits, trained_on


def precision(scores, among):
    return HitRanks.of(among.take(scores), among).average_precision()


@pytest.fixture(scope="module")
def mure(splits):
    return trained_on(splits.known(), splits.pairs("valid"), "mure", steps=2000)


def test_training_stops_early_and_keeps_the_weights_of_the_best_step(mure, splits):
    best = mure.curve.sort("valid_ap").row(-1, named=True)
    assert best["step"] == mure.best_step < mure.curve["step"].max() < 2000
    among = stopping_candidates(splits.known(), splits.pairs("valid"))
    assert precision(score_matrix(mure, device="cpu"), among) == pytest.approx(best["valid_ap"])


def test_a_refit_on_the_same_edges_gives_the_same_model(mure, splits):
    again = refit(splits.known(), mure, device="cpu")
    np.testing.assert_array_equal(score_matrix(again, device="cpu"), score_matrix(mure, device="cpu"))


def test_a_refit_learns_the_added_edges_in_as_many_steps(mure, splits):
    again = refit(splits.known("test"), mure, device="cpu")
    test = candidates(splits, "test", "all")
    before, after = (precision(score_matrix(model, device="cpu"), test) for model in (mure, again))
    assert after > before
    assert again.best_step == mure.best_step
    assert again.curve["valid_ap"].is_null().all()


@pytest.mark.parametrize("by", ["disease", "drug"])
@pytest.mark.parametrize("name", ["transe", "distmult"])
def test_nodes_without_a_target_edge_are_ranked_by_their_proteins(by, name):
    splits = synthetic_splits(by)
    trained = trained_on(splits.known(), splits.pairs("valid"), name, steps=100)
    unseen = candidates(splits, "test", "unseen")
    degree = precision(degree_scores(splits.known()), unseen)
    assert precision(score_matrix(trained, device="cpu"), unseen) > 2 * degree


def test_a_graph_too_large_for_one_block_is_learned_from_samples():
    splits = synthetic_splits(drugs=900, diseases=1400, proteins=2000)
    trained = trained_on(splits.known(), splits.pairs("valid"), "transe", steps=40, dimension=32)
    test = candidates(splits, "test", "all")
    degree = precision(degree_scores(splits.known()), test)
    assert precision(score_matrix(trained, device="cpu"), test) > 10 * degree


@pytest.mark.parametrize("name", ["rotate", "conve", "tucker", "compgcn"])
def test_pykeens_own_loop_trains_the_ten_and_any_other_model(tiny, name):
    trained = trained_on(tiny.known(), tiny.pairs("valid"), name, recipe="paper", steps=1, dimension=16)
    model, _ = to_pykeen(trained, tiny.known())
    triple = torch.tensor([[3, trained.relations.index("treats"), tiny.n_drugs + 5]])
    assert trained.curve["step"].to_list() == [1]
    assert score_matrix(trained, device="cpu")[3, 5] == pytest.approx(
        model.predict_hrt(triple).item(), abs=1e-4
    )


def test_pykeens_loop_goes_on_from_one_check_to_the_next(tiny, monkeypatch):
    monkeypatch.setattr(LoopLearner, "interval", 2)
    curve = trained_on(tiny.known(), [], "transe", recipe="paper", steps=3, dimension=8, batch_size=16).curve
    assert curve["step"].to_list() == [2, 3]
    assert curve["loss"][1] < curve["loss"][0]


def test_a_model_that_diverges_fails_with_the_setting_to_change(tiny):
    with pytest.raises(UserError, match=r"distmult .* NaN .* 'learning_rate'"):
        trained_on(tiny.known(), tiny.pairs("valid"), "distmult", learning_rate=1e30)


def test_weights_that_are_not_numbers_give_no_score_matrix(tiny):
    trained = trained_on(tiny.known(), [], "transe", steps=1)
    trained.weights["entity_representations.0._embeddings.weight"][2] = np.nan
    with pytest.raises(UserError, match="NaN"):
        score_matrix(trained, device="cpu")


def test_a_dimension_that_conve_cannot_fold_into_an_image_is_explained(tiny):
    with pytest.raises(UserError, match="conve with dimension 7"):
        trained_on(tiny.known(), [], "conve", dimension=7)


def test_a_model_is_not_exported_with_another_graphs_ids(mure, tiny):
    with pytest.raises(UserError, match="another graph"):
        to_pykeen(mure, tiny.known())


def test_a_misspelt_model_gets_a_suggestion():
    check_model_names(["mure", "tucker"])
    with pytest.raises(UserError, match="Did you mean 'distmult'"):
        check_model_names(["mure", "distmul"])


def test_without_cuda_auto_is_the_cpu_and_cuda_is_refused(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert use_device("auto", 1) == "cpu"
    with pytest.raises(UserError, match="no CUDA device"):
        use_device("cuda", 1)
