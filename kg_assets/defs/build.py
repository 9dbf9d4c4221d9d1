"""Assemble the Dagster definitions for a data folder."""

import dagster as dg

from kg_assets.defs.assets import benchmark, graph, models, predictions, ranking, study
from kg_assets.defs.automation import update_sensor
from kg_assets.defs.hardware import requested_device
from kg_assets.defs.jobs import build_jobs
from kg_assets.defs.partitions import Partitions
from kg_assets.defs.resources import Compute, Data
from kg_assets.defs.stored_asset import StoredAsset
from kg_assets.folder import DataFolder

_MODULES = (graph, models, ranking, study, predictions, benchmark)
ASSETS = [value for module in _MODULES for value in vars(module).values() if isinstance(value, StoredAsset)]


def build_definitions(folder: DataFolder) -> dg.Definitions:
    partitions, jobs = Partitions.of(folder), build_jobs()
    data = Data(root=str(folder.root), outputs_elsewhere=folder.outputs_elsewhere)
    return dg.Definitions(
        assets=[asset.definition(partitions) for asset in ASSETS],
        jobs=jobs,
        sensors=[update_sensor(folder, partitions, jobs)],
        resources={"data": data, "compute": Compute(device=requested_device())},
        # Work is spread over partitions. A process for each step would import torch again and again.
        executor=dg.in_process_executor,
    )
