"""The state of every graph."""

import polars as pl

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.sources.registry import catalog_names, graph_names
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import BENCHMARK
from kg_assets.store.updates import read_update


def overview(folder: DataFolder) -> pl.DataFrame:
    names = dict.fromkeys([*graph_names(folder), *catalog_names()])
    columns = dict.fromkeys(("kg", "state", "models", "benchmark", "description"), str)
    return pl.DataFrame([{"kg": name, **_row(folder, name)} for name in names], schema=columns)


def _row(folder: DataFolder, name: str) -> dict[str, str | None]:
    try:
        store = GraphStore.open(folder, name)
        state, failure = _state(store, "metrics")
        benchmark, other = _state(GraphStore(folder, name, store.settings, BENCHMARK), "benchmark_metrics")
        has_models = state != "not run" and not failure
        return {
            "state": state if store.settings.graph.target else "no target",
            "models": f"{len(store.members)}/{len(store.models)}" if has_models else None,
            "benchmark": benchmark,
            "description": failure or other or store.settings.about.description,
        }
    except UserError as error:
        return {"state": "broken", "description": str(error)}


def _state(store: GraphStore, metrics: str) -> tuple[str, str | None]:
    """In a word or two, with the reason if the last update failed."""
    update, settled = read_update(store), store.is_settled()
    if update and update.failure and not settled:
        return "update failed", update.failure
    if not store.was_made(metrics):
        return "not run", None
    done = "up to date" if store.was_made(store.pipeline.report) else "metrics only"
    return done if settled else "updating" if update else "out of date", None
