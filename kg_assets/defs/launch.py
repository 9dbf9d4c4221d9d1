"""Run one stage of one graph in this process, as a run that the Dagster UI shows."""

import socket
from collections.abc import Sequence

import dagster as dg
import psutil
from filelock import FileLock

from kg_assets.defs.build import build_definitions, job_name
from kg_assets.defs.home import dagster_home
from kg_assets.defs.partitions import partition_key
from kg_assets.defs.resources import TRAINING_POOL
from kg_assets.folder import DataFolder
from kg_assets.store.lineage import STEPS

_PROCESS_TAG = "kg-assets/process"
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def open_instance(folder: DataFolder) -> dg.DagsterInstance:
    return dg.DagsterInstance.from_config(str(dagster_home(folder)))


def prepare_instance(folder: DataFolder) -> None:
    """Create the instance's tables and its pool before workers race to, and free what killed runs held."""
    with FileLock(dagster_home(folder) / "setup.lock"), open_instance(folder) as instance:
        instance.event_log_storage.initialize_concurrency_limit_to_default(TRAINING_POOL)
        unfinished = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED]
        for run in instance.get_runs(dg.RunsFilter(statuses=unfinished)):
            if _PROCESS_TAG in run.tags and _has_ended(run.tags[_PROCESS_TAG]):
                instance.report_run_failed(run, "The process was stopped before the run ended.")
        for run_id in instance.event_log_storage.get_concurrency_run_ids():
            holder = instance.get_run_by_id(run_id)
            if holder is None or holder.is_finished:
                instance.event_log_storage.free_concurrency_slots_for_run(run_id)


def materialize(folder: DataFolder, kg: str, assets: Sequence[str], *, model: str | None = None) -> None:
    """Make these assets, all of one stage. A step's exception is raised as it is."""
    job = build_definitions(folder).resolve_job_def(job_name(STEPS[assets[0]].stage))
    with open_instance(folder) as instance:
        job.execute_in_process(
            run_config=_QUIET,
            instance=instance,
            partition_key=partition_key(kg, model),
            asset_selection=[dg.AssetKey(asset) for asset in assets],
            tags={_PROCESS_TAG: _identity(psutil.Process())},
        )


def _identity(process: psutil.Process) -> str:
    return f"{socket.gethostname()} {process.pid} {process.create_time():.0f}"


def _has_ended(identity: str) -> bool:
    host, pid, _ = identity.rsplit(" ", 2)
    try:
        process = psutil.Process(int(pid))
        running = process.status() != psutil.STATUS_ZOMBIE and _identity(process) == identity
    except psutil.NoSuchProcess:
        running = False
    return host == socket.gethostname() and not running
