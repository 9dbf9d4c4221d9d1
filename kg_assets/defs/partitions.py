"""Partitions by graph and by graph x model. They are read off the data folder, and need no instance state."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import dagster as dg

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.settings.training import PAPER_MODELS
from kg_assets.sources.registry import graph_names, load_settings
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import PIPELINES, Stage


@dataclass(frozen=True)
class Partitions:
    kg: dg.StaticPartitionsDefinition
    kg_by_model: dg.MultiPartitionsDefinition

    @classmethod
    def of(cls, folder: DataFolder) -> Self:
        names, models = graph_names(folder), set(PAPER_MODELS)
        for name in names:
            # A graph with broken settings fails when it is run, and must not hide the others.
            with suppress(UserError):
                settings = load_settings(folder, name)
                models.update(*(pipeline.models(settings) for pipeline in PIPELINES))
        kg = dg.StaticPartitionsDefinition(names)
        return cls(
            kg,
            dg.MultiPartitionsDefinition({"kg": kg, "model": dg.StaticPartitionsDefinition(sorted(models))}),
        )

    def cover(self, store: GraphStore) -> bool:
        """False from when a graph names a new model until the definitions are loaded again."""
        keys = (partition_key(store.name, model) for model in store.models)
        return all(map(self.kg_by_model.has_partition_key, keys))

    def for_stage(self, stage: Stage) -> dg.PartitionsDefinition:
        return self.kg_by_model if stage == "model" else self.kg


def partition_key(kg: str, model: str | None) -> str:
    return dg.MultiPartitionKey({"kg": kg, "model": model}) if model else kg


def parse_partition_key(key: str) -> tuple[str, str | None]:
    kg, _, model = key.partition("|")
    return kg, model or None
