"""Names for nodes, from the files of those who publish the ids."""

from pathlib import Path

import polars as pl

from kg_assets.errors import UserError
from kg_assets.settings.source import NameFile
from kg_assets.sources.layout import NODES
from kg_assets.sources.obo import read_terms
from kg_assets.sources.tables import opened, read_table


def read_names(path: Path, file: NameFile) -> pl.DataFrame:
    """`id` and `name`. An id may have several rows, of which the first is the best."""
    names = _obo_names(path, file) if file.format == "obo" else read_table(path, NODES, file)
    if "name" not in names.columns or names.is_empty():
        raise UserError(f"{path} holds no names. Check its 'format' and 'columns' in the graph's settings.")
    name = pl.col("name").cast(pl.String)
    if file.space:
        name = name.str.replace_all(file.space, " ", literal=True)
    names = names.select((pl.lit(file.prefix) + pl.col("id").cast(pl.String)).alias("id"), name).drop_nulls()
    return names if file.format == "obo" else names.sort("id", "name")


def _obo_names(path: Path, file: NameFile) -> pl.DataFrame:
    with opened(path, file) as plain, plain.open(encoding="utf-8-sig") as lines:
        terms = read_terms(lines)
    # An id that was merged into another term may also linger as an obsolete term, whose name is worse.
    rows = [
        (2 if term.obsolete else tag == "alt_id", term_id, term.name)
        for term in terms
        for tag, term_id in (("id", term.id), *term.facts)
        if tag in ("id", "alt_id") and term.name is not None
    ]
    return pl.DataFrame([row[1:] for row in sorted(rows)], schema=["id", "name"], orient="row")
