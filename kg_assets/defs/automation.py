"""Look for changes on each graph's schedule, and take an update through its phases."""

import json
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import dagster as dg

from kg_assets.defs.jobs import job_name
from kg_assets.defs.lost_runs import LOST_TAG, fail_lost_runs
from kg_assets.defs.partitions import Partitions, partition_key
from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.sources.registry import load_settings
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.last_good import is_published, publish
from kg_assets.store.lineage import PHASES, PIPELINES
from kg_assets.store.locks import is_being_run
from kg_assets.store.plan import Goal, needs_fetch
from kg_assets.store.updates import Update, end_update, fail_update, read_update, start_update

UPDATE_TAG = "kg-assets/update"
_TASK_TAG = "kg-assets/task"
_TRIES = 3
"""For a run whose process was lost. A run that fails by itself would only fail again."""


def update_sensor(folder: DataFolder, partitions: Partitions, jobs: Sequence[Any]) -> dg.SensorDefinition:
    @dg.sensor(jobs=jobs, minimum_interval_seconds=3, default_status=dg.DefaultSensorStatus.RUNNING)
    def update_graphs(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Rebuilds each graph that has been run before, when its source files or settings have changed."""
        fail_lost_runs(context.instance)
        observed: dict[str, float] = json.loads(context.cursor or "{}")
        requests = []
        for name in partitions.kg.get_partition_keys():
            try:
                settings = load_settings(folder, name)
                stores = [GraphStore(folder, name, settings, pipeline) for pipeline in PIPELINES]
                if time.time() - observed.get(name, 0) >= settings.schedule.seconds:
                    observed[name] = time.time()
                    for store in stores:
                        observe(store)
                # The pipelines take turns, since both would fetch and build the same source.
                updating = [s for s in stores if (update := read_update(s)) and not update.failure]
                if updating and partitions.cover(updating[0]):
                    requests += advance(updating[0], context.instance)
            except UserError as error:
                context.log.warning(f"{name}: {error}")
        return dg.SensorResult(run_requests=requests, cursor=json.dumps(observed))

    return update_graphs


def observe(store: GraphStore) -> None:
    """Start an update if the graph has been run, and has changed since."""
    update = read_update(store)
    if (update and not update.failure) or not store.was_made(store.pipeline.report) or is_being_run(store):
        return
    fetch = needs_fetch(store, retry_names=False)
    if not fetch and is_published(store):
        end_update(store)
    elif fetch or not update:
        start_update(store, Goal(tuple(store.pipeline.steps), fetch=fetch))


def advance(store: GraphStore, instance: dg.DagsterInstance) -> list[dg.RunRequest]:
    """The next runs of the graph's update, once the earlier ones have ended."""
    update = read_update(store)
    if not update or update.failure:
        return []
    runs = instance.get_runs(dg.RunsFilter(tags={UPDATE_TAG: update.id}))
    if not all(run.is_finished for run in runs):
        return []
    earlier: dict[str, list[dg.DagsterRun]] = defaultdict(list)
    for run in runs:
        earlier[run.tags[_TASK_TAG]].append(run)

    # The first run of an update is the one that fetches.
    goal = replace(update.goal, fetch=False) if any(run.is_success for run in runs) else update.goal
    version, failure = store.version, None
    for phase in PHASES:
        requests = []
        for model, assets in goal.work(store, phase).items():
            # With the version in its name, a task is made anew if the graph changes during the update.
            task = f"{phase} {model or ''} {version}"
            tried = earlier[task]
            if len(tried) < _TRIES and all(LOST_TAG in run.tags for run in tried):
                requests.append(_request(store.name, model, assets, update, task, attempt=len(tried)))
            elif not tried[0].is_success:
                failure = failure_of(tried[0], instance)
                if not model:
                    fail_update(store, update, failure)
                    return []
                store.leave_out(model)
        if requests:
            return requests
        if failure and not store.members:
            fail_update(store, update, f"No model could be trained. {failure}")
            return []
    publish(store)
    end_update(store)
    return []


def failure_of(run: dg.DagsterRun, instance: dg.DagsterInstance) -> str:
    """The first error of a run, whether it came from a step or from loading the code."""
    kinds = {
        dg.DagsterEventType.STEP_FAILURE,
        dg.DagsterEventType.ENGINE_EVENT,
        dg.DagsterEventType.RUN_FAILURE,
    }
    for record in instance.get_records_for_run(run.run_id, of_type=kinds).records:
        if error := getattr(record.event_log_entry.get_dagster_event().event_specific_data, "error", None):
            message: str = (error.cause or error).message
            return message.strip().removeprefix(f"{UserError.__module__}.UserError: ")
    return f"Run {run.run_id} was stopped before it ended."


def _request(
    kg: str, model: str | None, assets: Sequence[str], update: Update, task: str, *, attempt: int
) -> dg.RunRequest:
    return dg.RunRequest(
        run_key=f"{update.id} {task} {attempt}",
        job_name=job_name(assets[0]),
        partition_key=partition_key(kg, model),
        asset_selection=[dg.AssetKey(asset) for asset in assets],
        tags={UPDATE_TAG: update.id, _TASK_TAG: task},
    )
