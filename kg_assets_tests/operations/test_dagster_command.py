import subprocess
import sys

import pytest

from kg_assets_tests.command import Command

pytestmark = pytest.mark.slow


def test_dagster_asset_materialize_makes_the_outputs_that_kg_assets_makes(demo_run, tmp_path):
    command = Command(tmp_path)
    for selection, partition in [
        ("+baseline_scores,+splits,source_kg", "demo"),
        ("tuned_params,trained_model,score_matrix,normalized_top_k", "demo|mure"),
        ("ensemble,metrics", "demo"),
    ]:
        words = ["asset", "materialize", "-m", "kg_assets.definitions", "--select", selection]
        dagster = [sys.executable, "-m", "dagster", *words, "--partition", partition]
        environment = command.environment | {"DAGSTER_DISABLE_TELEMETRY": "1"}
        result = subprocess.run(dagster, env=environment, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
    ours, theirs = (
        each("rank", "demo", "--ranker", "mure", "--format", "tsv").stdout for each in (command, demo_run)
    )
    assert ours == theirs
