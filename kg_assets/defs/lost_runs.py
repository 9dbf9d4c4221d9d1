"""Runs whose process was killed. Dagster would wait on them, and keep their pool slots, for ever."""

import socket
from contextlib import suppress
from typing import Any

import dagster as dg
import psutil

LOST_TAG = "kg-assets/lost"
_PROCESS_TAG = "kg-assets/process"
_TASK_TAG = "dagster-celery/task_id"
_WORKER_REPLY_SECONDS = 10


def process_tag(pid: int | None = None) -> dict[str, str]:
    """Marks a run as a process's, by default this one's."""
    return {_PROCESS_TAG: _identity(psutil.Process(pid))}


def process_of(run: dg.DagsterRun) -> psutil.Process | None:
    """The process that carries out the run, if it is alive on this machine."""
    identity = run.tags.get(_PROCESS_TAG, "")
    with suppress(psutil.NoSuchProcess, IndexError):
        process = psutil.Process(int(identity.split()[-2]))
        if process.status() != psutil.STATUS_ZOMBIE and _identity(process) == identity:
            return process
    return None


def celery_app(instance: dg.DagsterInstance) -> Any:
    """The cluster that the instance launches its runs on, if there is one."""
    return getattr(instance.run_launcher, "celery", None)


def fail_lost_runs(instance: dg.DagsterInstance) -> None:
    status = dg.DagsterRunStatus
    unfinished = [status.NOT_STARTED, status.STARTING, status.STARTED, status.CANCELING]
    for run in instance.get_runs(dg.RunsFilter(statuses=unfinished)):
        if (
            _is_lost(run, instance)
            and (latest := instance.get_run_by_id(run.run_id))
            and not latest.is_finished
        ):
            instance.add_run_tags(run.run_id, {LOST_TAG: "true"})
            instance.report_run_failed(latest, "The run's process was stopped before the run ended.")
    for run_id in instance.event_log_storage.get_concurrency_run_ids():
        holder = instance.get_run_by_id(run_id)
        if holder is None or holder.is_finished:
            instance.event_log_storage.free_concurrency_slots_for_run(run_id)


def _is_lost(run: dg.DagsterRun, instance: dg.DagsterInstance) -> bool:
    if _TASK_TAG in run.tags and (celery := celery_app(instance)):
        return _task_is_lost(run.tags[_TASK_TAG], celery)
    return run.tags.get(_PROCESS_TAG, "").startswith(f"{socket.gethostname()} ") and not process_of(run)


def _task_is_lost(task_id: str, celery: Any) -> bool:
    """Celery leaves the task of a dead worker as started, so the worker itself is asked."""
    task = celery.AsyncResult(task_id)
    state, details = task.state, task.info
    if state != "STARTED" or not details:
        return bool(state == "FAILURE")
    worker = celery.control.inspect([details["hostname"]], timeout=_WORKER_REPLY_SECONDS, limit=1)
    return not any(task_id in tasks for tasks in (worker.query_task(task_id) or {}).values())


def _identity(process: psutil.Process) -> str:
    # The start time tells a process from a later one with the same id.
    return f"{socket.gethostname()} {process.pid} {process.create_time() - psutil.boot_time():.1f}"
