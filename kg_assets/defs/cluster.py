"""Hand a run to the daemon, which spreads it over a cluster's workers, and wait for it."""

import time

import dagster as dg

from kg_assets.defs.automation import UPDATE_TAG, failure_of
from kg_assets.defs.launch import open_instance
from kg_assets.defs.runner import Progress
from kg_assets.errors import UserError
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.plan import Goal
from kg_assets.store.updates import read_update, start_update

_DAEMON_SILENCE_SECONDS = 180


def run_on_cluster(store: GraphStore, goal: Goal, progress: Progress) -> dict[str, str]:
    """Returns the models that failed, and why. Stopping the wait does not stop the update."""
    with open_instance(store.folder) as instance:
        _check_daemon(instance)
        ours = dg.RunsFilter(tags={UPDATE_TAG: start_update(store, goal).id})
        progress.note(f"{store.name}: Running on the cluster")
        ended: dict[str, dg.DagsterRun] = {}
        while True:
            update = read_update(store.reopen())
            for run in reversed(instance.get_runs(ours)):
                if run.is_finished and run.run_id not in ended:
                    ended[run.run_id] = run
                    progress.note(
                        f"  {run.job_name} {run.tags['dagster/partition']}: {run.status.value.lower()}"
                    )
            if update is None:
                break
            if update.failure:
                raise UserError(update.failure)
            _check_daemon(instance)
            time.sleep(1)
        last = {run.tags.get("dagster/partition/model"): run for run in ended.values()}
        return {
            model: failure_of(run, instance) for model, run in last.items() if model and not run.is_success
        }


def _check_daemon(instance: dg.DagsterInstance) -> None:
    heard = max((beat.timestamp for beat in instance.get_daemon_heartbeats().values()), default=0)
    if time.time() - heard > _DAEMON_SILENCE_SECONDS:
        raise UserError(
            "Runs on a cluster need the Dagster daemon, which is not running. Start: kg-assets ui"
        )
