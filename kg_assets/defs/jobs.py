"""A job for each stage of each pipeline."""

import os
from typing import Any, get_args

import dagster as dg

from kg_assets.store.lineage import PIPELINES, STEPS, Stage, pipeline_of

QUEUE_VARIABLE = "KG_ASSETS_TRAINING_QUEUE"


def job_name(asset: str) -> str:
    return pipeline_of(asset).job_prefix + STEPS[asset].stage


def build_jobs() -> list[Any]:
    queue = os.environ.get(QUEUE_VARIABLE)
    return [
        dg.define_asset_job(
            pipeline.job_prefix + stage,
            selection=pipeline.assets_of(stage),
            tags={"dagster-celery/queue": queue} if queue and stage == "model" else None,
        )
        for pipeline in PIPELINES
        for stage in get_args(Stage)
    ]
