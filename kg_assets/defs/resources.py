"""What assets get from their surroundings: the data folder and the hardware."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg

from kg_assets.defs import hardware
from kg_assets.defs.lost_runs import process_tag
from kg_assets.folder import DataFolder
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import Pipeline

TRAINING_POOL = "training"


class Data(dg.ConfigurableResource["Data"]):
    """The data folder: each graph's settings, its downloads and its outputs."""

    root: str
    outputs_elsewhere: str = ""

    def setup_for_execution(self, context: dg.InitResourceContext) -> None:
        # Every run uses this resource, and sets it up before it takes a slot in the pool.
        if context.instance and context.run:
            context.instance.add_run_tags(context.run.run_id, process_tag())

    @property
    def folder(self) -> DataFolder:
        return DataFolder(Path(self.root), self.outputs_elsewhere)

    def store(self, kg: str, pipeline: Pipeline) -> GraphStore:
        return GraphStore.open(self.folder, kg, pipeline)


class Compute(dg.ConfigurableResource["Compute"]):
    """Where models train and score: a free GPU if there is one, else the CPU."""

    device: str = "auto"
    """`auto`, `cpu` or `cuda`."""
    threads: int = 1
    """For each model. The training pool has a slot per core, so one thread each fills the machine."""

    def share_of_cores(self, among: int) -> int:
        return max(self.threads, hardware.cores() // among)

    @contextmanager
    def claim(self) -> Iterator[str]:
        """The name of a torch device, which no other model uses meanwhile if it is a GPU."""
        from kg_assets.models.device import use_device

        if use_device(hardware.checked_device(self.device), self.threads) == "cpu":
            yield "cpu"
            return
        with hardware.free_gpu() as index:
            yield f"cuda:{index}"
