import dagster as dg
import pytest

from kg_assets.defs.launch import open_instance
from kg_assets.sources.registry import update_settings
from kg_assets_tests.command import QUICK_MODELS, Command
from kg_assets_tests.own_graph import add_own_graph


def recorded_runs(command):
    with open_instance(command.folder) as instance:
        return instance.get_runs()


def test_a_run_is_recorded_in_dagster_and_a_second_one_does_nothing(demo_run, monkeypatch):
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    runs = recorded_runs(demo_run)
    assert {run.status for run in runs} == {dg.DagsterRunStatus.SUCCESS}
    assert {run.tags["dagster/partition"] for run in runs} == {"demo", *(f"demo|{m}" for m in QUICK_MODELS)}
    assert demo_run("run").stdout.splitlines()[1].startswith("ensemble-")
    assert len(recorded_runs(demo_run)) == len(runs)


@pytest.mark.slow
def test_a_model_that_fails_is_named_and_the_others_are_kept(demo_copy):
    update_settings(
        demo_copy.folder, "demo", {"training": {"overrides": {"distmult": {"learning_rate": 1e30}}}}
    )
    result = demo_copy("run", check=False)
    assert result.returncode == 1
    assert "distmult is left out of the ensembles" in result.stderr
    assert {"mure", "transe", "distmult"}.intersection(demo_copy.table("metrics", "demo")["ranker"]) == {
        "mure",
        "transe",
    }


def test_asking_for_cuda_without_it_is_one_clear_error(tmp_path, monkeypatch):
    monkeypatch.setenv("KG_ASSETS_DEVICE", "cuda")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    result = Command(tmp_path)("run", check=False)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "finds no CUDA device" in result.stderr


@pytest.mark.slow
def test_a_misspelt_model_is_refused_before_it_is_saved(tmp_path):
    result = Command(tmp_path)("run", "--model", "muer", check=False)
    assert "Did you mean 'mure'?" in result.stderr
    assert not list(tmp_path.rglob("*.toml"))


@pytest.mark.slow
def test_several_seeds_give_different_splits_and_their_mean(tmp_path):
    command = Command(tmp_path)
    add_own_graph(command.folder)
    summary = command.table("run", "own", "--seeds", 2).filter(ranker="ease", candidates="all")
    figure = {"ranker": "ease", "split": "test", "candidates": "all", "metric": "average_precision"}
    each = [command.table("metrics", f"own-seed{seed}").filter(**figure)["value"].item() for seed in (0, 1)]
    assert each[0] != each[1]
    assert summary["AP"].item() == pytest.approx(sum(each) / 2)


@pytest.mark.slow
def test_another_pykeen_model_runs_when_it_is_named(tmp_path):
    command = Command(tmp_path)
    add_own_graph(command.folder)
    assert "tucker" in command.table("run", "own", "--model", "TuckER")["ranker"]
