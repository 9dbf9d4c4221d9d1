"""Read a database's table block by block, and refuse it unless its columns are as declared."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO

import polars as pl

from kg_assets.databases.declaration import Column, Table
from kg_assets.sources.build.cells import distinct, matching
from kg_assets.sources.layout import plain_name

BLOCK_BYTES = 1 << 25
_TOP_LINES = 500
_STRAY_SHARE = 0.01
_PADDING = ' \t\r\n"'
_BEYOND = "beyond"


class ChangedLayout(Exception):
    """Says how a file differs from its declaration."""


@dataclass(frozen=True)
class _Layout:
    skip: int
    separator: str
    width: int
    positions: dict[str, int]
    """Counted from 0."""


def read_rows(stream: IO[bytes], table: Table) -> pl.DataFrame:
    """A categorical column for each declared one. An empty cell is the empty string."""
    top = [line.decode("utf-8-sig", errors="replace") for line in islice(stream, _TOP_LINES)]
    if top and "\r" in top[0].rstrip():
        raise ChangedLayout("its lines end in a carriage return alone")
    layout = _by_header(top, table) or _by_position(top, table)
    blocks = _blocks("".join(top[layout.skip :]).encode(), stream)
    rows = pl.concat([_parse(block, layout, table) for block in blocks])
    rows = rows.with_columns(_trimmed(cells) for cells in rows)
    rows = rows.filter(pl.any_horizontal(pl.all() != ""))
    if rows.select((pl.col(_BEYOND) != "").any()).item():
        raise ChangedLayout(f"a row has more than {layout.width} columns")
    for field, position in layout.positions.items():
        _check_shape(rows[field], table.columns[field], position)
    absent = [pl.lit("", pl.Categorical).alias(field) for field in table.columns if field not in rows.columns]
    return rows.with_columns(absent).drop(_BEYOND)


def _by_header(top: list[str], table: Table) -> _Layout | None:
    """The header may be a comment, as CTD's is, or describe itself, as in `#Format: a<tab>b`."""
    required = {field for field, column in table.columns.items() if not column.optional}
    lacking = required
    for number, line in enumerate(top):
        text = line.lstrip(f"{table.comment} ").removeprefix("Format:").replace("<tab>", "\t").rstrip()
        for separator in table.separators:
            names = [plain_name(name) for name in text.split(separator)]
            found = {
                field: [names.index(plain_name(name)) for name in column.names if plain_name(name) in names]
                for field, column in table.columns.items()
            }
            found = {field: places for field, places in found.items() if places}
            if required <= found.keys():
                first = _first_row(top[number + 1 :], table, separator)
                positions = {
                    field: _place(table.columns[field], places, names, first)
                    for field, places in found.items()
                }
                return _Layout(number + 1, separator, len(names), positions)
            lacking = min(lacking, required - found.keys(), key=len)
    if table.widths:
        return None
    wanted = ", ".join(f"'{column.names[0]}'" for field, column in table.columns.items() if field in lacking)
    between = "spaces" if table.separators[0] == " " else "tabs"
    raise ChangedLayout(f"its header lacks {wanted}, between {between}")


def _place(column: Column, places: list[int], names: list[str], first: list[str]) -> int:
    """Of the headings that a column may stand under, the first whose cell has its shape."""
    for place in places:
        if names.count(names[place]) > 1:
            raise ChangedLayout(f"its header has '{column.names[0]}' twice")
    fitting = (p for p in places if p < len(first) and re.fullmatch(column.shape, first[p].strip(_PADDING)))
    return next(fitting, places[0])


def _by_position(top: list[str], table: Table) -> _Layout:
    separator = table.separators[0]
    width = len(_first_row(top, table, separator)) or table.widths[0]
    if width not in table.widths:
        raise ChangedLayout(
            f"it has {width} tab-separated columns, not {' or '.join(map(str, table.widths))}"
        )
    return _Layout(
        0, separator, width, {field: column.position - 1 for field, column in table.columns.items()}
    )


def _first_row(lines: list[str], table: Table, separator: str) -> list[str]:
    rows = (line.split(separator) for line in lines if line.strip() and not line.startswith(table.comment))
    return next(rows, [])


def _blocks(start: bytes, stream: IO[bytes]) -> Iterator[bytes]:
    yield start
    while block := stream.read(BLOCK_BYTES):
        yield block + stream.readline()


def _parse(block: bytes, layout: _Layout, table: Table) -> pl.DataFrame:
    # A made-up header fixes the width, whatever the block's first row. Its last column catches any overflow.
    header = layout.separator.join(map(str, range(layout.width + 1))) + "\n"
    cells = pl.scan_csv(
        header.encode() + block,
        separator=layout.separator,
        comment_prefix=table.comment,
        quote_char=None,
        infer_schema=False,
        truncate_ragged_lines=True,
        encoding="utf8-lossy",
    )
    positions = layout.positions | {_BEYOND: layout.width}
    chosen = cells.select(pl.col(str(position)).alias(field) for field, position in positions.items())
    return chosen.fill_null("").cast(pl.Categorical).collect()


def _trimmed(cells: pl.Series) -> pl.Expr:
    """Without the quotes of Bgee and UniProt, or the spaces that DisGeNET pads numbers with."""
    inside = pl.col("text").str.strip_chars().str.replace(r'^"(.*)"$', "${1}").str.strip_chars()
    known = distinct(cells).with_columns(clean=inside)
    if known["clean"].equals(known["text"]):
        return pl.col(cells.name)
    return pl.col(cells.name).replace_strict(known["cell"], known["clean"].cast(pl.Categorical))


def _check_shape(cells: pl.Series, column: Column, position: int) -> None:
    strays = cells.to_frame().filter(~matching(cells, column.shape)).to_series()
    if len(strays) > (_STRAY_SHARE * len(cells) if column.is_id else 0):
        raise ChangedLayout(
            f"column {position + 1} should hold '{column.names[0]}', but {len(strays):,} of its "
            f"{len(cells):,} cells do not, such as {strays[0][:60]!r}"
        )
