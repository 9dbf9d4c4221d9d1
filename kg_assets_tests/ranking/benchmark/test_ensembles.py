from dataclasses import replace

import numpy as np
import pytest

from kg_assets.evaluation.benchmark import tiles
from kg_assets.evaluation.benchmark.evaluated import evaluate
from kg_assets.evaluation.benchmark.known import KnownEdges
from kg_assets.evaluation.benchmark.ranks import filtered_ranks
from kg_assets.evaluation.benchmark.table import metrics_table
from kg_assets.ranking.benchmark.ensembles import evaluate_ensembles
from kg_assets.ranking.benchmark.rivals import Rivals
from kg_assets.ranking.benchmark.weights import Blends
from kg_assets_tests.evaluation.benchmark.cases import looking_up, random_splits

TRUTH, *NOISE = np.random.default_rng(1).standard_normal((4, 2, 150, 150), dtype=np.float32)
SPLITS = random_splits(truth=TRUTH)
GOOD = {"a": looking_up(TRUTH + NOISE[0]), "b": looking_up(1000 * (TRUTH + NOISE[1]) + 7)}
BROKEN = {"flat": looking_up(TRUTH * 0 + 3), "nan": looking_up(TRUTH * np.nan)}


def mrrs(results):
    return dict(metrics_table(results).filter(relation="all", metric="mrr").select("model", "value").rows())


def test_two_models_on_different_scales_beat_either_and_noise_is_dropped():
    found = evaluate_ensembles({**GOOD, "noise": looking_up(NOISE[2])}, SPLITS)
    weights = {member.name: member.weight for member in found.members}
    assert weights == {"a": pytest.approx(0.5, abs=0.2), "b": pytest.approx(0.5, abs=0.2), "noise": 0}
    singles = mrrs({name: evaluate(scorer, SPLITS) for name, scorer in GOOD.items()})
    assert mrrs(found.results)["ensemble-auto"] > 1.2 * max(singles.values())


def test_constant_and_broken_models_change_neither_ensemble():
    found = evaluate_ensembles(BROKEN | GOOD, SPLITS)
    assert found.positives.equals(evaluate_ensembles(GOOD, SPLITS, threads=2).positives)
    reasons = [member.reason for member in found.members if member.spread is None]
    assert reasons == ["Its scores are all the same.", "Its scores are not finite."]


def test_the_test_split_does_not_steer_the_weights():
    other = replace(SPLITS, test=SPLITS.negatives.drop("split", "sampled"), also_true=SPLITS.test)
    assert evaluate_ensembles(GOOD, other).members == evaluate_ensembles(GOOD, SPLITS).members


def test_without_validation_edges_all_models_weigh_alike():
    found = mrrs(evaluate_ensembles(GOOD, replace(SPLITS, valid=SPLITS.valid.clear())).results)
    assert found["ensemble-auto"] == found["ensemble-all"]


def test_one_usable_model_makes_no_ensemble():
    assert evaluate_ensembles({"a": GOOD["a"], **BROKEN}, SPLITS).results == {}


def test_the_closest_rivals_give_a_well_placed_answer_its_true_rank(monkeypatch):
    monkeypatch.setattr(tiles, "WIDTH", 64)
    edges, known = SPLITS.triples("valid"), KnownEdges.for_validation(SPLITS)
    rivals = Rivals.of(Blends(list(GOOD.values()), np.eye(2)), edges, known, against="all", threads=1)
    near = np.sort(1 / rivals.reciprocal_ranks(np.array([1.0, 0])))
    true = np.sort(filtered_ranks(GOOD["a"], edges, known), axis=None)
    assert near[true <= 48] == pytest.approx(true[true <= 48])
