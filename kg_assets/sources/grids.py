"""The file formats, each as rows of text cells. What the cells mean is decided elsewhere."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Protocol

import fastexcel
import polars as pl
import pyarrow as pa
import pyarrow.csv

from kg_assets.errors import UserError
from kg_assets.graph import limits
from kg_assets.sources.layout import Layout
from kg_assets.sources.unpack import ZIP_MAGIC, first_bytes

_TOP_ROWS = 50
_BATCH_ROWS = 100_000
_SEPARATORS = "\t;,|"
_NOT_TABLES = {
    b"version https://git-lfs": "a Git LFS pointer",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"\xd0\xcf\x11\xe0": "an xls or password-protected workbook",
}

FORMAT_ERRORS = (pl.exceptions.PolarsError, fastexcel.FastExcelError, csv.Error)


class Grid(Protocol):
    @property
    def top(self) -> list[list[str]]:
        """The first rows, among which the header is."""

    def cells(self, layout: Layout) -> pl.DataFrame:
        """The rows below the header: `line`, and the layout's columns as categories, named by position."""


def grids(path: Path, *, sheet: str | None, label: str) -> list[Grid]:
    """The ways in which a file can be read, likeliest first: its sheets, or its text by each separator."""
    start = first_bytes(path)
    if start.startswith(b"PAR1"):
        return [_Parquet(path, label)]
    if start.startswith(ZIP_MAGIC):
        workbook = fastexcel.read_excel(path)
        if sheet and sheet not in workbook.sheet_names:
            raise UserError(
                f"{label} has no sheet '{sheet}'. Name one of: {', '.join(workbook.sheet_names)}."
            )
        return [_Sheet(workbook, name) for name in ([sheet] if sheet else workbook.sheet_names)]
    found = [what for magic, what in _NOT_TABLES.items() if start.lower().lstrip().startswith(magic)]
    if found or start[257:262] == b"ustar":
        raise UserError(
            f"{label} is {found[0] if found else 'a tar archive'}, not a table. "
            "Replace it with the data as TSV, CSV, Parquet or xlsx."
        )
    texts = sorted((_Text(path, separator, label) for separator in _SEPARATORS), key=lambda t: -t.regularity)
    return [*texts, _Text(path, " ", label)]


@dataclass(frozen=True)
class _Parquet:
    path: Path
    label: str

    @property
    def top(self) -> list[list[str]]:
        return [pl.scan_parquet(self.path, glob=False).collect_schema().names()]

    def cells(self, layout: Layout) -> pl.DataFrame:
        rows = pl.scan_parquet(self.path, glob=False)
        _check_rows(rows.select(pl.len()).collect().item(), self.label)
        return _chosen(rows, layout).with_row_index("line", offset=1).collect()


@dataclass(frozen=True)
class _Sheet:
    workbook: fastexcel.ExcelReader
    name: str

    @cached_property
    def _rows(self) -> pl.DataFrame:
        sheet = self.workbook.load_sheet(self.name, header_row=None, skip_rows=0, dtypes="string")
        return sheet.to_polars().fill_null("")

    @property
    def top(self) -> list[list[str]]:
        return [list(row) for row in self._rows.head(_TOP_ROWS).iter_rows()]

    def cells(self, layout: Layout) -> pl.DataFrame:
        return _chosen(self._rows.lazy(), layout).with_row_index("line", offset=1).collect()[layout.skip :]


