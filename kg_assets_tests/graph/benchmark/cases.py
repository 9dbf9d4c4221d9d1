"""Small whole graphs written as text, and their splits read back by id."""

import polars as pl

from kg_assets.graph.benchmark.indexed import by_name
from kg_assets.graph.benchmark.leakage import CHECKS
from kg_assets.graph.benchmark.split import split_whole_graph
from kg_assets.graph.benchmark.whole import whole_graph
from kg_assets.graph.typed import EDGE, RawGraph
from kg_assets.settings.benchmark.graph import BenchmarkSplitSettings, RelationSettings
from kg_assets.settings.graph import GraphSettings


def rows(edges):
    """`"a r b, c r d"`, or a list of such edges, as a table."""
    edges = edges.split(",") if isinstance(edges, str) else edges
    return pl.DataFrame([edge.split() for edge in edges], schema=EDGE, orient="row")


def splits_of(files, *, relations=None, undirected=False, **split):
    """`files` is the edges, or a dict of them by role. A node's type is the first letter of its id."""
    files = files if isinstance(files, dict) else {"edges": files}
    tables = {role: rows(edges) for role, edges in files.items()}
    negatives = {role: tables.pop(role) for role in files if role.endswith("negatives")}
    settings = GraphSettings(prefixes={letter: letter for letter in "abgx"}, undirected=undirected)
    graph = whole_graph(RawGraph(tables, negatives=negatives), settings, RelationSettings())
    split = BenchmarkSplitSettings(**{"seed": 100} | split)
    splits = split_whole_graph(graph, split, RelationSettings(**relations or {}))
    assert [len(check(splits)) for check in CHECKS] == [0] * len(CHECKS)
    return splits


def named(splits, table, **where):
    edges = getattr(splits, table)
    edges = by_name(edges.filter(**where) if where else edges, splits.nodes, splits.relations)
    return {" ".join(edge) for edge in edges.select(EDGE).iter_rows()}


def mirrored(edges, relation=None):
    return [f"{tail} {relation or own} {head}" for head, own, tail in map(str.split, edges)]


def ring(relation, head="g", tail="g", *, size=30, steps=(1, 2, 3, 4)):
    return [f"{head}{i} {relation} {tail}{(i + step) % size}" for i in range(size) for step in steps]
