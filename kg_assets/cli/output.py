"""Tables on standard output, and messages on standard error."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import polars as pl


class Format(StrEnum):
    table = "table"
    tsv = "tsv"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the table.")]
GraphArgument = Annotated[str, typer.Argument(metavar="KG", help="The graph's name.", show_default=False)]
ModelsOption = Annotated[
    list[str] | None, typer.Option("--model", help="Use only these models, from now on. Repeat it for each.")
]
ForceOption = Annotated[bool, typer.Option("--force", help="Also make what is up to date.")]


def say(message: str) -> None:
    print(message, file=sys.stderr)


def say_meaning(target_meaning: str) -> None:
    if target_meaning:
        say(f"What a known pair means here: {target_meaning}")


def print_table(rows: "pl.DataFrame", form: Format = Format.table) -> None:
    import polars as pl

    if form == Format.json:
        print(rows.write_json())
        return
    # A tab or a line break would shift the cells, and an escape code would steer the terminal.
    rows = rows.with_columns(pl.selectors.string().str.replace_all(r"\p{Cc}", " "))
    if form == Format.tsv:
        print(rows.write_csv(separator="\t", quote_style="never"), end="")
    else:
        print(_aligned(rows))


def _aligned(rows: "pl.DataFrame") -> str:
    """Rich takes a minute to lay out a graph's triples, so Polars pads the columns."""
    import polars as pl

    columns = []
    for column in rows:
        cells = column.round(3).cast(pl.Decimal(scale=3), strict=False) if column.dtype.is_float() else column
        text = pl.concat([pl.Series(column.name, [column.name]), cells.cast(pl.String).fill_null("")])
        width = text.str.len_chars().max()
        assert isinstance(width, int)
        columns.append(text.str.pad_start(width) if column.dtype.is_numeric() else text.str.pad_end(width))
    lines = pl.DataFrame(columns).select(pl.concat_str(pl.all(), separator="  ").str.strip_chars_end())
    return "\n".join(lines.to_series())
