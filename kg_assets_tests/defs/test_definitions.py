import inspect

import dagster as dg
import pytest
import yaml

from kg_assets.defs.build import ASSETS, build_definitions
from kg_assets.defs.hardware import training_slots
from kg_assets.defs.home import dagster_home
from kg_assets.defs.partitions import Partitions
from kg_assets.folder import DataFolder
from kg_assets.sources.registry import update_settings
from kg_assets.store.lineage import PIPELINES, STEPS

PER_MODEL = {"tuned_params", "trained_model", "score_matrix", "refit_scores", "normalized_top_k"}
PER_MODEL |= {"benchmark_model", "benchmark_ranks"}
BENCHMARK = {"whole_kg", "benchmark_splits", "benchmark_ensemble", "benchmark_metrics", "benchmark_report"}
STUDY = {"ensemble_grid", "score_distributions", "model_agreement", "top_pair_ranks", "degree_correlation"}
PER_GRAPH = {"source_kg", "built_kg", "normalized_kg", "splits", "baseline_scores", "ensemble", "metrics"}


def test_the_asset_graph(tmp_path):
    definitions = build_definitions(DataFolder(tmp_path))
    dg.Definitions.validate_loadable(definitions)
    specs = {spec.key.to_user_string(): spec for spec in definitions.resolve_all_asset_specs()}
    assert set(specs) == PER_MODEL | PER_GRAPH | STUDY | BENCHMARK | {"predictions", "report"}
    assert {
        n for n, s in specs.items() if isinstance(s.partitions_def, dg.MultiPartitionsDefinition)
    } == PER_MODEL
    assert all(spec.description for spec in specs.values())
    pooled = {asset.key.to_user_string() for asset in definitions.assets if asset.op.pool == "training"}
    assert pooled == PER_MODEL - {"normalized_top_k"} | {"benchmark_ensemble"}


@pytest.mark.parametrize("pipeline", PIPELINES, ids=lambda pipeline: pipeline.command)
def test_a_backfill_starts_no_result_before_it_is_known_which_models_succeeded(tmp_path, pipeline):
    graph = build_definitions(DataFolder(tmp_path)).resolve_asset_graph()
    after = dg.AssetSelection.assets(pipeline.membership).downstream().resolve(graph)
    assert set(pipeline.assets_of("results")) <= {key.to_user_string() for key in after}


def test_each_asset_reads_exactly_the_inputs_that_its_fingerprint_covers():
    for asset in ASSETS:
        read = set(inspect.signature(asset.make).parameters).intersection(STEPS)
        assert read <= set(STEPS[asset.name].inputs), asset.name
        assert all(
            list(STEPS).index(name) < list(STEPS).index(asset.name) for name in STEPS[asset.name].inputs
        )


def test_partitions_follow_the_data_folder_and_survive_a_broken_file(folder):
    update_settings(folder, "own", {"training": {"models": ["TuckER"]}})
    (folder.graphs / "broken.toml").write_text("[source")
    partitions = Partitions.of(folder)
    assert partitions.kg.get_partition_keys() == ["demo", "openbiolink", "biokg", "broken", "own"]
    assert len(partitions.kg_by_model.get_partition_keys()) == 5 * 11


def test_the_instance_has_no_telemetry_and_a_slot_for_each_core_unless_the_user_took_it_over(tmp_path):
    path = dagster_home(DataFolder(tmp_path)) / "dagster.yaml"
    config = yaml.safe_load(path.read_text())
    assert config["telemetry"] == {"enabled": False}
    assert config["concurrency"]["pools"] == {"granularity": "op", "default_limit": training_slots()}
    path.write_text("telemetry: {enabled: false}\n")
    dagster_home(DataFolder(tmp_path))
    assert path.read_text() == "telemetry: {enabled: false}\n"
