"""A synthetic graph of the OpenBioLink benchmark's shape, and the time that its split takes.

    python benchmarks/synthetic_shape.py FOLDER [--scale 0.1] [--split]

It has 184,700 nodes of 7 types and 28 relations of very uneven size. Nothing in it is real. Every node is in
one of 200 groups, and most edges of a relation join a group to one other, which a model can learn.
"""

import argparse
import json
import resource
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

NODES = {
    "gene": 19_600,
    "drug": 77_600,
    "disease": 9_500,
    "function": 45_000,
    "anatomy": 16_000,
    "phenotype": 14_600,
    "pathway": 2_400,
}
GROUPS = 200
NOISE = 0.15
"""The share of edges whose tail is drawn from any group."""
RESTATED = 0.3
"""The share of a child relation's edges that its parent holds too."""


class Relation(NamedTuple):
    name: str
    head: str
    tail: str
    edges: int
    symmetric: bool = False
    parent: str | None = None


def _family(head: str, parent: str, **sizes: int) -> list[Relation]:
    return [
        Relation(
            f"{head}_{mode}", head, "gene", size, head == "gene" and mode in ("binds", "modifies"), parent
        )
        for mode, size in sizes.items()
    ]


RELATIONS = [
    *_family("gene", "gene_gene", binds=260_000, reacts=200_000, catalyses=150_000, activates=50_000),
    *_family("gene", "gene_gene", modifies=20_000, inhibits=10_000, expresses=2_000),
    *_family("drug", "gene_drug", binds=140_000, inhibits=25_000, activates=15_000, reacts=8_000),
    *_family("drug", "gene_drug", catalyses=6_000, blocks=4_000, triggers=2_000),
    Relation("overexpressed", "gene", "anatomy", 110_000, parent="expressed"),
    Relation("underexpressed", "gene", "anatomy", 110_000, parent="expressed"),
    Relation("gene_gene", "gene", "gene", 760_000, symmetric=True),
    Relation("gene_drug", "gene", "drug", 370_000),
    Relation("expressed", "gene", "anatomy", 1_500_000),
    Relation("gene_function", "gene", "function", 230_000),
    Relation("gene_phenotype", "gene", "phenotype", 160_000),
    Relation("gene_pathway", "gene", "pathway", 130_000),
    Relation("gene_disease", "gene", "disease", 12_000),
    Relation("drug_phenotype", "drug", "phenotype", 90_000),
    Relation("disease_phenotype", "disease", "phenotype", 40_000),
    Relation("disease_drug", "disease", "drug", 8_000),
    Relation("is_a", "function", "function", 130_000),
    Relation("part_of", "anatomy", "anatomy", 21_000),
]
"""Children come before their parents."""
_REACHES = {
    "gene_pathway": ("gene", "pathway"),
    "gene_drug": ("drug",),
    "disease_phenotype": ("disease",),
    "gene_function": ("function",),
    "expressed": ("anatomy",),
    "gene_phenotype": ("phenotype",),
}
"""The relations that give every node of these types an edge, at any scale."""


def write_graph(folder: Path, *, scale: float = 1.0, seed: int = 100) -> str:
    """Write `edges.tsv` into the folder, and return the text of the graph's settings.

    At scale 1 there are 4.56 million edges, of which 4.2 million train and about 183,000 test.
    """
    rng = np.random.default_rng(seed)
    restated: dict[str, list[np.ndarray]] = {}
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "edges.tsv").open("wb") as file:
        for relation in RELATIONS:
            pairs = _pairs(relation, round(relation.edges * scale), restated.get(relation.name, []), rng)
            if relation.parent:
                shared = pairs[rng.random(len(pairs)) < RESTATED]
                restated.setdefault(relation.parent, []).append(
                    shared[:, ::-1] if relation.head == "drug" else shared
                )
            pl.DataFrame(pairs, ["head", "tail"], orient="row").select(
                pl.format(f"{relation.head}:{{}}", "head").alias("head"),
                pl.lit(relation.name).alias("relation"),
                pl.format(f"{relation.tail}:{{}}", "tail").alias("tail"),
            ).write_csv(file, separator="\t", include_header=False)
    return _settings(folder.resolve() / "edges.tsv", seed)


