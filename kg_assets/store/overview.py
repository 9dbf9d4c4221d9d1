"""The state of every graph."""

import polars as pl

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.sources.registry import catalog_names, graph_names
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.updates import read_update


def overview(folder: DataFolder) -> pl.DataFrame:
    names = dict.fromkeys([*graph_names(folder), *catalog_names()])
    rows = [(name, *_state(folder, name)) for name in names]
    return pl.DataFrame(
        rows, schema={"kg": str, "state": str, "models": str, "description": str}, orient="row"
    )


def _state(folder: DataFolder, name: str) -> tuple[str, str | None, str]:
    try:
        store = GraphStore.open(folder, name)
        update, settled = read_update(store), store.is_settled()
        if update and update.failure and not settled:
            return "update failed", None, update.failure
        if not store.was_made("metrics"):
            return "not run", None, store.settings.about.description
        models = f"{len(store.members)}/{len(store.settings.training.models)}"
        done = "up to date" if store.was_made("report") else "metrics only"
    except UserError as error:
        return "broken", None, str(error)
    state = done if settled else "updating" if update else "out of date"
    return state, models, store.settings.about.description
