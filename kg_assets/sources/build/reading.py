"""The tables of each database file: plain ones, those of a PostgreSQL dump, and ontologies."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import polars as pl

from kg_assets.databases.declaration import Dump, Ontology, Table
from kg_assets.databases.files import DATABASES
from kg_assets.errors import UserError
from kg_assets.sources.build.table import ChangedLayout, read_rows
from kg_assets.sources.obo import read_terms
from kg_assets.sources.unpack import streamed

_COPY = re.compile(rb'COPY (?:\w+\.)?"?(\w+)"? \((.*)\) FROM stdin;')
_NULL = re.compile(rb"(?<![^\t\n])\\N(?![^\t\r\n])")


def read_database(name: str, path: Path, *, member: str | None) -> dict[str, pl.DataFrame]:
    """A file's tables, under the names that `Rows` knows them by."""
    database = DATABASES[name]
    try:
        if path.suffix in (".gz", ".zip") and not path.stat().st_size:
            raise ChangedLayout("it is empty, as after a download that failed")
        with streamed(path, member=member) as stream:
            match database.layout:
                case Table() as table:
                    rows = read_rows(stream, table)
                    if table.is_map and rows.is_empty():
                        raise ChangedLayout("it has no rows, so every edge that needs it would be lost")
                    return {name: rows}
                case Ontology() as ontology:
                    return {name: _facts(stream, ontology)}
                case Dump() as dump:
                    return {f"{name}.{table}": rows for table, rows in _dumped(stream, dump).items()}
    except ChangedLayout as change:
        raise UserError(
            f"{path} is not laid out as {database.holds} ('{name}') should be: {change}. "
            f"Restore its layout, or use the file from {database.url}"
        ) from change


def _facts(stream: IO[bytes], ontology: Ontology) -> pl.DataFrame:
    terms = read_terms(io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace"))
    if not any(term.id.startswith(ontology.prefix) for term in terms):
        raise ChangedLayout(f"it has no OBO [Term] whose id starts with {ontology.prefix}")
    rows = [(term.id, *fact) for term in terms for fact in (("name", term.name or ""), *term.facts)]
    return pl.DataFrame(rows, schema=["term", "tag", "value"], orient="row").cast(pl.Categorical)


def _dumped(stream: IO[bytes], dump: Dump) -> dict[str, pl.DataFrame]:
    """The dump is gigabytes long, and only the blocks that are wanted are ever held."""
    blocks = {}
    for line in stream:
        if line.startswith(b"COPY ") and (copy := _COPY.match(line)):
            name = copy[1].decode()
            lines = [row for row in _block(stream, name) if name in dump.tables]
            if name in dump.tables:
                blocks[name] = copy[2].replace(b",", b"\t") + b"\n" + _NULL.sub(b"", b"".join(lines))
    tables = {}
    for name, table in dump.tables.items():
        if name in blocks:
            try:
                tables[name] = read_rows(io.BytesIO(blocks[name]), table)
            except ChangedLayout as change:
                raise ChangedLayout(f"in the table {name}, {change}") from change
        elif table.optional:
            tables[name] = pl.DataFrame(schema=dict.fromkeys(table.columns, pl.Categorical))
        else:
            raise ChangedLayout(f"it has no COPY block for the table {name}")
    return tables


def _block(stream: IO[bytes], name: str) -> Iterator[bytes]:
    for line in stream:
        if line.startswith(b"\\.") and line.strip() == b"\\.":
            return
        yield line
    raise ChangedLayout(f"it breaks off in the table {name}")
