"""The daemon's runs, without Dagster's waits: seconds of imports for each, and half a minute between stages.

Dagster has no public way to execute a queued run or to pace a backfill, so this module alone reaches into it.
"""

import os
import signal
import sys
from typing import Any

import dagster as dg
from dagster._cli.api import execute_run_command
from dagster._core.launcher import LaunchRunContext
from dagster._daemon import controller
from dagster._grpc.types import ExecuteRunArgs

from kg_assets.defs import workers
from kg_assets.defs.lost_runs import process_of, process_tag

_BACKFILL_SECONDS = 2


class QuickCoordinator(dg.QueuedRunCoordinator):
    """The daemon makes its coordinator before it starts the loop that takes backfills from stage to stage."""

    def __init__(self, **config: Any) -> None:
        super().__init__(**config)
        controller.DEFAULT_DAEMON_INTERVAL_SECONDS = _BACKFILL_SECONDS


class ForkingLauncher(dg.DefaultRunLauncher):
    """Forks each run from a process that has already imported torch, PyKEEN and Dagster."""

    def launch_run(self, context: LaunchRunContext) -> None:
        run, origin = context.dagster_run, context.job_code_origin
        if origin is None or origin.executable_path != sys.executable:
            return super().launch_run(context)
        arguments = ExecuteRunArgs(origin, run.run_id, self._instance.get_ref()).get_command_args()
        process = workers.forking().Process(target=_execute, args=(arguments[-1],))
        process.start()
        self._instance.add_run_tags(run.run_id, process_tag(process.pid))
        return None

    def terminate(self, run_id: str) -> bool:
        run = self._instance.get_run_by_id(run_id)
        if not run or run.is_finished or not (process := process_of(run)):
            return bool(super().terminate(run_id))  # type: ignore[no-untyped-call]
        self._instance.report_run_canceling(run)
        process.send_signal(signal.SIGTERM)
        return True


def _execute(arguments: str) -> None:
    # The command prints every event twice, and the UI shows them already.
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    execute_run_command.main([arguments])
