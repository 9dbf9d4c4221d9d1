"""A graph's outputs, as they follow from its present source files and settings."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic_core import to_json

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.scores import OnDemand
from kg_assets.settings.kg import KgSettings
from kg_assets.sources.digests import source_digest
from kg_assets.sources.files import local_files
from kg_assets.sources.registry import load_settings
from kg_assets.store import codec
from kg_assets.store.lineage import REPURPOSING, SOURCE, STEPS, Pipeline, Slot
from kg_assets.store.shelf import FORMAT, Manifest, Shelf, digest_of

T = TypeVar("T")


class GraphStore:
    """One pipeline's view. Each output is looked up once, so all that one store reads belongs together."""

    def __init__(
        self, folder: DataFolder, name: str, settings: KgSettings, pipeline: Pipeline = REPURPOSING
    ) -> None:
        self.folder, self.name, self.settings, self.pipeline = folder, name, settings, pipeline
        self.shelf = Shelf(f"{folder.outputs}/{name}")
        self._found: dict[Slot, Manifest | None] = {}

    @staticmethod
    def open(folder: DataFolder, name: str, pipeline: Pipeline = REPURPOSING) -> "GraphStore":
        return GraphStore(folder, name, load_settings(folder, name), pipeline)

    def reopen(self) -> "GraphStore":
        return GraphStore.open(self.folder, self.name, self.pipeline)

    @property
    def models(self) -> tuple[str, ...]:
        return self.pipeline.models(self.settings)

    @property
    def members(self) -> list[str]:
        """The graph's models that succeeded."""
        return [model for model in sorted(self.models) if self.find(Slot(self.pipeline.membership, model))]

    @property
    def left_out(self) -> list[str]:
        return sorted(set(self.models).difference(self.members))

    def leave_out(self, model: str) -> None:
        """Keep a model that has failed out of the ensembles."""
        self.drop(Slot(self.pipeline.membership, model))

    def has(self, asset: str) -> bool:
        """Whether the asset applies to this graph."""
        return STEPS[asset].applies(self.settings)

    def find(self, slot: Slot) -> Manifest | None:
        """The output, if it is up to date."""
        if slot not in self._found:
            fingerprint = self.fingerprint(slot)
            self._found[slot] = self.shelf.find(slot, fingerprint) if fingerprint else None
        return self._found[slot]

    def inputs(self, slot: Slot) -> list[Slot]:
        def models(asset: str) -> list[str] | list[None]:
            if STEPS[asset].stage != "model":
                return [None]
            return [slot.model] if slot.model else self.members or list(self.models)

        assets = filter(self.has, STEPS[slot.asset].inputs)
        return [Slot(asset, model) for asset in assets for model in models(asset)]

    def fingerprint(self, slot: Slot) -> str | None:
        """Of all that decides an output, unless one of its inputs is out of date."""
        step = STEPS[slot.asset]
        made_from: dict[str, object] = {}
        for source in self.inputs(slot):
            if not (manifest := self.find(source)):
                return None
            if source.asset not in step.cites:
                made_from[str(source)] = manifest.digest
        if slot.asset == SOURCE:
            paths = local_files(self.settings, self.folder)
            made_from["files"] = [source_digest(path, self.folder) for path in paths]
        settings = step.settings(self.settings, slot.model or "")
        return digest_of(to_json([FORMAT, slot.asset, step.revision, settings, made_from]))[:32]

    def was_made(self, asset: str) -> bool:
        return any(name.endswith(".json") for name in self.shelf.names(asset))

    def is_settled(self) -> bool:
        """Whether there are results, and every kind that was ever made is up to date."""
        made = [a for a in self.pipeline.assets_of("results") if self.has(a) and self.was_made(a)]
        return bool(made) and all(self.find(Slot(asset)) for asset in made)

    def read(self, asset: str, holds: type[T], model: str | None = None) -> T:
        slot = Slot(asset, model)
        manifest = self.require(slot)

        def content(name: str) -> bytes:
            if (found := self.shelf.get(slot, manifest, name)) is None:
                raise UserError(f"{slot} of '{self.name}' is damaged. To rebuild it: {self.command}")
            return found

        return codec.decode(holds, OnDemand(manifest.files, content))

    def read_members(self, asset: str, holds: type[T]) -> Mapping[str, T]:
        """Each member's output of a per-model asset, read when it is looked up."""
        return OnDemand(self.members, lambda model: self.read(asset, holds, model))

    def require(self, slot: Slot) -> Manifest:
        if manifest := self.find(slot):
            return manifest
        for source in self.inputs(slot):
            self.require(source)
        self.check_applies()
        state = "is out of date" if self.was_made(str(slot)) else "has not been made yet"
        raise UserError(f"{slot} of '{self.name}' {state}. To make it: {self.command}")

    def check_applies(self) -> None:
        if self.pipeline is REPURPOSING and not self.settings.graph.target:
            raise UserError(
                f"'{self.name}' has no drug-disease relation to predict. To evaluate the models on all its "
                f"relations: kg-assets benchmark {self.name}"
            )

    @property
    def command(self) -> str:
        return f"kg-assets {self.pipeline.command} {self.name}"

    def write(self, slot: Slot, value: Any) -> Manifest:
        """Store a value that was made from this store's inputs."""
        fingerprint = self.fingerprint(slot)
        assert fingerprint, "the inputs were read, so they are up to date"
        self._found[slot] = manifest = self.shelf.put(slot, fingerprint, codec.encode(value))
        return manifest

    def drop(self, slot: Slot) -> None:
        if manifest := self.find(slot):
            self.shelf.drop(slot, manifest)
        self._found.clear()

    def slots(self) -> list[Slot]:
        """Every output that may be on the shelf, those of models that the graph no longer names included."""
        return [
            Slot(asset, model)
            for asset, step in self.pipeline.steps.items()
            for model in (self.shelf.names(asset) if step.stage == "model" else [None])
        ]

    def drop_damaged(self) -> list[Slot]:
        found = [(slot, manifest) for slot in self.slots() if (manifest := self.find(slot))]
        damaged = [(slot, manifest) for slot, manifest in found if not self.shelf.is_whole(slot, manifest)]
        for slot, manifest in damaged:
            self.shelf.drop(slot, manifest)
        self._found.clear()
        return [slot for slot, _ in damaged]

    @property
    def version(self) -> str:
        """Of the source files and the settings together."""
        return digest_of(to_json([self.fingerprint(Slot(SOURCE)), self.settings]))[:16]
