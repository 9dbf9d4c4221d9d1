"""What the commands that make assets share."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from kg_assets.cli.progress import terminal_progress
from kg_assets.defs.runner import run_graph
from kg_assets.folder import DataFolder
from kg_assets.models.names import check_model_names
from kg_assets.sources import registry
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.lineage import Pipeline


def save_options(
    names: Sequence[str], pipeline: Pipeline, table: str, options: Mapping[str, Any]
) -> list[GraphStore]:
    """Save the options that were given to a table of each graph's settings, once all have been checked."""
    folder, given = DataFolder.from_environment(), {key: it for key, it in options.items() if it is not None}
    changes = {table: given} if given else {}
    for name in names:
        origin = registry.settings_path(folder, name)
        text = registry.edited(registry.settings_text(folder, name), changes, origin=origin)
        changed = GraphStore(folder, name, registry.parse_settings(folder, name, text), pipeline)
        changed.check_applies()
        check_model_names(changed.models)
    return [
        GraphStore(folder, name, registry.update_settings(folder, name, changes), pipeline) for name in names
    ]


def make(store: GraphStore, goals: Collection[str] = (), *, force: bool = False) -> list[str]:
    """Make these assets, or else all. Returns a sentence for each model that failed."""
    with terminal_progress() as progress:
        failed = run_graph(store, progress, goals=goals, force=force)
    return [f"{model} is left out of the ensembles of '{store.name}': {why}" for model, why in failed.items()]
