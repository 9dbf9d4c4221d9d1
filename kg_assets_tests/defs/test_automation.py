"""The sensor's decisions, with its runs carried out in this process and not by the daemon."""

import dagster as dg
import polars as pl
import pytest

from kg_assets.defs import launch
from kg_assets.defs.automation import advance, observe
from kg_assets.defs.build import build_definitions
from kg_assets.defs.lost_runs import LOST_TAG, fail_lost_runs, process_tag
from kg_assets.errors import UserError
from kg_assets.graph.indexed import Splits
from kg_assets.sources.registry import update_settings
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.last_good import open_results
from kg_assets.store.lineage import REPURPOSING
from kg_assets.store.plan import Goal
from kg_assets.store.updates import read_update, start_update
from kg_assets_tests.own_graph import add_own_graph, edges_text, make


class Daemon:
    def __init__(self, folder, instance, pipeline=REPURPOSING):
        self.folder, self.instance, self.pipeline = folder, instance, pipeline

    @property
    def store(self):
        return GraphStore.open(self.folder, "own", self.pipeline)

    def tick(self):
        """Carry out the next runs, and return them."""
        requests = advance(self.store, self.instance)
        for request in requests:
            build_definitions(self.folder).resolve_job_def(request.job_name).execute_in_process(
                instance=self.instance,
                partition_key=request.partition_key,
                asset_selection=request.asset_selection,
                tags=request.tags,
                raise_on_error=False,
            )
        return requests

    def finish(self):
        return [request.job_name for requests in iter(self.tick, []) for request in requests]


@pytest.fixture
def daemon(folder):
    with launch.open_instance(folder) as instance:
        yield Daemon(folder, instance)


def test_a_graph_that_was_never_run_is_left_alone(folder):
    add_own_graph(folder, "other")
    observe(other := GraphStore.open(folder, "other"))
    assert read_update(other) is None


@pytest.mark.slow
def test_a_source_that_changes_during_an_update_gives_results_of_the_last_version(daemon):
    source = daemon.folder.graphs / "own.tsv"
    source.write_text(edges_text(seed=1))
    start_update(daemon.store, Goal(("metrics",)))
    while daemon.tick()[0].job_name != "make_model":
        pass
    source.write_text(edges_text(seed=2))
    assert daemon.finish() == ["make_graph"] * 3 + ["make_model"] * 2 + ["make_results"]
    assert (make(daemon.folder), read_update(daemon.store)) == ([], None)


def test_a_failed_update_leaves_the_last_good_results_and_says_so(daemon, capsys):
    before = daemon.store.read("metrics", pl.DataFrame), daemon.store.read("splits", Splits).test
    (daemon.folder.graphs / "own.tsv").write_text("\n".join(edges_text().replace("treats", "x").splitlines()))
    start_update(daemon.store, Goal(("metrics",)))
    assert daemon.finish() == ["make_graph"] * 2
    capsys.readouterr()
    results = open_results("own", daemon.folder)
    assert results.read("metrics", pl.DataFrame).equals(before[0])
    assert results.read("splits", Splits).test.equals(before[1])
    assert "The last update failed: No edge has the target relation" in capsys.readouterr().err


def test_a_run_whose_process_died_is_failed_frees_its_slot_and_is_tried_again(daemon):
    instance, job = daemon.instance, build_definitions(daemon.folder).resolve_job_def("make_graph")
    start_update(daemon.store, Goal(("source_kg",), fetch=True))
    [request] = advance(daemon.store, instance)
    dead = {key: f"{value}0" for key, value in process_tag().items()}
    lost, alive = (
        instance.create_run_for_job(job, tags=tags, status=dg.DagsterRunStatus.STARTED)
        for tags in (request.tags | dead, process_tag())
    )
    slots = instance.event_log_storage
    slots.set_concurrency_slots("training", 1)
    assert slots.claim_concurrency_slot("training", lost.run_id, "step").is_claimed
    assert advance(daemon.store, instance) == []

    fail_lost_runs(instance)
    assert LOST_TAG in instance.get_run_by_id(lost.run_id).tags
    assert not instance.get_run_by_id(alive.run_id).is_finished
    assert slots.get_concurrency_run_ids() == set()
    assert daemon.finish() == ["make_graph"]


def test_once_a_failed_source_is_mended_the_old_results_are_refused(daemon):
    source = daemon.folder.graphs / "own.tsv"
    source.write_text("broken")
    start_update(daemon.store, Goal(("metrics",)))
    daemon.finish()
    source.write_text(edges_text(seed=1))
    with pytest.raises(UserError, match="out of date"):
        open_results("own", daemon.folder).read("metrics", pl.DataFrame)


def test_the_schedule_trains_a_model_that_was_added_to_the_settings(daemon):
    make(daemon.folder, assets=("report",))
    observe(daemon.store)
    assert daemon.finish() == []
    update_settings(daemon.folder, "own", {"training": {"models": ["distmult", "mure", "transe"]}})
    observe(daemon.store)
    assert daemon.finish() == ["make_model", "make_results"]
