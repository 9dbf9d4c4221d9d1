"""A table as a file that a user opens elsewhere, where a name such as `=1+1` must not be run."""

import io
from collections.abc import Callable
from pathlib import Path

import polars as pl

from kg_assets.atomic import write_atomically
from kg_assets.errors import UserError

_SHEET_ROWS = 2**20


def export(rows: pl.DataFrame, path: Path) -> None:
    """The file's ending chooses the format."""
    if (write := _WRITERS.get(path.suffix.lower())) is None:
        raise UserError(f"Cannot tell the format of {path}. End its name with {', '.join(_WRITERS)}.")
    if path.is_dir():
        raise UserError(f"{path} is a folder. Choose another file.")
    content = io.BytesIO()
    write(rows, content)
    try:
        write_atomically(path, content.getvalue())
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Choose another file.") from error


def _csv(rows: pl.DataFrame, file: io.BytesIO) -> None:
    # CSV has no types. A leading apostrophe is how a spreadsheet is told that a cell is text.
    guarded = rows.with_columns(pl.selectors.string().str.replace(r"^\s*[=+\-@]", "'$0"))
    guarded.write_csv(file)


def _xlsx(rows: pl.DataFrame, file: io.BytesIO) -> None:
    from xlsxwriter import Workbook

    if len(rows) >= _SHEET_ROWS:
        raise UserError(f"A sheet holds {_SHEET_ROWS - 1:,} rows. Lower --top, or write CSV or Parquet.")
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("predictions")
        # The workbook's own option leaves `{=1+1}` a formula.
        sheet.add_write_handler(str, type(sheet).write_string)
        rows.write_excel(
            book,
            sheet,
            dtype_formats={pl.Float64: "General", pl.Int64: "0"},
            autofit=True,
            freeze_panes=(1, 0),
        )


_WRITERS: dict[str, Callable[[pl.DataFrame, io.BytesIO], None]] = {
    ".csv": _csv,
    ".xlsx": _xlsx,
    ".parquet": pl.DataFrame.write_parquet,
}
