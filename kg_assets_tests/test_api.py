import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from pykeen.predict import predict_target

from kg_assets import api
from kg_assets.graph.indexed import Splits
from kg_assets.scores import Matrix


def test_a_script_with_no_main_guard_can_run_a_graph(demo_copy, tmp_path):
    (script := tmp_path / "script.py").write_text(
        f"from kg_assets import api\nprint(api.run(models=['mure'], data={str(demo_copy.root)!r}))"
    )
    ended = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert ended.stdout.strip() == str(demo_copy.folder.reports / "demo.html")
    assert "distmult" not in api.metrics("demo", data=demo_copy.root)["ranker"]


def test_a_failed_run_raises_its_message(tmp_path):
    with pytest.raises(api.UserError, match=r"^No graph is called 'dmo'"):
        api.run("dmo", data=tmp_path)


def test_a_ranker_s_rank_counts_the_new_pairs_that_it_puts_higher(demo_run):
    store, rows = demo_run.store(), api.predictions("demo", top=10**6, data=demo_run.root)
    splits, scores = store.read("splits", Splits), store.read("refit_scores", Matrix, "mure")
    number = {node: place for place, node in enumerate(splits.nodes["id"])}
    own = np.array(
        [scores[number[drug], number[disease] - splits.n_drugs] for _, drug, disease, *_ in rows.rows()]
    )
    found = api.explain("demo", rows["drug"][40], rows["disease"][40], data=demo_run.root)
    assert found.rankers.filter(ranker="mure")["rank"].item() == (own > own[40]).sum() + 1


def test_pykeen_predicts_with_a_trained_model_as_the_pipeline_scored(demo_run):
    store, (model, triples) = demo_run.store(), api.pykeen_model("demo", "MuRE", data=demo_run.root)
    splits = store.read("splits", Splits)
    ids = splits.nodes["id"]
    found = predict_target(model, head=ids[0], relation="treats", triples_factory=triples).df
    scores = pl.DataFrame(found[["tail_id", "score"]].to_dict("list")).sort("tail_id")["score"]
    expected = store.read("score_matrix", Matrix, "mure")[0]
    assert np.corrcoef(scores.slice(splits.n_drugs, splits.n_diseases), expected)[0, 1] == pytest.approx(1)
    with pytest.raises(api.UserError, match="has no model 'hole'"):
        api.pykeen_model("demo", "hole", data=demo_run.root)
