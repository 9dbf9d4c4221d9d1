"""Assemble the Dagster definitions for a data folder."""

from typing import get_args

import dagster as dg

from kg_assets.defs.assets import graph, models, predictions, ranking, study
from kg_assets.defs.hardware import requested_device
from kg_assets.defs.partitions import Partitions
from kg_assets.defs.resources import Compute, Data
from kg_assets.defs.stored_asset import StoredAsset
from kg_assets.folder import DataFolder
from kg_assets.store.lineage import Stage, assets_of

ASSETS = [
    value
    for module in (graph, models, predictions, ranking, study)
    for value in vars(module).values()
    if isinstance(value, StoredAsset)
]


def job_name(stage: Stage) -> str:
    return f"make_{stage}"


def build_definitions(folder: DataFolder) -> dg.Definitions:
    partitions = Partitions.of(folder)
    return dg.Definitions(
        assets=[asset.definition(partitions) for asset in ASSETS],
        jobs=[dg.define_asset_job(job_name(stage), selection=assets_of(stage)) for stage in get_args(Stage)],
        resources={"data": Data(root=str(folder.root)), "compute": Compute(device=requested_device())},
        # Work is spread over partitions. A process for each step would import torch again and again.
        executor=dg.in_process_executor,
    )
