"""How the predictions differ from those that earlier versions of the source gave."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from kg_assets.ranking.predictions.rows import best_pairs, listed_rows, named_rows
from kg_assets.ranking.predictions.stored import Predictions
from kg_assets.settings.about import AboutSettings

TOP = 100
_MOST_KEPT = 10_000
_PAIR = ["drug", "disease"]


@dataclass(frozen=True)
class Earlier:
    """The last predictions that were made from one version of the graph."""

    made: date
    rows: pl.DataFrame
    """As `rows_to_keep` gives them."""


@dataclass(frozen=True, kw_only=True)
class Changes:
    """Each table has `drug`, `disease` and their names."""

    since: date
    entered: pl.DataFrame
    """New in the `TOP`, with `rank`, and `earlier_rank` unless that was too low to be kept."""
    left: pl.DataFrame
    """No longer in the `TOP`, with `earlier_rank`, and `rank` or the `wording` of the source's new edge."""
    confirmed: pl.DataFrame
    """Now target edges, with the best `earlier_rank` that any version gave them and when it was `made`."""


def rows_to_keep(predictions: Predictions) -> pl.DataFrame:
    """The best twentieth of the new pairs, within bounds. Further down, a pair is hardly a prediction."""
    top = min(max(predictions.count // 20, TOP), _MOST_KEPT)
    return named_rows(predictions, best_pairs(predictions, top), AboutSettings()).drop(
        "drug_link", "disease_link"
    )


def changes_since(earlier: Sequence[Earlier], predictions: Predictions, about: AboutSettings) -> Changes:
    """`earlier` is oldest first. The top is compared with the last of them."""
    past = [
        version.rows.select(*_PAIR, "drug_name", "disease_name", earlier_rank="rank", made=version.made)
        for version in earlier
    ]
    before, listed = past[-1].filter(pl.col("earlier_rank") <= TOP), listed_rows(predictions, about)
    now = named_rows(predictions, best_pairs(predictions, TOP), about)
    entered = now.join(before, on=_PAIR, how="anti").join(
        past[-1].select(*_PAIR, "earlier_rank"), on=_PAIR, how="left"
    )
    wordings = listed.group_by(_PAIR).agg(pl.col("wording").sort().str.join(" / "))
    left = before.join(now, on=_PAIR, how="anti").join(wordings, on=_PAIR, how="left")
    confirmed = pl.concat(past).join(listed.filter(relation=predictions.target), on=_PAIR, how="semi")
    return Changes(
        since=earlier[-1].made,
        entered=entered.sort("rank"),
        left=left.with_columns(rank=_present_ranks(predictions, left)).sort("earlier_rank"),
        confirmed=confirmed.sort("earlier_rank", "made", *_PAIR).unique(
            _PAIR, keep="first", maintain_order=True
        ),
    )


def _present_ranks(predictions: Predictions, rows: pl.DataFrame) -> pl.Series:
    """Null for a pair that is no longer new, or whose drug or disease has left the graph."""
    drugs, diseases = (
        rows[end].replace_strict(nodes["id"], range(len(nodes)), default=None, return_dtype=pl.Int64)
        for end, nodes in (("drug", predictions.drugs), ("disease", predictions.diseases))
    )
    ranks = predictions.pairs["rank"].gather((drugs * len(predictions.diseases) + diseases).cast(pl.Int64))
    return pl.select(pl.when(ranks <= predictions.count).then(ranks)).to_series()
