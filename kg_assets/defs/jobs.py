"""A job for each stage."""

import os
from typing import Any, get_args

import dagster as dg

from kg_assets.store.lineage import Stage, assets_of

QUEUE_VARIABLE = "KG_ASSETS_TRAINING_QUEUE"


def job_name(stage: Stage) -> str:
    return f"make_{stage}"


def build_jobs() -> list[Any]:
    queue = os.environ.get(QUEUE_VARIABLE)
    return [
        dg.define_asset_job(
            job_name(stage),
            selection=assets_of(stage),
            tags={"dagster-celery/queue": queue} if queue and stage == "model" else None,
        )
        for stage in get_args(Stage)
    ]
