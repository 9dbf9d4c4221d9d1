"""The predictions and their evidence, as the data that the report's script searches."""

import base64
import gzip
from typing import Any

import numpy as np
import polars as pl
from pydantic_core import to_json

from kg_assets.ranking.predictions import rows
from kg_assets.ranking.predictions.cases import Explainer
from kg_assets.ranking.predictions.stored import Predictions
from kg_assets.scores import Pairs

_OVERALL = 1000
_MOST_EACH = 20
_PAIRS_FOR_DISEASES = 30_000
_PAIRS_FOR_DRUGS = 8_000
_EVIDENCE_EACH = 3


def searchable_pairs(predictions: Predictions) -> Pairs:
    """The overall top and the top of every disease and drug, best first. Large graphs get fewer for each."""
    ranks = predictions.ranks
    chosen = ranks <= _OVERALL
    for lines, marks, budget in ((ranks, chosen, _PAIRS_FOR_DRUGS), (ranks.T, chosen.T, _PAIRS_FOR_DISEASES)):
        each = min(max(budget // len(lines), 1), _MOST_EACH, lines.shape[1])
        for line, mark in zip(lines, marks, strict=True):
            mark[np.argpartition(line, each - 1)[:each]] = True
    pairs = np.argwhere(chosen & (ranks <= predictions.count))
    return pairs[np.argsort(ranks[pairs[:, 0], pairs[:, 1]])]


def payload(explainer: Explainer) -> str:
    """Gzipped JSON in base64. Each table is an object of columns, and nodes are given by number."""
    predictions, about = explainer.predictions, explainer.about
    pairs, n_drugs = searchable_pairs(predictions), len(predictions.drugs)
    cases = explainer.cases(pairs, most=_EVIDENCE_EACH)
    shown = pl.concat([cases.paths["first"], cases.paths["second"], cases.analogues["protein"]]).drop_nulls()
    number = pl.int_range(pl.len())
    nodes = explainer.nodes.with_columns(link=rows.links(explainer.nodes["id"], about))
    percent = (100 * pl.col("share")).round().cast(pl.Int8)
    by_ranker = cases.standings.select("ranker", "rank", share=percent).partition_by("ranker")
    listed = predictions.listed
    tables = {
        "nodes": nodes.select(
            pl.when((number < sum(predictions.ranks.shape)) | number.is_in(shown.implode())).then(
                pl.col("id", "name", "link")
            )
        ),
        "pairs": rows.figures(predictions, pairs).with_columns(
            drug=pairs[:, 0], disease=pairs[:, 1] + n_drugs
        ),
        "paths": cases.paths.drop("strength"),
        "analogues": cases.analogues.drop("node", "by_proteins"),
        "listed": listed.with_columns(pl.col("disease") + n_drugs),
    }
    relations = sorted(set(listed["relation"]))
    data = {name: _columns(table) for name, table in tables.items()} | {
        "graph": {"drugs": n_drugs, "diseases": len(predictions.diseases), "target": predictions.target},
        "proteins": [*predictions.drugs["proteins"], *predictions.diseases["proteins"]],
        "count": predictions.count,
        "models": len(predictions.models),
        "wording": [[relation, rows.pair_wording(predictions, relation, about)] for relation in relations],
        "rankers": [_columns(own.drop("ranker")) | {"name": own["ranker"][0]} for own in by_ranker],
    }
    return base64.b64encode(gzip.compress(to_json(data), compresslevel=3, mtime=0)).decode()


def _columns(table: pl.DataFrame) -> dict[str, Any]:
    return table.with_columns(pl.selectors.float().cast(pl.Float64).round(3)).to_dict(as_series=False)
