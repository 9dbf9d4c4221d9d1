"""The Celery app of a cluster's workers: `celery -A kg_assets.defs.celery_worker worker`."""

import dagster as dg
from dagster_celery.tasks import create_execute_job_task

from kg_assets.defs.lost_runs import celery_app

# The broker's address is read from the instance, so that it stays off command lines.
app = celery_app(dg.DagsterInstance.get())
create_execute_job_task(app)
app.conf.update(
    # A run waits in the queue, not on a busy worker, where a crash would hold it up for an hour.
    worker_disable_prefetch=True,
    # A new process for each run gives back its memory, and sees graphs that were added since the last.
    worker_max_tasks_per_child=1,
)
