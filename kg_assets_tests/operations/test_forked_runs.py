"""A run that the UI launches is forked by our own launcher, and must still answer to the UI."""

import sys

import dagster as dg
import pytest
import requests

from kg_assets.defs.launch import open_instance
from kg_assets.defs.lost_runs import process_of
from kg_assets_tests.command import Command
from kg_assets_tests.operations.watching import free_port, is_listening, service, wait_until
from kg_assets_tests.own_graph import add_own_graph

pytestmark = pytest.mark.slow

ENDLESS = """
benchmark.models = ["distmult"]
benchmark.split.valid = 0
benchmark.training.overrides.all.passes = 10_000_000
"""
BACKFILL = """mutation { launchPartitionBackfill(backfillParams: { partitionNames: ["own"], assetSelection: [
  {path: ["source_kg"]}, {path: ["whole_kg"]}, {path: ["benchmark_splits"]}, {path: ["benchmark_model"]}
]}) { __typename } }"""


def test_a_backfill_reaches_training_and_its_run_can_be_terminated(tmp_path, monkeypatch):
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    command, port = Command(tmp_path / "data"), free_port()
    add_own_graph(command.folder, more=ENDLESS)

    def ask(query):
        answer = requests.post(f"http://127.0.0.1:{port}/graphql", json={"query": query}, timeout=60)
        return next(iter(answer.json()["data"].values()))["__typename"]

    ui = [sys.executable, "-m", "kg_assets", "ui", "--port", port]
    with service(ui, tmp_path / "log", env=command.environment):
        wait_until(lambda: is_listening(port), "the UI is up")
        assert ask(BACKFILL) == "LaunchBackfillSuccess"
        with open_instance(command.folder) as instance:
            started = dg.RunsFilter(
                tags={"dagster/partition": "own|distmult"}, statuses=[dg.DagsterRunStatus.STARTED]
            )
            [run] = wait_until(lambda: instance.get_runs(started), "training has started")
            assert process_of(run)
            terminate = f'mutation {{ terminateRun(runId: "{run.run_id}") {{ __typename }} }}'
            assert ask(terminate) == "TerminateRunSuccess"
            wait_until(lambda: not process_of(run), "its process has ended", seconds=60)
            assert instance.get_run_by_id(run.run_id).status == dg.DagsterRunStatus.CANCELED
