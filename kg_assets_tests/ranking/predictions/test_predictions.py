from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl
import pytest

from kg_assets.errors import UserError
from kg_assets.ranking.ensembles import fit_ensembles
from kg_assets.ranking.predictions import changes
from kg_assets.ranking.predictions.build import make_predictions
from kg_assets.ranking.predictions.lookup import find
from kg_assets.ranking.predictions.rows import best_pairs, named_rows
from kg_assets.ranking.top_k import normalize_top_k
from kg_assets.settings.about import AboutSettings
from kg_assets.settings.ranking import TopK
from kg_assets_tests.tiny import noisy_scores, random_splits

ABOUT, TOP_K = AboutSettings(), TopK(count=50)
SPLITS = random_splits()
MODELS = {"a": noisy_scores(SPLITS, 2, seed=100), "b": noisy_scores(SPLITS, 1, seed=101)}
NAMES = {"d0": "Aspirin", "d1": "Twin", "d2": "twin", "d3": "D4", "x0": "Type 2 diabetes"}


@pytest.fixture(scope="module")
def ensembles():
    kept = {name: normalize_top_k(scores, SPLITS, TOP_K) for name, scores in MODELS.items()}
    return fit_ensembles(MODELS, kept, SPLITS, aggregation="sum", seed=0)


def predict(ensembles, splits):
    nodes = splits.nodes.with_columns(name=pl.col("id").replace(NAMES))
    return make_predictions(ensembles, MODELS, splits, nodes=nodes, top_k=TOP_K)


@pytest.fixture(scope="module")
def predictions(ensembles):
    return predict(ensembles, SPLITS)


def rows(predictions, top=10_000, **which):
    return named_rows(predictions, best_pairs(predictions, top, **which), ABOUT)


def edges_of(pairs, relation):
    ends = {"head": pairs[:, 0], "relation": relation, "tail": pairs[:, 1] + SPLITS.n_drugs}
    return pl.DataFrame(ends).cast({pl.Int64: pl.UInt32})


def test_every_unknown_pair_is_ranked_once_by_score(predictions):
    found, known = rows(predictions), {(f"d{i}", f"x{j}") for i, j in SPLITS.known("test").pairs}
    assert found["rank"].to_list() == list(range(1, 600 - 180 + 1))
    assert found["score"].is_sorted(descending=True)
    assert len(known | set(found.select("drug", "disease").rows())) == 600


def test_ranks_within_a_disease_or_drug_follow_the_overall_ranking(predictions):
    found = rows(predictions)
    for end in ("drug", "disease"):
        assert found.select((pl.col("rank").rank().over(end) == pl.col(f"rank_in_{end}")).all()).item()
    assert rows(predictions, 5, disease=3).equals(found.filter(disease="x3").head(5))
    assert rows(predictions, 5, drug=7).equals(found.filter(drug="d7").head(5))
    assert rows(predictions, least_specificity=0.7).equals(found.filter(pl.col("specificity") >= 0.7))


def test_tied_pairs_are_in_order_of_position(ensembles, monkeypatch):
    ties = np.zeros((30, 20), np.float32)
    monkeypatch.setattr("kg_assets.ranking.predictions.build.auto_scores", lambda *_, **__: ties)
    pairs = best_pairs(predict(ensembles, SPLITS), 1000).tolist()
    assert pairs == sorted(pairs)


def test_a_model_agrees_with_the_new_pairs_in_its_own_top_k(predictions):
    drugs, diseases = best_pairs(predictions, 10_000).T
    own = np.stack([scores[drugs, diseases] for scores in MODELS.values()])
    expected = (own >= np.sort(own)[:, [-50]]).sum(axis=0)
    assert rows(predictions)["models_agreeing"].to_list() == expected.tolist()


def test_an_annotated_pair_is_not_new(ensembles, predictions):
    best = best_pairs(predictions, 1)
    annotated = predict(ensembles, replace(SPLITS, annotations=edges_of(best, "palliates")))
    assert best.tolist()[0] not in best_pairs(annotated, 10_000).tolist()
    assert named_rows(annotated, best, ABOUT).select("rank", "enrichment").row(0) == (None, None)


def test_a_graph_that_lists_every_pair_has_no_predictions(ensembles, predictions):
    everything = edges_of(best_pairs(predictions, 10_000), "palliates")
    assert rows(predict(ensembles, replace(SPLITS, annotations=everything))).is_empty()


def test_changes_name_what_entered_what_left_and_what_the_source_confirms(ensembles, predictions):
    before, (first, second) = rows(predictions), np.split(best_pairs(predictions, 2), 2)
    train = pl.concat([SPLITS.train, edges_of(first, "treats")])
    now = predict(ensembles, replace(SPLITS, train=train, annotations=edges_of(second, "palliates")))
    earlier = changes.Earlier(date(2020, 1, 1), changes.rows_to_keep(predictions))
    found = changes.changes_since([earlier], now, ABOUT)

    def pairs(table):
        return set(table.select("drug", "disease").rows())

    assert pairs(found.confirmed) == pairs(before.head(1))
    assert pairs(found.entered) == pairs(rows(now, 100)) - pairs(before.head(100))
    assert pairs(found.left) == pairs(before.head(100)) - pairs(rows(now, 100))
    assert found.left.select("rank", "wording").head(2).rows() == [(None, "treats"), (None, "palliates")]


@pytest.mark.parametrize(("text", "position"), [("d0", 0), ("D0", 0), (" aSPIRIN ", 0), ("d4", 4)])
def test_a_drug_is_found_by_id_or_name_in_any_case(predictions, text, position):
    assert find(predictions, "drug", text) == position


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("drug", "asprin", r"Did you mean 'Aspirin' \(d0\)\?"),
        ("disease", "diabetes", r"Did you mean 'Type 2 diabetes' \(x0\)\?"),
        ("drug", "TWIN", r"names 2 drugs.*'Twin' \(d1\), 'twin' \(d2\)"),
        ("disease", "aspirin", "is a drug"),
        ("drug", "qqq(", "Give an id or a name"),
    ],
)
def test_a_name_that_does_not_settle_it_gets_advice(predictions, kind, text, message):
    with pytest.raises(UserError, match=message):
        find(predictions, kind, text)
