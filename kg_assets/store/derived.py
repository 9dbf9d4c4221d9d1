"""Copies of a graph that differ only in their split."""

from collections.abc import Mapping
from typing import Any

from kg_assets.sources.registry import derive
from kg_assets.store.graph_store import GraphStore


def seed_graphs(store: GraphStore, count: int) -> list[GraphStore]:
    """`NAME-seedN`, from the graph's own seed up. Given split files are pooled and split again at random."""
    split = store.settings.split
    usual = "time" if store.settings.source.older else "random"
    by = usual if split.by in (None, "given") else split.by
    return [
        _derived(store, f"seed{seed}", {"split": {"by": by, "seed": seed}})
        for seed in range(split.seed, split.seed + count)
    ]


def fold_graphs(store: GraphStore, folds: int) -> list[GraphStore]:
    """`NAME-foldN`, each of which validates the benchmark's models on another fold."""
    splits = [{"by": "k-fold", "folds": folds, "fold": fold} for fold in range(folds)]
    return [_derived(store, f"fold{fold}", {"benchmark": {"split": own}}) for fold, own in enumerate(splits)]


def _derived(store: GraphStore, suffix: str, changes: Mapping[str, Any]) -> GraphStore:
    name = f"{store.name}-{suffix}"
    settings = derive(store.folder, name, based_on=store.name, changes=changes)
    return GraphStore(store.folder, name, settings, store.pipeline)
