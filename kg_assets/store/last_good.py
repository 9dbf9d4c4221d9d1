"""The last whole set of results, which stays readable while an update runs and after one fails."""

import sys
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from kg_assets.folder import DataFolder
from kg_assets.settings.kg import KgSettings
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import REPURPOSING, Pipeline, Slot
from kg_assets.store.updates import read_update


@dataclass(frozen=True)
class _Published:
    settings: KgSettings
    fingerprints: dict[str, str]


class _LastGood(GraphStore):
    """Finds the published outputs, whatever has happened to the source files and settings since."""

    def __init__(self, store: GraphStore, published: _Published) -> None:
        super().__init__(store.folder, store.name, published.settings, store.pipeline)
        self._fingerprints = published.fingerprints

    def fingerprint(self, slot: Slot) -> str | None:
        return self._fingerprints.get(str(slot))


def publish(store: GraphStore) -> None:
    """Once every result is up to date, record the set and delete the outputs that it replaces."""
    if not store.is_settled():
        return
    found = {slot: store.find(slot) for slot in store.slots()}
    fingerprints = {str(slot): manifest.fingerprint for slot, manifest in found.items() if manifest}
    published = TypeAdapter(_Published).dump_json(
        _Published(store.settings, fingerprints), exclude_unset=True
    )
    store.shelf.replace(_record(store), published)
    for slot, manifest in found.items():
        store.shelf.keep_only(slot, [manifest] if manifest else [])


def is_published(store: GraphStore) -> bool:
    """Whether the results are up to date, and the settings name the models that they were made with."""
    published = store.is_settled() and _read_published(store)
    return bool(published and store.pipeline.models(published.settings) == store.models)


def _record(store: GraphStore) -> str:
    return f"published{store.pipeline.note_suffix}"


def _read_published(store: GraphStore) -> _Published | None:
    try:
        return TypeAdapter(_Published).validate_json(store.shelf.read(_record(store)) or b"")
    except ValidationError:
        return None


def open_results(name: str, folder: DataFolder | None = None, pipeline: Pipeline = REPURPOSING) -> GraphStore:
    """The store to answer a user from. Stale results are refused, unless an update is on or failed."""
    store = GraphStore.open(folder or DataFolder.from_environment(), name, pipeline)
    if (shown := last_good(store)) is not store and (update := read_update(store)):
        state = f"The last update failed: {update.failure}" if update.failure else "An update is under way."
        print(
            f"These are the last good results of '{name}', from before it changed. {state}", file=sys.stderr
        )
    return shown


def last_good(store: GraphStore) -> GraphStore:
    """The store itself, unless an update is under way or has failed."""
    published = read_update(store) and not store.is_settled() and _read_published(store)
    return _LastGood(store, published) if published else store
