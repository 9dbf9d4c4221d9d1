"""Read a table as its author saved it, into clean columns of text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from kg_assets.errors import UserError
from kg_assets.graph.rows import recoded
from kg_assets.settings.file import File
from kg_assets.settings.source import NameFile
from kg_assets.sources.grids import FORMAT_ERRORS, Grid, grids
from kg_assets.sources.layout import Layout, TableKind, find_layout
from kg_assets.sources.unpack import unpacked

_BLANKS = r"[\s\p{Cc}\u200b\ufeff]+"


def read_table(path: Path, kind: TableKind, file: File) -> pl.DataFrame:
    """A categorical column for each field that the file has. An empty cell is null, and nothing else is."""
    label = f"{path} ({file.member})" if file.member else str(path)
    with opened(path, file) as plain:
        grid, layout = _choose(grids(plain, sheet=file.sheet, label=label), kind, file, label)
        cells = grid.cells(layout)
    columns = [str(position) for position in layout.positions]
    rows = cells.with_columns(_cleaned(cells[column]) for column in columns)

    unwanted = pl.all_horizontal(pl.col(columns).is_null())
    if layout.header:
        # Files that were joined end to end repeat their header.
        names = _clean(pl.Series(layout.header))
        unwanted |= pl.all_horizontal(pl.col(c).eq_missing(names[int(c)]) for c in columns)
    for position, value in layout.where.items():
        unwanted |= pl.col(str(position)).ne_missing(value)
    rows = rows.filter(~unwanted).select(
        "line", *(_joined(parts).alias(field) for field, parts in layout.fields.items())
    )
    if isinstance(file, NameFile):
        rows = rows.drop_nulls(kind.required)
    _check_complete(rows, kind, label)
    return rows.drop("line")


@contextmanager
def opened(path: Path, file: File) -> Iterator[Path]:
    """The file's plain content. A fault in its format becomes a message that names the file."""
    try:
        with unpacked(path, member=file.member) as plain:
            yield plain
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8', or as xlsx.") from error
    except FORMAT_ERRORS as error:
        cause = str(error).partition("\n")[0]
        raise UserError(f"Cannot read {path}: {cause}. Download or save the file again.") from error


def _choose(readings: list[Grid], kind: TableKind, file: File, label: str) -> tuple[Grid, Layout]:
    """The first reading in which a header is known, or else the first that has enough columns."""
    headerless = []
    for grid in readings:
        if layout := find_layout(grid.top, kind, file):
            if layout.header:
                return grid, layout
            headerless.append((grid, layout))
    if headerless:
        return headerless[0]
    first = next((row for grid in readings for row in grid.top if any(row)), None)
    if first is None:
        raise UserError(f"{label} is empty. It needs {kind.expected}.")
    if "\0" in "".join(first):
        raise UserError(f"{label} is not UTF-8 text. Save it as 'CSV UTF-8', or as xlsx.")
    given = file.columns.model_dump(exclude_none=True)
    expected = f"the columns that the settings name, {given}" if given else kind.expected
    raise UserError(
        f"{label} needs {expected}, but its first row is {str(first)[:200]}. Correct its columns."
    )


def _cleaned(cells: pl.Series) -> pl.Expr:
    distinct = cells.unique().cast(pl.String)
    clean = _clean(distinct)
    return pl.col(cells.name) if clean.equals(distinct) else recoded(cells.name, distinct, clean)


def _clean(cells: pl.Series) -> pl.Series:
    """Make cells that look alike equal, and remove the quotes that R and spreadsheets add in a TSV."""
    cell = pl.first().str.normalize("NFC").str.replace_all(_BLANKS, " ").str.strip_chars()
    inside = cell.str.extract(r'^"((?:[^"]|"")*)"$').str.replace_all('""', '"').str.strip_chars()
    return cells.to_frame().select(pl.coalesce(inside, cell).replace("", None)).to_series()


def _joined(positions: tuple[int, ...]) -> pl.Expr:
    parts = [pl.col(str(position)) for position in positions]
    return parts[0] if len(parts) == 1 else pl.concat_str(parts, separator=":").cast(pl.Categorical)


def _check_complete(rows: pl.DataFrame, kind: TableKind, label: str) -> None:
    if rows.is_empty():
        raise UserError(f"{label} has no rows of data. It needs {kind.expected}, and rows below.")
    faulty = rows.filter(pl.any_horizontal(pl.col(kind.required).is_null()))
    if len(faulty):
        row = faulty.row(0, named=True)
        field = next(field for field in kind.required if row[field] is None)
        others = f" ({len(faulty):,} rows lack a cell)" if len(faulty) > 1 else ""
        raise UserError(
            f"{label}, line {row['line']}: the {field} is missing{others}. Fill it in, or remove the row."
        )
