import polars as pl
import pytest

from kg_assets import api
from kg_assets.sources.registry import update_settings
from kg_assets_tests.command import Command
from kg_assets_tests.own_graph import add_own_graph


@pytest.mark.slow
@pytest.mark.parametrize(("kg", "least"), [("umls", 0.94), ("kinships", 0.85)])
def test_complex_reaches_the_published_mrr_with_no_download(tmp_path, kg, least):
    command = Command(tmp_path)
    rows = command.table("benchmark", kg, "--model", "ComplEx")
    assert rows.columns[:4] == ["model", "relation", "metric", "value"]
    assert rows.filter(model="complex", relation="all", metric="mrr")["value"].item() >= least
    assert "complex" in api.report(kg, data=tmp_path).read_text()
    assert command("benchmark", kg).stdout.split()[:2] == ["model", "mrr"]
    assert len(command.table("triples", kg, "--split", "test")) == rows["edges"][0]
    assert len(command.table("table", kg, "negatives").filter(split="test")) == rows["negatives"][0]


@pytest.mark.slow
def test_folds_share_a_test_split_and_give_their_mean(tmp_path):
    command = Command(tmp_path)
    add_own_graph(command.folder)
    update_settings(command.folder, "own", {"benchmark": {"training": {"overrides": {"all": {"passes": 2}}}}})
    overall = {"model": "distmult", "relation": "all", "metric": "mrr"}
    mean = api.benchmark("own", models=["distmult"], folds=2, data=tmp_path).filter(**overall)
    folds = pl.concat(command.table("benchmark", f"own-fold{fold}").filter(**overall) for fold in (0, 1))
    assert mean.select("value", "sd", "folds").row(0) == pytest.approx(
        (folds["value"].mean(), folds["value"].std(), 2)
    )
    first, second = (api.benchmark_data(f"own-fold{fold}", data=tmp_path) for fold in (0, 1))
    assert first.valid.join(second.valid, on=["head", "relation", "tail"]).is_empty()
    assert command.store("own").settings.training.models == ("distmult", "mure")


@pytest.mark.parametrize("name", ["run", "predict"])
def test_a_graph_with_no_target_is_pointed_to_the_benchmark(tmp_path, name):
    result = Command(tmp_path)(name, "umls", check=False)
    assert result.returncode == 1
    assert "kg-assets benchmark umls" in result.stderr
