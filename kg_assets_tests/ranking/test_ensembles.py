import numpy as np
import pytest
from scipy.special import expit

from kg_assets.evaluation.candidates import View, candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.ranking import grid, study
from kg_assets.ranking.aggregation import add_up, product_of_experts
from kg_assets.ranking.ensembles import best_five, paper_ensembles
from kg_assets.ranking.top_k import normalize_top_k
from kg_assets.settings.ranking import TopK
from kg_assets_tests.tiny import noisy_scores, random_splits, ranking

SPLITS = random_splits()
MODELS = {f"m{signal}": noisy_scores(SPLITS, signal / 2, seed=signal) for signal in range(7)}
VIEW = View("test", "paper")
AMONG = candidates(SPLITS, *VIEW)


def ensemble(models, top_k, aggregation):
    tables = {name: normalize_top_k(scores, SPLITS, top_k) for name, scores in models.items()}
    return paper_ensembles({"all": list(models)}, models, tables, SPLITS, aggregation)[VIEW.key("all")]


def test_the_mean_is_over_the_models_that_kept_the_pair():
    _, among = ranking([0, 0, 0, 0], hits=[], excluded=[3])
    kept = [(np.array([0, 1]), np.float32([1, 0.5])), (np.array([0]), np.float32([0]))]
    assert add_up(kept, among, mean=False).tolist() == [[1, 0.5, 0, -np.inf]]
    assert add_up(kept, among, mean=True).tolist() == [[0.5, 0.5, 0, -np.inf]]


def test_the_product_of_experts_adds_up_to_one_over_the_candidates():
    (first, among), (second, _) = (ranking(scores, [], excluded=[2]) for scores in ([1, -2, 9], [0.5, 3, 9]))
    product = expit([1, -2]) * expit([0.5, 3])
    assert np.exp(product_of_experts([first, second], among))[0] == pytest.approx(
        [*product / product.sum(), 0]
    )


def test_the_product_of_experts_orders_pairs_whose_product_underflows():
    block, among = ranking([-900, -800], hits=[])
    scores = product_of_experts([block] * 10, among)[0]
    assert -np.inf < scores[0] < scores[1]


def test_ensemble_all_is_the_sum_of_min_max_scores_above_the_percentile():
    expected = np.where(np.isfinite(AMONG.take(MODELS["m0"])), 0, -np.inf)
    for scores in MODELS.values():
        block = AMONG.take(scores)
        kept = block >= np.percentile(block[np.isfinite(block)], 95)
        expected[kept] += (block[kept] - block[kept].min()) / np.ptp(block[kept])
    assert ensemble(MODELS, TopK(percentile=95), "sum") == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("aggregation", ["sum", "mean", "product"])
def test_a_model_that_ties_everything_changes_no_ensemble(aggregation):
    with_flat = MODELS | {"flat": np.ones((30, 20), np.float32)}
    top_k = TopK(count=50, normalization="position")
    assert ensemble(with_flat, top_k, aggregation) == pytest.approx(
        ensemble(MODELS, top_k, aggregation), abs=1e-4
    )


def test_the_best_five_are_chosen_on_validation_alone():
    cheat = MODELS["m0"].copy()
    cheat[tuple(SPLITS.pairs("test").T)] += 99
    assert set(best_five(MODELS | {"m0": cheat}, SPLITS)) == {"m2", "m3", "m4", "m5", "m6"}


def test_each_row_of_the_grid_is_the_ensemble_with_those_settings():
    table = grid.ensemble_grid(MODELS, {"all": list(MODELS)}, SPLITS)
    rows = table.filter(split="test", metric="average_precision")
    assert len(rows) == 5 * 3 * 2 + 1
    for cut, normalization, aggregation, found in rows["cut", "normalization", "aggregation", "value"].rows():
        top_k = grid.CUTS[cut].model_copy(update={"normalization": normalization})
        assert found == pytest.approx(
            HitRanks.of(ensemble(MODELS, top_k, aggregation), AMONG).average_precision()
        )


def test_score_distributions_count_every_candidate_and_every_kept_pair():
    table = study.score_distributions(MODELS, SPLITS, TopK(count=40)).filter(model="m1")
    assert [table.filter(stage=stage)["count"].sum() for stage in ("raw", "normalized")] == [AMONG.count, 40]