def _pairs(
    relation: Relation, count: int, restated: list[np.ndarray], rng: np.random.Generator
) -> np.ndarray:
    """Distinct heads and tails, each by its number within its type, shape: (edges, 2)."""
    sizes = NODES[relation.head], NODES[relation.tail]
    shift = 0 if relation.symmetric else int(rng.integers(GROUPS))

    def partners(nodes: np.ndarray, end: int) -> np.ndarray:
        groups = (nodes + (shift if end else -shift)) % GROUPS
        groups = np.where(rng.random(len(nodes)) < NOISE, rng.integers(GROUPS, size=len(nodes)), groups)
        return _popular(sizes[end] // GROUPS, len(nodes), rng) * GROUPS + groups

    needed = [np.empty((0, 2), np.int64)]
    for kind in _REACHES.get(relation.name, ()):
        every = np.arange(NODES[kind])
        ends = (every, partners(every, 1)) if kind == relation.head else (partners(every, 0), every)
        needed.append(np.column_stack(ends))
    count = max(count // (1 + relation.symmetric), sum(map(len, needed)))
    pairs = pl.DataFrame(np.concatenate([*needed, *restated]), ["head", "tail"], orient="row")
    while True:
        if relation.symmetric:
            pairs = pairs.select(head=pl.min_horizontal(pl.all()), tail=pl.max_horizontal(pl.all()))
        if relation.head == relation.tail:
            pairs = pairs.filter(pl.col("head") != pl.col("tail"))
        pairs = pairs.unique(maintain_order=True)
        if len(pairs) >= count:
            found = pairs[:count].to_numpy()
            return np.concatenate([found, found[:, ::-1]]) if relation.symmetric else found
        heads = _popular(sizes[0], count, rng)
        pairs = pl.concat([pairs, pl.DataFrame({"head": heads, "tail": partners(heads, 1)})])


def _popular(size: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Numbers below `size`, whose frequencies follow a power law."""
    return (size * rng.random(count) ** 3).astype(np.int64)


def _settings(edges: Path, seed: int) -> str:
    children: dict[str, list[str]] = {}
    for relation in RELATIONS:
        if relation.parent:
            children.setdefault(relation.parent, []).append(relation.name)
    lines = [
        '[about]\ndescription = "A synthetic graph of the OpenBioLink benchmark\'s shape."',
        f"[source]\nedges = {json.dumps(str(edges))}",
        '[graph]\ntarget = ""\n[graph.prefixes]',
        *(f'"{kind}:" = "{kind}"' for kind in NODES),
        f"[benchmark.split]\nseed = {seed}\ntest = 0.045\nvalid = 0.037",
        f"[benchmark.relations]\nsymmetric = {json.dumps([r.name for r in RELATIONS if r.symmetric])}",
        *(f"parents.{parent} = {json.dumps(names)}" for parent, names in children.items()),
    ]
    return "\n".join(lines) + "\n"


def time_split(folder: Path, text: str) -> None:
    from kg_assets.folder import DataFolder
    from kg_assets.graph.benchmark.leakage import CHECKS
    from kg_assets.graph.benchmark.split import split_whole_graph
    from kg_assets.sources.fetch import fetch_sources
    from kg_assets.sources.load import load_whole_graph
    from kg_assets.sources.registry import parse_settings

    data = DataFolder(folder / "data")
    settings = parse_settings(data, "shape", text)
    times = [time.process_time()]
    graph = load_whole_graph(fetch_sources(settings, data), settings)
    times.append(time.process_time())
    splits = split_whole_graph(graph, settings.benchmark.split, settings.benchmark.relations)
    times.append(time.process_time())
    faults = sum(len(check(splits)) for check in CHECKS)
    read, split, checks = np.diff([*times, time.process_time()])
    print(
        f"{len(splits.nodes):,} nodes, {len(splits.relations)} relations, {len(graph.edges):,} edges: "
        f"{len(splits.train):,} train, {len(splits.valid):,} valid, {len(splits.test):,} test, "
        f"{len(splits.negatives):,} negatives, {faults} faults\n"
        f"CPU seconds: read {read:.1f}, split {split:.1f}, checks {checks:.1f}. "
        f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, help="gets edges.tsv, and the settings as shape.toml")
    parser.add_argument("--scale", type=float, default=1.0, help="of the number of edges, up to 1")
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--split", action="store_true", help="also read and split the graph, and time that")
    options = parser.parse_args()
    if not 0 < options.scale <= 1:
        parser.error("--scale must be above 0 and at most 1.")
    toml = write_graph(options.folder, scale=options.scale, seed=options.seed)
    (options.folder / "shape.toml").write_text(toml, encoding="utf-8")
    if options.split:
        time_split(options.folder, toml)
