"""Add the user's own graph: check it all the way to its split, and only then save its settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.graph.indexed import SPLIT_NAMES, Splits
from kg_assets.graph.split import split_graph
from kg_assets.graph.typed import Graph
from kg_assets.settings.graph import GraphSettings
from kg_assets.sources import registry
from kg_assets.sources.fetch import fetch_sources
from kg_assets.sources.load import load_graph


@dataclass(frozen=True)
class Added:
    graph: Graph
    splits: Splits
    settings_path: Path
    existed: bool
    """Whether the graph had a settings file, of which only the keys that were passed have changed."""
    was_based_on: str | None


def add_graph(
    folder: DataFolder,
    name: str,
    files: Mapping[str, Path],
    *,
    target: str | None = None,
    disease_first: bool | None = None,
    split: str | None = None,
    seed: int | None = None,
) -> Added:
    """Save a graph under a name. An option that is left out keeps its saved value, or else its default.

    :param files: by role: `edges`, or `train`, `valid` and `test`; and optionally `nodes`
    """
    if files.keys() - {"nodes"} not in ({"edges"}, set(SPLIT_NAMES)):
        raise UserError("Give either one graph file, or all three of --train, --valid and --test.")
    path = registry.settings_path(folder, name)
    existed = path.exists()
    text = registry.settings_text(folder, name) if existed else ""
    saved = registry.parse_toml(text, path)
    # The graph is now these files, so it stops following the catalog entry or graph that it was based on.
    changes: dict[str, Any] = {"based_on": None, "source": _source_changes(files, saved)}
    target = target or _saved(saved, "graph", "target") or GraphSettings().target
    changes["graph"] = {"target": target}
    if disease_first is not None:
        others = [relation for relation in _saved(saved, "graph", "reverse") or () if relation != target]
        changes["graph"]["reverse"] = [*others, target] if disease_first else others
    if split or "train" in files or _saved(saved, "split", "by") == "given":
        changes["split"] = {"by": split}
    if seed is not None:
        changes.setdefault("split", {})["seed"] = seed
    text = registry.edited(text, changes, origin=path)
    try:
        settings = registry.parse_settings(folder, name, text)
        graph = load_graph(fetch_sources(settings, folder), settings)
        splits = split_graph(graph, settings.split)
    except UserError as error:
        if not existed:
            raise
        raise UserError(
            f"{error} (The settings already in {path} applied too, and are unchanged.)"
        ) from error
    registry.save_settings(folder, name, text)
    return Added(graph, splits, path, existed, saved.get("based_on"))


def _source_changes(files: Mapping[str, Path], saved: dict[str, Any]) -> dict[str, Any]:
    changes: dict[str, Any] = dict.fromkeys(("synthetic", "edges", *SPLIT_NAMES))
    for role, file in files.items():
        location = str(file.expanduser().resolve())
        has_more_keys = isinstance(_saved(saved, "source", role), dict)
        changes[role] = {"path": location} if has_more_keys else location
    return changes


def _saved(saved: dict[str, Any], table: str, key: str) -> Any:
    return saved[table].get(key) if isinstance(saved.get(table), dict) else None
