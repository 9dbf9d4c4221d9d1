"""Named rows for the pairs that a user asks for. Only these are ever made, since there may be millions."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.ranking.predictions.stored import Predictions
from kg_assets.scores import Indices, Pairs
from kg_assets.settings.about import AboutSettings


def best_pairs(
    predictions: Predictions,
    top: int,
    *,
    drug: int | None = None,
    disease: int | None = None,
    least_specificity: float | None = None,
) -> Pairs:
    """The best new pairs, of one drug or disease if it is given, best first."""
    ranks = predictions.ranks
    filtered = (drug, disease, least_specificity) != (None, None, None)
    wanted = ranks <= (predictions.count if filtered else min(top, predictions.count))
    if drug is not None:
        wanted[np.arange(ranks.shape[0]) != drug] = False
    if disease is not None:
        wanted[:, np.arange(ranks.shape[1]) != disease] = False
    if least_specificity is not None:
        tenths = predictions.pairs["specificity"].to_numpy().reshape(ranks.shape)
        wanted &= tenths >= np.float32(10 * least_specificity)
    cells = np.flatnonzero(wanted)
    if top < len(cells):
        cells = cells[np.argpartition(ranks.ravel()[cells], top)[:top]]
    return np.column_stack(np.divmod(cells[np.argsort(ranks.ravel()[cells])], ranks.shape[1]))


def figures(predictions: Predictions, pairs: Pairs) -> pl.DataFrame:
    """Each pair's figures. Those that follow from a rank are null for a pair that is not new."""
    ranks, bands = predictions.ranks, predictions.enrichment
    rows = predictions.pairs[np.ravel_multi_index((pairs[:, 0], pairs[:, 1]), ranks.shape)]
    band = np.searchsorted(bands["first"].to_numpy(), rows["rank"].to_numpy(), side="right") - 1
    by_rank = {
        "rank": pl.col("rank"),
        "rank_in_disease": pl.lit(_rank_in_row(ranks.T, pairs[:, 1], pairs[:, 0])),
        "rank_in_drug": pl.lit(_rank_in_row(ranks, pairs[:, 0], pairs[:, 1])),
        "models_agreeing": pl.col("models_agreeing"),
        "enrichment": pl.when(predictions.depths_match).then(bands["enrichment"].gather(band).round(2)),
    }
    is_new = pl.col("rank") <= predictions.count
    return rows.cast({pl.selectors.integer(): pl.Int64}).select(
        "score",
        *(pl.when(is_new).then(column).alias(name) for name, column in by_rank.items()),
        (pl.col("specificity") / 10).round(1),
        pl.exclude("score", "specificity", *by_rank),
    )


def named_rows(predictions: Predictions, pairs: Pairs, about: AboutSettings) -> pl.DataFrame:
    rows = figures(predictions, pairs)
    drugs, diseases = predictions.drugs[pairs[:, 0]], predictions.diseases[pairs[:, 1]]
    return rows.select(
        "rank",
        drugs["id"].alias("drug"),
        diseases["id"].alias("disease"),
        "score",
        drugs["name"].alias("drug_name"),
        diseases["name"].alias("disease_name"),
        pl.exclude("rank", "score"),
        drugs["proteins"].alias("drug_proteins"),
        diseases["proteins"].alias("disease_proteins"),
        links(drugs["id"], about).alias("drug_link"),
        links(diseases["id"], about).alias("disease_link"),
    )


def listed_rows(
    predictions: Predictions, about: AboutSettings, *, drug: int | None = None, disease: int | None = None
) -> pl.DataFrame:
    """The pairs that the source already lists, with the `relation` and its `wording`."""
    listed = predictions.listed
    for end, position in (("drug", drug), ("disease", disease)):
        if position is not None:
            listed = listed.filter(pl.col(end) == position)
    drugs, diseases = predictions.drugs[listed["drug"]], predictions.diseases[listed["disease"]]
    wordings = {name: pair_wording(predictions, name, about) for name in listed["relation"].unique()}
    return pl.DataFrame(
        {
            "drug": drugs["id"],
            "disease": diseases["id"],
            "drug_name": drugs["name"],
            "disease_name": diseases["name"],
            "relation": listed["relation"],
            "wording": listed["relation"].replace(wordings),
        }
    )


def pair_wording(predictions: Predictions, relation: str, about: AboutSettings) -> str:
    return about.wording(predictions.drugs["type"][0], relation, predictions.diseases["type"][0])


def links(ids: pl.Series, about: AboutSettings) -> pl.Series:
    distinct = ids.unique()
    pages = pl.Series([about.link(node) for node in distinct], dtype=pl.String)
    return ids.replace_strict(distinct, pages, return_dtype=pl.String)


def _rank_in_row(ranks: NDArray[np.uint32], rows: Indices, columns: Indices) -> Indices:
    found, order = np.empty(len(rows), np.int64), np.argsort(rows)
    distinct, starts = np.unique(rows[order], return_index=True)
    for row, asked in zip(distinct, np.split(order, starts[1:]), strict=False):
        found[asked] = np.searchsorted(np.sort(ranks[row]), ranks[row, columns[asked]]) + 1
    return found
