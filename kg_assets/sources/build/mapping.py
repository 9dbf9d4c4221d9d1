"""Choose a table's rows, and turn their ids into the CURIEs of nodes."""

from collections.abc import Mapping
from typing import TypeAlias

import polars as pl

from kg_assets.databases.declaration import End, IdKind, Lookup, Rewrite, Rows
from kg_assets.databases.ids import NODE_SHAPES, SPELLINGS
from kg_assets.sources.build.cells import distinct, fits, matching

Tables: TypeAlias = Mapping[str, pl.DataFrame]


def chosen(rows: Rows, tables: Tables) -> pl.LazyFrame:
    table = tables[rows.table]
    wanted = [matching(table[column], shape) for column, shape in rows.where.items()]
    unwanted = [~matching(table[column], shape) for column, shape in rows.unless.items()]
    return table.lazy().filter(True, *wanted, *unwanted)


def written_id(end: End) -> pl.Expr:
    if isinstance(end.column, str):
        return pl.col(end.column)
    parts = [pl.col(column).cast(pl.String).replace("", None) for column in end.column]
    return pl.concat_str(parts, separator=":", ignore_nulls=True).cast(pl.Categorical)


def targets(cells: pl.Series, kind: IdKind, tables: Tables) -> pl.DataFrame:
    """A row for each distinct `cell` and each `node` that it stands for. An unmapped id has no row."""
    ids = distinct(cells).lazy()
    for step in kind.steps:
        if isinstance(step, Rewrite):
            ids = ids.with_columns(_rewritten("text", step))
            continue
        ids = ids.with_columns(_rewritten("text", *SPELLINGS))
        ids = ids.join(_pairs(step, tables), left_on="text", right_on="key", how="left")
        ids = ids.select("cell", text=pl.coalesce("value", "text") if step.keeps_others else "value")
    nodes = ids.filter(fits(pl.col("text"), NODE_SHAPES[kind.node_type]))
    return nodes.select("cell", node="text").unique().collect()


def _pairs(lookup: Lookup, tables: Tables) -> pl.LazyFrame:
    pairs = chosen(lookup.rows, tables).select(key=lookup.key, value=lookup.value).unique().cast(pl.String)
    for column in ("key", "value"):
        pairs = pairs.with_columns(pl.col(column).str.extract_all(r"[^;|\s]+")).explode(column)
    return pairs.drop_nulls().with_columns(_rewritten("key", *SPELLINGS))


def _rewritten(column: str, *rewrites: Rewrite) -> pl.Expr:
    text = pl.col(column)
    for rewrite in rewrites:
        text = text.str.replace(rewrite.pattern, rewrite.replacement)
    return text
