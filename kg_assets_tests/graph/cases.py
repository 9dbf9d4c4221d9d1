"""Small graphs written as text, and results read back by id."""

import polars as pl

from kg_assets.graph.normalize import normalize
from kg_assets.graph.typed import EDGE, NODE_SCHEMA, RawGraph
from kg_assets.settings.graph import GraphSettings


def table(text):
    """`"a r b, c r d"` as two triples."""
    return pl.DataFrame([row.split() for row in text.split(",")], schema=EDGE, orient="row")


def graph_of(edges, *, types=None, **settings):
    """`edges` is one text, or three for train, valid and test. `types` maps a type to its ids."""
    parts = (
        {"edges": edges}
        if isinstance(edges, str)
        else dict(zip(("train", "valid", "test"), edges, strict=True))
    )
    nodes = [(node, None, kind) for kind, ids in (types or {}).items() for node in ids.split()]
    raw = RawGraph(
        {role: table(text) for role, text in parts.items()}, pl.DataFrame(nodes, NODE_SCHEMA, orient="row")
    )
    return normalize(raw, GraphSettings.model_validate(settings))


def by_id(edges, nodes):
    ids = nodes["id"].to_list()
    return {f"{ids[head]} {relation} {ids[tail]}" for head, relation, tail in edges.select(EDGE).iter_rows()}


def contents(result):
    """A graph or its splits in a form that `==` compares."""
    return {key: v.rows() if isinstance(v, pl.DataFrame) else v for key, v in vars(result).items()}
