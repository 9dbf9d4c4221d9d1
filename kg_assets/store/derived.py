"""Copies of a graph that differ only in their split."""

from collections.abc import Mapping
from typing import Any

from kg_assets.errors import UserError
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
    """`NAME-foldN`, each of which validates on another fold. A graph that is one of them stands for it."""
    split, source = store.settings.benchmark.split, store.settings.source
    if split.by not in ("random", "k-fold") and (source.train or source.older or split.members):
        raise UserError(
            f"'{store.name}' has a test split of its own, which folds would pool and draw again. "
            'To do that, set by = "k-fold" under [benchmark.split].'
        )
    return [
        store
        if (split.by, split.folds, split.fold) == ("k-fold", folds, fold)
        else _derived(
            store, f"fold{fold}", {"benchmark": {"split": {"by": "k-fold", "folds": folds, "fold": fold}}}
        )
        for fold in range(folds)
    ]


def _derived(store: GraphStore, suffix: str, changes: Mapping[str, Any]) -> GraphStore:
    name = f"{store.name}-{suffix}"
    settings = derive(store.folder, name, based_on=store.name, changes=changes)
    return GraphStore(store.folder, name, settings, store.pipeline)
