"""Number the rows of a source, and give its relations their names and its nodes their declared types.

Nothing here knows of drugs or diseases.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import polars as pl

from kg_assets.graph.typed import RawGraph
from kg_assets.settings.graph import GraphSettings

T = TypeVar("T")


@dataclass(frozen=True)
class TypedRows:
    nodes: pl.DataFrame
    """`id`, `name`, `type`, sorted by id. A name or type may be null."""
    rows: pl.DataFrame
    """`head` and `tail` (rows of `nodes`), `written` (the relation in lower case, as the file has it),
    `relation` (its final name) and `part` (0 for the first or only file, 1 for valid or the
    newer release, 2 for test)."""


def type_rows(raw: RawGraph, settings: GraphSettings) -> TypedRows:
    """Every row of the source, renamed and turned as the settings say."""
    rows = pl.concat(
        triples.cast(pl.Categorical).with_columns(part=pl.lit(part, pl.UInt8))
        for part, triples in enumerate(raw.triples.values())
    )
    ids = pl.concat([rows["head"].unique(), rows["tail"].unique()]).unique()
    ids = ids.sort().alias("id")
    spelling = _one_spelling(rows["relation"], preferred=[settings.target])
    renamed = _lower_keys(settings.rename)
    final = [renamed.get(old.lower(), new) for old, new in spelling.items()]
    rows = rows.select(
        pl.col("head", "tail").replace_strict(ids, pl.int_range(len(ids), dtype=pl.UInt32, eager=True)),
        "part",
        written=recoded("relation", list(spelling), [old.lower() for old in spelling]),
        relation=recoded("relation", list(spelling), final),
    )
    nodes = ids.cast(pl.String).to_frame().join(raw.nodes, on="id", how="left", maintain_order="left")
    # A type that only the newer release gives would single out the nodes that it adds edges to.
    telling = rows.filter(part=0) if "older" in raw.triples else rows
    types = nodes["type"].fill_null(_types_by_ends(telling, len(ids), settings))
    types = types.fill_null(_types_by_prefix(nodes, settings))
    renamed_types = _lower_keys(settings.rename_types)
    types = types.replace({old: renamed_types.get(old.lower(), old) for old in types.drop_nulls().unique()})
    types = types.replace(_one_spelling(types.drop_nulls(), preferred=[]))
    return TypedRows(nodes.with_columns(type=types), turned(rows, where=written_as(settings.reverse)))


def written_as(relations: Iterable[str]) -> pl.Expr:
    """Whether a row's relation is one of these in the file."""
    return pl.any_horizontal(False, *(pl.col("written") == relation.lower() for relation in relations))


def turned(rows: pl.DataFrame, *, where: pl.Expr) -> pl.DataFrame:
    """The rows, with head and tail exchanged where the condition holds."""
    return rows.with_columns(
        head=pl.when(where).then("tail").otherwise("head"), tail=pl.when(where).then("head").otherwise("tail")
    )


def at(end: str, values: pl.Series) -> pl.Expr:
    """For each row, the value of the node at one of its ends."""
    return pl.lit(values).gather(pl.col(end))


def number_in(ids: pl.Series, cells: pl.Expr) -> pl.Expr:
    """Each cell's place among the ids (UInt32), or null if it is none of them."""
    return cells.replace_strict(ids, pl.int_range(len(ids), dtype=pl.UInt32, eager=True), default=None)


def recoded(column: str, old: Iterable[str], new: Iterable[str | None]) -> pl.Expr:
    """A categorical column with every value replaced, at the cost of one look-up per row."""
    before, after = (pl.Series(values=side, dtype=pl.String).cast(pl.Categorical) for side in (old, new))
    return pl.col(column).replace_strict(before, after)


def _lower_keys(mapping: Mapping[str, T]) -> dict[str, T]:
    return {key.lower(): value for key, value in mapping.items()}


def _one_spelling(labels: pl.Series, *, preferred: list[str]) -> dict[str, str]:
    """Map labels that differ only in case to the preferred one of them, or else to the commonest."""
    counts = labels.alias("label").value_counts().cast({"label": pl.String}).sort("count", "label")
    best = {label.lower(): label for label in [*counts["label"], *preferred]}
    return {label: best[label.lower()] for label in counts["label"]}


def _types_by_ends(rows: pl.DataFrame, n_nodes: int, settings: GraphSettings) -> pl.Series:
    """Each node's type by the declared relations. Where they disagree, the most rows win."""
    types = pl.repeat(None, n_nodes, dtype=pl.String, eager=True)
    votes = [
        rows.filter(written_as([relation])).group_by(node=end).len().with_columns(type=pl.lit(kind))
        for relation, kinds in settings.ends.items()
        for end, kind in zip(("head", "tail"), kinds, strict=True)
    ]
    if not votes:
        return types
    totals = pl.concat(votes).group_by("node", "type").agg(pl.sum("len"))
    best = totals.sort("len", "type").unique("node", keep="last").sort("node")
    return types.scatter(best["node"], best["type"])


def _types_by_prefix(nodes: pl.DataFrame, settings: GraphSettings) -> pl.Series:
    matches = [
        pl.when(pl.col("id").str.starts_with(prefix)).then(pl.lit(settings.prefixes[prefix]))
        for prefix in sorted(settings.prefixes, key=len, reverse=True)
    ]
    return nodes.with_columns(type=pl.coalesce(*matches, pl.lit(None, pl.String)))["type"]
