"""The paper's analyses of the models as tidy tables, on the test split's `paper` candidates."""

import numpy as np
import polars as pl

from kg_assets.evaluation import agreement
from kg_assets.evaluation.candidates import View, candidates
from kg_assets.evaluation.rankings import Rankings
from kg_assets.graph.indexed import Splits
from kg_assets.ranking.top_k import Kept, kept_count
from kg_assets.scores import Matrices, best_cells
from kg_assets.settings.ranking import TopK

VIEW = View("test", "paper")
BINS = 40
TOP_PAIRS = 100


def score_distributions(models: Matrices, splits: Splits, top_k: TopK) -> pl.DataFrame:
    """Histograms of each model's `raw` scores, and of the `normalized` values of the pairs that it keeps."""
    among = candidates(splits, *VIEW)
    tables = []
    for name, scores in models.items():
        block = among.take(scores)
        kept = Kept.of(block, kept_count(among.count, top_k))
        for stage, values in (("raw", block[block > -np.inf]), ("normalized", kept.values(top_k))):
            counts, edges = np.histogram(values.astype(np.float64), bins=BINS)
            bins = pl.DataFrame({"low": edges[:-1], "high": edges[1:], "count": counts})
            tables.append(bins.select(pl.lit(name).alias("model"), pl.lit(stage).alias("stage"), pl.all()))
    return pl.concat(tables)


def model_agreement(models: Matrices, splits: Splits) -> pl.DataFrame:
    return agreement.overlaps(models, candidates(splits, *VIEW))


def top_pair_ranks(rankings: Rankings, splits: Splits) -> pl.DataFrame:
    """The best pairs of `ensemble-all`, by id, with the rank of each in every model."""
    among = candidates(splits, *VIEW)
    cells = best_cells(rankings.blocks("ensemble-all")(VIEW, among), TOP_PAIRS)
    table, ids = agreement.ranks_in_models(cells, rankings.models, among), splits.nodes["id"]
    return table.with_columns(
        drug=ids.gather(table["drug"]), disease=ids.gather(table["disease"] + splits.n_drugs)
    )


def degree_correlation(rankings: Rankings, splits: Splits) -> pl.DataFrame:
    """Each ranker's correlation with the degree of the `drug`, of the `disease` and of the `pair`."""
    among, graph = candidates(splits, *VIEW), splits.known("train")
    rows = [
        (ranker, end, r)
        for ranker in rankings.rankers
        for end, r in agreement.degree_correlations(
            rankings.blocks(ranker)(VIEW, among), among, graph
        ).items()
    ]
    return pl.DataFrame(rows, schema={"ranker": str, "degree_of": str, "correlation": float}, orient="row")
