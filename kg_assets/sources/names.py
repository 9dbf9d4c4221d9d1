"""Names for nodes, from the files of those who publish the ids."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from kg_assets.errors import UserError
from kg_assets.settings.source import NameFile
from kg_assets.sources.layout import NODES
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
    # An id that was merged into another term may also linger as an obsolete term, whose name is worse.
    rows = [
        (2 if term.get("is_obsolete") == ["true"] else rank, term_id, term["name"][0])
        for term in _obo_stanzas(path, file)
        for rank, tag in enumerate(("id", "alt_id"))
        for term_id in term.get(tag, [])
        if "name" in term
    ]
    return pl.DataFrame([row[1:] for row in sorted(rows)], schema=["id", "name"], orient="row")


def _obo_stanzas(path: Path, file: NameFile) -> Iterator[dict[str, list[str]]]:
    stanza: dict[str, list[str]] = {}
    with opened(path, file) as plain, plain.open(encoding="utf-8-sig") as lines:
        for line in lines:
            if line.startswith("["):
                yield stanza
                stanza = {}
            tag, _, value = line.partition(":")
            stanza.setdefault(tag, []).append(value.partition(" !")[0].replace("\\", "").strip())
    yield stanza
