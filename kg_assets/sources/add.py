"""Add the user's own graph: check it all the way to its split, and only then save its settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg_assets.errors import UserError
from kg_assets.folder import DataFolder
from kg_assets.graph.benchmark.indexed import BenchmarkSplits
from kg_assets.graph.benchmark.split import split_whole_graph
from kg_assets.graph.indexed import SPLIT_NAMES, Splits
from kg_assets.graph.split import split_graph
from kg_assets.graph.typed import Graph
from kg_assets.settings.graph import GraphSettings
from kg_assets.settings.kg import KgSettings
from kg_assets.settings.source import NEGATIVE_ROLES
from kg_assets.sources import registry
from kg_assets.sources.fetch import fetch_sources
from kg_assets.sources.load import load_graph, load_whole_graph


@dataclass(frozen=True)
class Added:
    graph: Graph | None
    """None for a graph with no target relation."""
    splits: Splits | BenchmarkSplits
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

    :param files: by role: `edges`, with or without `older`, or else `train`, `valid` and `test`; and
        optionally `nodes` and `negatives`
    :param target: empty for a graph with no drug-disease relation
    """
    if files.keys() - {"nodes", "negatives"} not in ({"edges"}, {"edges", "older"}, set(SPLIT_NAMES)):
        raise UserError(
            "Give either one graph file, with or without --older, or all of --train, --valid and --test."
        )
    path = registry.settings_path(folder, name)
    existed = path.exists()
    text = registry.settings_text(folder, name) if existed else ""
    saved = registry.parse_toml(text, path)
    # The graph is now these files, so it stops following the catalog entry or graph that it was based on.
    changes: dict[str, Any] = {"based_on": None, "source": _source_changes(files, saved)}
    targets = (target, _saved(saved, "graph", "target"), GraphSettings().target)
    target = next(given for given in targets if given is not None)
    changes["graph"] = {"target": target}
    if not target and (disease_first or split in ("disease", "drug")):
        raise UserError("A graph with no target relation has no drugs or diseases. Name one with --target.")
    if disease_first is not None:
        others = [relation for relation in _saved(saved, "graph", "reverse") or () if relation != target]
        changes["graph"]["reverse"] = [*others, target] if disease_first else others
    own, saved_benchmark = {"by": split, "seed": seed}, _saved(saved, "benchmark", "split")
    if ours := _split_changes(files, saved.get("split"), **(own if target else {})):
        changes["split"] = ours
    if ours := _split_changes(files, saved_benchmark, **({} if target else own)):
        changes["benchmark"] = {"split": ours}
    text = registry.edited(text, changes, origin=path)
    try:
        graph, splits = _read_and_split(registry.parse_settings(folder, name, text), folder)
    except UserError as error:
        if not existed:
            raise
        raise UserError(
            f"{error} (The settings already in {path} applied too, and are unchanged.)"
        ) from error
    registry.save_settings(folder, name, text)
    return Added(graph, splits, path, existed, saved.get("based_on"))


def _read_and_split(
    settings: KgSettings, folder: DataFolder
) -> tuple[Graph | None, Splits | BenchmarkSplits]:
    files, benchmark = fetch_sources(settings, folder), settings.benchmark
    if not settings.graph.target:
        return None, split_whole_graph(
            load_whole_graph(files, settings), benchmark.split, benchmark.relations
        )
    graph = load_graph(files, settings)
    return graph, split_graph(graph, settings.split)


def _source_changes(files: Mapping[str, Path], saved: dict[str, Any]) -> dict[str, Any]:
    replaced = ("synthetic", "build", "edges", "older", *SPLIT_NAMES)
    changes: dict[str, Any] = dict.fromkeys(replaced + (() if "train" in files else NEGATIVE_ROLES[1:]))
    for role, file in files.items():
        location = str(file.expanduser().resolve())
        has_more_keys = isinstance(_saved(saved, "source", role), dict)
        changes[role] = {"path": location} if has_more_keys else location
    return changes


def _split_changes(
    files: Mapping[str, Path], saved: Any, *, by: Any = None, seed: Any = None
) -> dict[str, Any]:
    """A saved kind of split is forgotten if the new files bring their own, or if it needed the old files."""
    saved_by = saved.get("by") if isinstance(saved, dict) else None
    outdated = saved_by and (files.keys() & {"train", "older"} or saved_by in ("given", "time"))
    return ({"by": by} if by or outdated else {}) | ({} if seed is None else {"seed": seed})


def _saved(saved: dict[str, Any], table: str, key: str) -> Any:
    return saved[table].get(key) if isinstance(saved.get(table), dict) else None
