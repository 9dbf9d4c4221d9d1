"""Run one stage of one graph in this process, as a run that the Dagster UI shows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import dagster as dg
from filelock import FileLock
from sqlalchemy.exc import DatabaseError

from kg_assets.defs.build import build_definitions
from kg_assets.defs.home import dagster_home
from kg_assets.defs.jobs import job_name
from kg_assets.defs.lost_runs import fail_lost_runs, process_tag
from kg_assets.defs.partitions import partition_key
from kg_assets.defs.resources import TRAINING_POOL
from kg_assets.errors import UserError
from kg_assets.folder import DataFolder

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@contextmanager
def open_instance(folder: DataFolder) -> Iterator[dg.DagsterInstance]:
    home = dagster_home(folder)
    try:
        with dg.DagsterInstance.from_config(str(home)) as instance:
            yield instance
    except DatabaseError as error:
        raise UserError(
            f"Dagster cannot record runs in {home}: {str(error.orig).strip()}. Check that the disk has room. "
            "That folder holds only the history of runs, and no result is lost if you delete it."
        ) from error
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None


def prepare_instance(folder: DataFolder) -> None:
    """Create the instance's tables and its pool before workers race to, and free what killed runs held."""
    with FileLock(dagster_home(folder) / "setup.lock"), open_instance(folder) as instance:
        instance.event_log_storage.initialize_concurrency_limit_to_default(TRAINING_POOL)
        fail_lost_runs(instance)


def materialize(folder: DataFolder, kg: str, assets: Sequence[str], *, model: str | None = None) -> None:
    """Make these assets, all of one stage. A step's exception is raised as it is."""
    job = build_definitions(folder).resolve_job_def(job_name(assets[0]))
    with open_instance(folder) as instance:
        job.execute_in_process(
            run_config=_QUIET,
            instance=instance,
            partition_key=partition_key(kg, model),
            asset_selection=[dg.AssetKey(asset) for asset in assets],
            tags=process_tag(),
        )
