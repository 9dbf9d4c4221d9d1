"""Copies of a graph that differ only in the seed of their split."""

from kg_assets.sources.registry import derive
from kg_assets.store.graph_store import GraphStore


def seed_graphs(store: GraphStore, count: int) -> list[GraphStore]:
    """`NAME-seedN`, from the graph's own seed up. Given split files are pooled and split again at random."""
    split = store.settings.split
    by = "random" if split.by in (None, "given") else split.by
    stores = []
    for seed in range(split.seed, split.seed + count):
        name, changes = f"{store.name}-seed{seed}", {"split": {"by": by, "seed": seed}}
        stores.append(
            GraphStore(store.folder, name, derive(store.folder, name, based_on=store.name, changes=changes))
        )
    return stores
