"""Find a drug or a disease by its id or its name."""

from typing import Literal

import polars as pl

from kg_assets.errors import UserError
from kg_assets.ranking.predictions.stored import Predictions

_MOST_SUGGESTIONS = 8


def find(predictions: Predictions, kind: Literal["drug", "disease"], text: str) -> int:
    """The position of the node with exactly this id, or else with this id or name in any letter case."""
    own, others = predictions.drugs, predictions.diseases
    if kind == "disease":
        own, others = others, own
    own, wanted = own.with_row_index(), text.strip().lower()
    spellings = pl.col("id", "name").str.to_lowercase()
    matches = own.filter(id=text)
    if matches.is_empty():
        matches = own.filter(pl.any_horizontal(spellings == wanted))
    if len(matches) == 1:
        return int(matches["index"][0])
    if len(matches):
        raise UserError(f"'{text}' names {len(matches)} {kind}s. Give one of their ids: {_labels(matches)}.")
    if len(others.filter(pl.any_horizontal(spellings == wanted))):
        raise UserError(f"'{text}' is a {'disease' if kind == 'drug' else 'drug'}. Give a {kind} here.")
    partial = own.filter(pl.any_horizontal(spellings.str.contains(wanted, literal=True)))
    close = partial.sort(pl.col("name").str.len_chars(), "id") if len(partial) else _misspelt(own, wanted)
    if close.is_empty() or not wanted:
        raise UserError(f"This graph has no {kind} '{text}'. Give an id or a name, as in {_labels(own[:1])}.")
    more = f", or one of {len(close) - _MOST_SUGGESTIONS:,} more" if len(close) > _MOST_SUGGESTIONS else ""
    raise UserError(
        f"This graph has no {kind} '{text}'. Did you mean {_labels(close[:_MOST_SUGGESTIONS])}{more}?"
    )


def _misspelt(nodes: pl.DataFrame, wanted: str) -> pl.DataFrame:
    from rapidfuzz import fuzz, process

    spellings = pl.concat([nodes["name"], nodes["id"]]).str.to_lowercase().to_list()
    # The first forgives a typing error or another order of words, and the second a missing or extra word.
    for scorer, cutoff in ((fuzz.token_sort_ratio, 75), (fuzz.WRatio, 80)):
        if found := process.extract(wanted, spellings, scorer=scorer, score_cutoff=cutoff, limit=5):
            return nodes[list(dict.fromkeys(position % len(nodes) for *_, position in found))]
    return nodes.clear()


def _labels(nodes: pl.DataFrame) -> str:
    rows = nodes.select("id", "name").rows()
    return ", ".join(f"'{name}'" if name == node else f"'{name}' ({node})" for node, name in rows)
