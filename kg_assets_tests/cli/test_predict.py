import json
from pathlib import Path

import polars as pl
import pytest

from kg_assets.graph.indexed import Splits
from kg_assets.graph.typed import Graph


@pytest.fixture(scope="module")
def everything(demo_run):
    return demo_run.table("predict", "demo", "--top", 50_000)


def test_a_short_list_is_the_start_of_a_long_one(demo_run, everything):
    assert everything.columns[:4] == ["rank", "drug", "disease", "score"]
    assert demo_run.table("predict", "demo", "--top", 15).equals(everything.head(15))


def test_a_disease_s_table_names_its_drugs_and_the_pairs_that_are_left_out(demo_run, everything):
    store = demo_run.store()
    nodes = store.read("normalized_kg", Graph).nodes
    drug, _, disease = store.read("splits", Splits).annotations.row(0)
    shown = demo_run("predict", "demo", "--disease", nodes["name"][disease].upper(), "--top", 3)
    best = everything.filter(disease=nodes["id"][disease]).head(3)["drug_name"]
    assert all(name in line for name, line in zip(best, shown.stdout.splitlines()[1:], strict=True))
    assert f"{nodes['name'][drug]} is contraindicated in {nodes['name'][disease]}" in shown.stderr

    explained = demo_run("explain", "demo", nodes["id"][drug], nodes["id"][disease]).stdout
    assert "Not a new prediction. The source lists this pair as 'contraindicated'" in explained
    assert "not the models' reasoning" in explained


def test_explain_agrees_with_predict_and_its_contributions_add_up(demo_run, everything):
    row = everything.filter(pl.col("shared_proteins") > 0).row(0, named=True)
    found = json.loads(demo_run("explain", "demo", row["drug_name"], row["disease"], "--format=json").stdout)
    assert found["pair"] == row
    assert sum(own["contribution"] or 0 for own in found["rankers"]) == pytest.approx(row["score"], rel=1e-4)
    assert found["paths"][0]["path"].startswith(f"{row['drug_name']} -[binds]-> ")
    assert found["paths"][0]["path"].endswith(f" <-[involves]- {row['disease_name']}")


def test_an_export_holds_every_column(demo_run, everything, tmp_path):
    demo_run("predict", "demo", "--top", 30, "--out", tmp_path / "top.csv")
    exported = pl.read_csv(tmp_path / "top.csv")
    assert exported.columns == everything.columns
    assert exported["drug"].equals(everything["drug"].head(30))


def test_a_deleted_report_comes_back(demo_copy):
    path = Path(demo_copy("report", "demo").stdout.strip())
    content = path.read_bytes()
    path.unlink()
    assert f"Report: {path}" in demo_copy("run").stderr
    assert path.read_bytes() == content
