"""Patterns for whole cells. A column of millions of rows has few distinct cells, so only those are tested."""

import polars as pl


def fits(text: pl.Expr, shape: str) -> pl.Expr:
    return text.str.contains(f"^(?:{shape})$")


def distinct(cells: pl.Series) -> pl.DataFrame:
    """Each categorical `cell` once, with its `text`."""
    return cells.unique().to_frame("cell").with_columns(text=pl.col("cell").cast(pl.String))


def matching(cells: pl.Series, shape: str) -> pl.Expr:
    """Whether a row's cell in this column has the shape."""
    good = distinct(cells).filter(fits(pl.col("text"), shape))["cell"]
    return pl.col(cells.name).is_in(good.implode())
