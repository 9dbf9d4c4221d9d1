"""The benchmark's assets beside the drug-disease pipeline's."""

import numpy as np
import polars as pl
import pytest

from kg_assets import api
from kg_assets.defs import launch
from kg_assets.defs.automation import observe
from kg_assets.errors import UserError
from kg_assets.sources.registry import update_settings
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import BENCHMARK, Slot
from kg_assets.store.overview import overview
from kg_assets_tests.defs.test_automation import Daemon
from kg_assets_tests.own_graph import edges_text, make

REPORT = ("benchmark_report",)


def store(folder):
    return GraphStore.open(folder, "own", BENCHMARK)


@pytest.fixture
def both(folder):
    brief = {"training": {"overrides": {"all": {"passes": 2, "dimension": 8}}}}
    update_settings(folder, "own", {"benchmark": brief})
    assert "source_kg" not in make(folder, assets=REPORT)
    return folder


def test_each_pipeline_leaves_the_other_up_to_date_and_they_share_one_report(both):
    assert make(both) == []
    assert 'id="predictions"' not in api.report("own", data=both.root).read_text()
    make(both, assets=("report",))
    assert make(both, assets=REPORT) == []
    page = api.report("own", data=both.root).read_text()
    assert 'id="predictions"' in page
    assert page.count('id="benchmark"') == 1

    update_settings(both, "own", {"benchmark": {"against": "type"}})
    assert overview(both).filter(kg="own").select("state", "benchmark").row(0) == (
        "up to date",
        "out of date",
    )
    assert 'id="benchmark"' not in api.report("own", data=both.root).read_text()
    with pytest.raises(UserError, match=r"out of date.*kg-assets benchmark own"):
        store(both).read("benchmark_metrics", pl.DataFrame)
    assert not any(name.startswith("benchmark_model") for name in make(both, assets=REPORT))


def test_an_outside_model_gets_the_figures_of_the_same_model_inside(both):
    import torch

    model, _ = api.pykeen_model("own", "mure", benchmark=True, data=both.root)

    def tails(heads, relation, tails):
        return model.predict_t(torch.tensor([[head, relation] for head in heads]), tails=torch.tensor(tails))

    def heads(heads, relation, tails):
        return model.predict_h(
            torch.tensor([[relation, tail] for tail in tails]), heads=torch.tensor(heads)
        ).T

    with torch.no_grad():
        outside = api.evaluate("own", tails, score_heads=heads, data=both.root)
    inside = store(both).read("benchmark_metrics", pl.DataFrame).filter(model="mure")
    assert outside.select("relation", "metric").equals(inside.select("relation", "metric"))
    np.testing.assert_allclose(outside["value"], inside["value"], rtol=1e-3)


def test_the_schedule_takes_a_changed_source_through_the_benchmark(both):
    before = store(both).require(Slot("benchmark_splits"))
    (both.graphs / "own.tsv").write_text(edges_text(seed=1))
    with launch.open_instance(both) as instance:
        daemon = Daemon(both, instance, BENCHMARK)
        observe(daemon.store)
        assert daemon.finish()[-3:] == ["make_benchmark_model"] * 2 + ["make_benchmark_results"]
    assert store(both).is_settled()
    assert store(both).require(Slot("benchmark_splits")).digest != before.digest
