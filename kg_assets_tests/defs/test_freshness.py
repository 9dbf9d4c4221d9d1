"""What is made again when something changes, and what is refused until then."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from kg_assets import api
from kg_assets.defs import launch
from kg_assets.defs.build import build_definitions
from kg_assets.defs.partitions import partition_key
from kg_assets.errors import UserError
from kg_assets.evaluation.candidates import View
from kg_assets.graph.indexed import Splits
from kg_assets.ranking.fitted import FittedEnsembles
from kg_assets.sources.registry import save_settings, update_settings
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import Slot
from kg_assets.store.results import read_ranking, read_rankings, read_triples
from kg_assets_tests.own_graph import BRIEF_TRAINING, edges_text, make


def store(folder, name="own"):
    return GraphStore.open(folder, name)


def test_nothing_is_made_twice(folder):
    assert make(folder) == []


def test_the_same_rows_in_another_order_or_twice_are_only_read_again(folder):
    rows = edges_text().splitlines()
    (folder.graphs / "own.tsv").write_text("\n".join([*reversed(rows), rows[0]]))
    assert make(folder) == ["source_kg", "normalized_kg"]


def test_adding_a_model_trains_only_that_model(folder):
    update_settings(folder, "own", {"training": {"models": ["distmult", "mure", "transe"]}})
    assert {name.partition("/")[2] or name for name in make(folder)} == {"transe", "ensemble", "metrics"}


def test_changing_an_ensemble_setting_retrains_nothing(folder):
    update_settings(folder, "own", {"ranking": {"aggregation": "mean", "top_k": {"count": 50}}})
    assert {name.partition("/")[0] for name in make(folder)} == {"normalized_top_k", "ensemble", "metrics"}


def test_after_the_source_changes_every_old_output_is_refused(folder):
    (folder.graphs / "own.tsv").write_text(edges_text(seed=1))
    with pytest.raises(UserError, match=r"source_kg of 'own' is out of date.*kg-assets run own"):
        store(folder).read("metrics", pl.DataFrame)
    launch.materialize(folder, "own", ["source_kg", "normalized_kg", "splits"])
    with pytest.raises(UserError, match="tuned_params/distmult of 'own' is out of date"):
        launch.materialize(folder, "own", ["ensemble"])


def test_results_outlive_their_source_file(folder):
    (folder.graphs / "own.tsv").unlink()
    assert store(folder).is_settled()


def test_a_damaged_output_is_refused_and_then_made_again_alone(folder):
    slot = Slot("score_matrix", "mure")
    [path] = (folder.root / "outputs/own" / str(slot)).rglob("*.parquet")
    path.write_bytes(path.read_bytes()[:-100] + bytes(100))
    with pytest.raises(UserError, match="damaged"):
        read_rankings(store(folder)).models["mure"]
    assert store(folder).drop_damaged() == [slot]
    assert {name for name in make(folder) if "top_k" not in name} == {str(slot)}


@pytest.mark.parametrize("step", ["training.train", "training.refit", "scoring.score_block"])
def test_a_model_that_fails_in_a_backfill_leaves_an_ensemble_of_the_others(folder, monkeypatch, step):
    monkeypatch.setattr(f"kg_assets.models.{step}", lambda *_, **__: 1 / 0)
    update_settings(folder, "own", {"training": {"overrides": {"mure": {"steps": 10}}}})
    job = build_definitions(folder).resolve_job_def("make_model")
    result = job.execute_in_process(
        partition_key=partition_key("own", "mure"), tags={"dagster/backfill": "x"}
    )
    assert "failed" in result.asset_materializations_for_node("normalized_top_k")[0].metadata
    launch.materialize(folder, "own", ["ensemble"])
    assert store(folder).read("ensemble", FittedEnsembles).members["ensemble-all"] == ["distmult"]


def test_a_graph_skips_a_model_that_it_does_not_use(folder):
    launch.materialize(folder, "own", ["tuned_params", "trained_model"], model="conve")
    assert not store(folder).was_made("trained_model/conve")


def test_splits_that_fail_a_check_are_not_stored(folder, monkeypatch):
    splits = store(folder).read("splits", Splits)
    leaky = Splits(**vars(splits) | {"train": pl.concat([splits.train, splits.test.head(1)])})
    monkeypatch.setattr("kg_assets.defs.assets.graph.split_graph", lambda *_: leaky)
    update_settings(folder, "own", {"split": {"seed": 1}})
    with pytest.raises(UserError, match="fails the check pairs_in_two_splits"):
        make(folder)
    assert store(folder).find(Slot("splits")) is None


def test_replacing_the_test_pairs_changes_no_weight_score_or_ranking(folder):
    own = store(folder)
    splits, rng = own.read("splits", Splits), np.random.default_rng(0)
    splits.nodes.write_csv(folder.graphs / "nodes.tsv", separator="\t")
    parts = {split: read_triples(own, split) for split in ("train", "valid", "test")}
    others = parts["test"].with_columns(
        tail=parts["test"]["tail"].gather(rng.permutation(len(parts["test"])))
    )
    for name, test in (("first", parts["test"]), ("second", others)):
        for split, edges in (parts | {"test": test}).items():
            edges.write_csv(folder.graphs / f"{name}-{split}.tsv", separator="\t")
        files = "".join(f'{split} = "{name}-{split}.tsv"\n' for split in parts)
        save_settings(folder, name, f'[source]\nnodes = "nodes.tsv"\n{files}{BRIEF_TRAINING}')
        make(folder, name, assets=("ensemble", "baseline_scores"))

    first, second = store(folder, "first"), store(folder, "second")
    assert not first.read("splits", Splits).test.equals(second.read("splits", Splits).test)
    for slot in (
        Slot(asset, model) for asset in ("trained_model", "score_matrix") for model in first.members
    ):
        assert first.require(slot).files == second.require(slot).files
    for ranker in read_rankings(first).rankers:
        rankings = (read_ranking(s, ranker, View("test", "all"), top=10**6) for s in (first, second))
        assert_frame_equal(*(ranking.drop("held_out") for ranking in rankings), check_exact=True)


def test_an_inverse_of_the_target_relation_changes_no_score(folder):
    rows = [row.split("\t") for row in edges_text().splitlines()]
    inverse = "".join(
        f"{tail}\ttreated_by\t{head}\n" for head, relation, tail in rows if relation == "treats"
    )
    before = store(folder).read("metrics", pl.DataFrame)
    (folder.graphs / "own.tsv").write_text(edges_text() + inverse)
    assert "ensemble" in make(folder)
    assert_frame_equal(store(folder).read("metrics", pl.DataFrame), before, check_exact=True)


def test_with_whole_diseases_held_out_the_report_leads_with_them_and_claims_no_enrichment(folder):
    update_settings(folder, "own", {"split": {"by": "disease"}, "training": {"models": ["mure"]}})
    make(folder, assets=("report",))
    figure = {"ranker": "ensemble-auto", "split": "test", "metric": "precision", "k": 100}
    hits = api.metrics("own", data=folder.root).filter(**figure, candidates="unseen")["value"].item() * 100
    assert f"{hits:.0f} of 100" in api.report("own", data=folder.root).read_text()
    assert api.predictions("own", data=folder.root)["enrichment"].is_null().all()
