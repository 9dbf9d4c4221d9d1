"""From source files to splits."""

from kg_assets.defs import metadata
from kg_assets.defs.stored_asset import stored_asset
from kg_assets.graph import leakage
from kg_assets.graph.indexed import Splits
from kg_assets.graph.split import split_graph
from kg_assets.graph.typed import Graph
from kg_assets.settings.kg import KgSettings
from kg_assets.sources.build.built import BuiltGraph
from kg_assets.sources.digests import check_unchanged
from kg_assets.sources.fetch import fetch_sources
from kg_assets.sources.files import SourceFiles
from kg_assets.sources.load import load_graph
from kg_assets.store.graph_store import GraphStore


@stored_asset(group="graph", describe=metadata.source)
def source_kg(store: GraphStore) -> SourceFiles:
    """The graph's source files, downloaded if need be and versioned by content."""
    return fetch_sources(store.settings, store.folder)


@stored_asset(group="graph", describe=metadata.built)
def built_kg(source_kg: SourceFiles, store: GraphStore) -> BuiltGraph:
    """For a graph with `[source.build]`, the edges of its source databases, and an account of every row."""
    from kg_assets.sources.build.graph import build_graph

    settings = store.settings.source.build
    assert settings, "other graphs skip this asset"
    graph = build_graph({name: source_kg.paths[f"build.{name}"] for name in settings.files()}, settings)
    check_unchanged(source_kg, store.folder)
    return graph


@stored_asset(group="graph", describe=metadata.graph)
def normalized_kg(source_kg: SourceFiles, built_kg: BuiltGraph | None, store: GraphStore) -> Graph:
    """Typed, named nodes and distinct edges, with a count of what each step dropped."""
    store.check_applies()
    graph = load_graph(source_kg, store.settings, built_kg)
    check_unchanged(source_kg, store.folder)
    return graph


@stored_asset(
    group="graph",
    describe=metadata.splits,
    checks=[leakage.pairs_in_two_splits, leakage.copies_in_train, leakage.nodes_missing_from_train],
)
def splits(normalized_kg: Graph, settings: KgSettings) -> Splits:
    """Train, validation and test edges under one id map."""
    return split_graph(normalized_kg, settings.split)