@dataclass(frozen=True)
class _Text:
    path: Path
    separator: str
    label: str

    @property
    def _quoted(self) -> bool:
        """In a TSV, a quote is an ordinary character, or a lone one would swallow the rows after it."""
        return self.separator != "\t"

    @cached_property
    def top(self) -> list[list[str]]:
        return [row for _, row in islice(self._rows(strict=False), _TOP_ROWS)]

    @property
    def regularity(self) -> int:
        """How many of the first rows have the same number of cells, if that is more than one."""
        return max(Counter(len(row) for row in self.top if len(row) > 1).values(), default=0)

    def cells(self, layout: Layout) -> pl.DataFrame:
        lines = self._count_lines()
        _check_rows(lines, self.label)
        # Arrow is five times as fast, but takes only a rectangle and cannot say on which line a row began.
        try:
            cells = pl.concat(self._arrow_batches(layout)).with_row_index("line", offset=layout.skip + 1)
            if len(cells) + layout.skip == lines:
                return cells
        except pa.ArrowInvalid:
            pass
        return pl.concat(self._careful_batches(layout))

    def _count_lines(self) -> int:
        lines, chunk = 0, b""
        with self.path.open("rb") as stream:
            for chunk in iter(lambda: stream.read(1 << 22), b""):
                lines += chunk.count(b"\n")
        return lines + (not chunk.endswith(b"\n"))

    def _arrow_batches(self, layout: Layout) -> Iterator[pl.DataFrame]:
        names = [str(position) for position in range(layout.width)]
        yield _frame([], layout).drop("line")
        with pa.OSFile(str(self.path)) as stream:
            for batch in pyarrow.csv.open_csv(
                stream,
                pyarrow.csv.ReadOptions(column_names=names, skip_rows=layout.skip, block_size=1 << 23),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator,
                    quote_char='"' if self._quoted else False,
                    newlines_in_values=self._quoted,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()),
                    include_columns=[names[position] for position in layout.positions],
                ),
            ):
                yield pl.DataFrame(batch).cast(pl.Categorical)

    def _careful_batches(self, layout: Layout) -> Iterator[pl.DataFrame]:
        rows = (self._picked(*row, layout) for row in islice(self._rows(strict=True), layout.skip, None))
        yield _frame([], layout)
        while batch := list(islice(rows, _BATCH_ROWS)):
            yield _frame(batch, layout)

    def _picked(self, line: int, row: list[str], layout: Layout) -> list[int | str]:
        # In a headerless TSV without quotes, a longer row just has more columns, such as a score.
        if any(cell.strip() for cell in row[layout.width :]) and (
            self._quoted or layout.header or any(cell.startswith('"') for cell in row)
        ):
            remedy = f"put quotes round the one that holds {self.separator!r}" if self._quoted else "its tab"
            raise UserError(
                f"{self.label}, line {line}: {len(row)} cells where {layout.width} were expected. "
                f"Remove the extra cell, or {remedy}."
            )
        return [line, *(row[position] if position < len(row) else "" for position in layout.positions)]

    def _rows(self, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
        """Each row with the line on which it begins."""
        with self.path.open(encoding="utf-8-sig", newline="") as stream:
            reader = csv.reader(
                stream,
                delimiter=self.separator,
                quoting=csv.QUOTE_MINIMAL if self._quoted else csv.QUOTE_NONE,
                skipinitialspace=True,
                strict=strict,
            )
            line = 1
            try:
                for row in reader:
                    yield line, row
                    line = reader.line_num + 1
            except csv.Error as error:
                if strict:
                    raise UserError(
                        f"{self.label}, line {line}: a quote is not closed where its cell ends ({error}). "
                        'Put quotes round the whole cell, and write each quote inside it twice: "".'
                    ) from error


def _frame(rows: Iterable[list[int | str]], layout: Layout) -> pl.DataFrame:
    schema = {"line": pl.UInt32, **{str(position): pl.String for position in layout.positions}}
    return pl.DataFrame(rows, schema=schema, orient="row").cast({pl.String: pl.Categorical})


def _chosen(rows: pl.LazyFrame, layout: Layout) -> pl.LazyFrame:
    return rows.select(
        pl.nth(position).cast(pl.String).fill_null("").cast(pl.Categorical).alias(str(position))
        for position in layout.positions
    )


def _check_rows(count: int, label: str) -> None:
    if count > limits.MAX_ROWS:
        raise UserError(
            f"{label} has {count:,} rows, and the limit is {limits.MAX_ROWS:,}. "
            "Remove the relations that you do not need."
        )
