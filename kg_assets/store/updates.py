"""The note that a graph has while the daemon updates it, or after an update has failed."""

import uuid
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from kg_assets.atomic import write_atomically
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.plan import Goal


@dataclass(frozen=True)
class Update:
    goal: Goal
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    """Its Dagster runs are tagged with this."""
    failure: str | None = None
    failed_version: str | None = None
    """The `GraphStore.version` that failed, which a schedule does not try again."""


def read_update(store: GraphStore) -> Update | None:
    """A failure stands only until the source files or the settings change again."""
    try:
        update = TypeAdapter(Update).validate_json(_path(store).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValidationError):
        return None
    return None if update.failure and update.failed_version != store.version else update


def start_update(store: GraphStore, goal: Goal) -> Update:
    """Ask the daemon to work towards a goal."""
    return _write(store, Update(goal))


def fail_update(store: GraphStore, update: Update, reason: str) -> None:
    _write(store, replace(update, failure=reason, failed_version=store.version))


def end_update(store: GraphStore) -> None:
    _path(store).unlink(missing_ok=True)


def _write(store: GraphStore, update: Update) -> Update:
    write_atomically(_path(store), TypeAdapter(Update).dump_json(update))
    return update


def _path(store: GraphStore) -> Path:
    return store.folder.updates / f"{store.name}{store.pipeline.note_suffix}"
