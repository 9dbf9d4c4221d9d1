"""The results to show a user."""

from kg_assets.folder import DataFolder
from kg_assets.store.graph_store import GraphStore


def open_results(name: str, folder: DataFolder | None = None) -> GraphStore:
    return GraphStore.open(folder or DataFolder.from_environment(), name)
