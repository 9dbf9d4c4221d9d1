"""Refuse a file with no header whose relations were taken for nodes."""

from pathlib import Path

import polars as pl

from kg_assets.errors import UserError
from kg_assets.graph.typed import EDGE
from kg_assets.settings.graph import GraphSettings


def check_relation_column(triples: pl.DataFrame, path: Path) -> None:
    """With no target to look for, the relations show as a column of few values that occur nowhere else."""
    values = {column: triples[column].unique().cast(pl.String) for column in EDGE}
    for column, other, order in (
        ("head", "tail", "relation, head, tail"),
        ("tail", "head", "head, tail, relation"),
    ):
        few = values[column]
        if 2 * len(few) < len(values["relation"]) and not few.is_in(values[other].implode()).any():
            raise UserError(
                f"In {path}, the {column} column holds only {len(few):,} values, such as '{few.min()!s}', "
                f"and seems to be the relations. {_name_the_columns(order)}"
            )


def check_target_column(triples: pl.DataFrame, settings: GraphSettings, path: Path) -> None:
    """The target relation must not be found among the heads or tails alone."""
    target = settings.target.lower()
    spellings = {target, *(old.lower() for old, new in settings.rename.items() if new.lower() == target)}
    for column, place, order in (
        ("relation", None, ""),
        ("head", "first", "relation, head, tail"),
        ("tail", "third", "head, tail, relation"),
    ):
        if triples[column].unique().cast(pl.String).str.to_lowercase().is_in(spellings).any():
            if place is None:
                return
            raise UserError(
                f"In {path}, the target relation '{settings.target}' is in the {place} column, which was "
                f"read as the {column}. {_name_the_columns(order)}"
            )


def _name_the_columns(order: str) -> str:
    return (
        f"Add a header row that names the columns, such as: {order}. In a graph's settings, the file's "
        "'columns' can name them by position instead."
    )
