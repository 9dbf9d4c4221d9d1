"""A source's graph with all its node types and relations, before it is split."""

from dataclasses import dataclass, field

import polars as pl

from kg_assets.errors import UserError
from kg_assets.graph import limits
from kg_assets.graph.benchmark.keys import Keys, as_table, distinct
from kg_assets.graph.benchmark.types import inferred_types
from kg_assets.graph.rows import at, number_in, type_rows
from kg_assets.graph.typed import EDGE, RawGraph
from kg_assets.settings.benchmark.graph import RelationSettings
from kg_assets.settings.graph import GraphSettings

UNKNOWN_NEGATIVES = "true negatives with a node or relation that is in no training edge"


@dataclass(frozen=True, kw_only=True)
class WholeGraph:
    """Tables of edges are laid out as in `BenchmarkSplits`, and are empty without such a file."""

    nodes: pl.DataFrame
    """`id`, `name`, `type` (never null), sorted by type and id."""
    relations: list[str]
    edges: pl.DataFrame
    """The only file, the training file or the newer release."""
    valid: pl.DataFrame
    test: pl.DataFrame
    older: pl.DataFrame
    negatives: pl.DataFrame
    """True negatives, with the `split` that their file is for. It is null for those of the whole graph."""
    undirected: bool
    declared: RelationSettings
    """What the source itself says of its relations."""
    dropped: dict[str, int] = field(compare=False)

    @property
    def keys(self) -> Keys:
        return Keys(len(self.nodes), len(self.relations))


def whole_graph(raw: RawGraph, settings: GraphSettings, declared: RelationSettings) -> WholeGraph:
    """Of the settings, only `target`, `ends`, `prefixes` and `undirected` play a part."""
    typed = type_rows(raw, GraphSettings(target="", ends=settings.ends, prefixes=settings.prefixes))
    # The first part trains, so no held-out edge of a split file or a newer release shapes the types.
    types = inferred_types(typed.nodes["type"], typed.rows.filter(part=0), target=settings.target)
    nodes = typed.nodes.select("id", name=pl.coalesce("name", "id"), type=types)
    nodes = nodes.with_row_index("old").sort("type", "id")
    names = typed.rows["relation"].unique().sort()
    relations = names.cast(pl.String).to_list()
    _check_size(len(nodes), limits.MAX_NODES, "nodes")
    _check_size(len(relations), limits.MAX_RELATIONS, "relations")

    number, keys = nodes["old"].arg_sort(), Keys(len(nodes), len(relations))
    rows = typed.rows.select(
        "part",
        pl.col("relation").replace_strict(names, pl.int_range(len(names), dtype=pl.UInt32, eager=True)),
        head=at("head", number),
        tail=at("tail", number),
    )
    parts = {
        "edges" if role == "train" else role: distinct(keys.of_table(rows.filter(part=part)))
        for part, role in enumerate(raw.triples)
    }
    n_edges = sum(map(len, parts.values()))
    _check_size(n_edges, limits.MAX_EDGES, "edges")
    tables = {
        role: as_table(keys.triples(parts.get(role, parts["edges"][:0])))
        for role in ("edges", "valid", "test", "older")
    }
    negatives = _numbered_negatives(raw, nodes["id"], relations)
    known = negatives.drop_nulls(EDGE)
    dropped = {"repeated edges": len(rows) - n_edges, UNKNOWN_NEGATIVES: len(negatives) - len(known)}
    return WholeGraph(
        nodes=nodes.drop("old"),
        relations=relations,
        **tables,
        negatives=known.unique().sort("split", *EDGE),
        undirected=settings.undirected,
        declared=declared,
        dropped={reason: count for reason, count in dropped.items() if count},
    )


def _numbered_negatives(raw: RawGraph, ids: pl.Series, relations: list[str]) -> pl.DataFrame:
    """A node or relation that no edge has is null."""
    lower = pl.Series([relation.lower() for relation in relations])
    tables = [
        rows.cast(pl.String).select(
            number_in(ids, pl.col("head", "tail")),
            number_in(lower, pl.col("relation").str.to_lowercase()),
            split=pl.lit(None if role == "negatives" else role.removesuffix("_negatives"), pl.String),
        )
        for role, rows in raw.negatives.items()
    ]
    empty = pl.DataFrame(schema=dict.fromkeys(EDGE, pl.UInt32) | {"split": pl.String})
    return pl.concat([empty, *tables], how="diagonal_relaxed")


def _check_size(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise UserError(
            f"The graph has {count:,} {what}, and the benchmark's limit is {limit:,}. Check that the columns "
            "are head, relation and tail, or keep fewer rows."
        )
