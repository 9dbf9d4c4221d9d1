"""Similar drugs that treat a pair's disease, and similar diseases that its drug treats."""

import numpy as np
import polars as pl
from scipy import sparse

from kg_assets.ranking.evidence.links import Links
from kg_assets.scores import Pairs

LEAST_SIMILARITY = 0.3
NEAREST = 25
_ROWS_AT_ONCE = 512
_BEST_FIRST = (~pl.col("by_proteins"), -pl.col("similarity"), "other")


def similar_nodes(links: Links) -> pl.DataFrame:
    """Each drug's nearest drugs and each disease's nearest diseases, by node number.

    Columns: `node`, `other`, `similarity`, how many `proteins` and target-relation `partners` they share, and
    whether they are similar `by_proteins`. Those come first, since they hint at a mechanism.
    """
    drugs = _nearest(links.drug_proteins, links.treats)
    diseases = _nearest(links.disease_proteins, links.treats.T.tocsr())
    return pl.concat([drugs, diseases.with_columns(pl.col("node", "other") + links.treats.shape[0])])


def analogues(similar: pl.DataFrame, links: Links, pairs: Pairs, *, most: int) -> pl.DataFrame:
    """The rows of `similar_nodes` that turn each `pair` (a row of `pairs`) into a known one, by `kind`.

    `protein` is the least hub-like of the proteins that the two share, if there is one.
    """
    asked, known = (
        pl.DataFrame({"drug": drugs, "disease": diseases + links.treats.shape[0]}).cast(pl.Int64)
        for drugs, diseases in (pairs.T, links.treats.nonzero())
    )
    found = [
        asked.with_row_index("pair")
        .join(similar, left_on=kind, right_on="node")
        .join(known, left_on=["other", kept], right_on=[kind, kept], how="semi")
        .select("pair", pl.lit(kind).alias("kind"), pl.col(kind).alias("node"), *similar.columns[1:])
        for kind, kept in (("drug", "disease"), ("disease", "drug"))
    ]
    ordered = pl.concat(found).sort("pair", *_BEST_FIRST)
    best = ordered.filter(pl.int_range(pl.len()).over("pair", "kind") < most)
    examples = _shared_protein(links, best.select("node", "other").unique())
    return best.join(examples, on=["node", "other"], how="left", maintain_order="left")


def _shared_protein(links: Links, twins: pl.DataFrame) -> pl.DataFrame:
    profiles = sparse.vstack([links.drug_proteins, links.disease_proteins], format="csr")
    rows, proteins = (profiles[twins["node"].to_numpy()] * profiles[twins["other"].to_numpy()]).nonzero()
    order = np.lexsort([proteins, links.protein_degree[proteins]])
    shared: pl.DataFrame = twins[rows[order]]
    shared = shared.with_columns(protein=proteins[order].astype(np.int64) + links.first_protein)
    return shared.unique(["node", "other"], keep="first")


def _nearest(proteins: sparse.csr_array, partners: sparse.csr_array) -> pl.DataFrame:
    tables = []
    for start in range(0, proteins.shape[0], _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        shared_proteins, by_proteins = _correlation(proteins, rows)
        shared_partners, by_partners = _correlation(partners, rows)
        # Two drugs that were each tried for one disease, the same one, are not thereby alike.
        similarity = np.maximum(by_proteins, by_partners * (shared_partners > 1))
        np.fill_diagonal(similarity[:, start:], 0)
        near = np.nonzero(similarity >= LEAST_SIMILARITY)
        table = pl.DataFrame(
            {
                "node": near[0] + start,
                "other": near[1],
                "similarity": similarity[near],
                "by_proteins": by_proteins[near] >= LEAST_SIMILARITY,
                "proteins": shared_proteins[near].astype(np.int64),
                "partners": shared_partners[near].astype(np.int64),
            }
        ).sort("node", *_BEST_FIRST)
        tables.append(table.filter(pl.int_range(pl.len()).over("node") < NEAREST))
    return pl.concat(tables)


def _correlation(profiles: sparse.csr_array, rows: slice) -> tuple[np.ndarray, np.ndarray]:
    """The overlap and Pearson's r of some 0/1 rows with every row, shape: (some, all).

    Unlike the cosine, r takes off the overlap that two popular nodes have by chance.
    """
    shared = (profiles[rows] @ profiles.T).toarray()
    size = profiles.sum(axis=1)
    density = size / max(profiles.shape[1], 1)
    spread = np.sqrt(size * (1 - density))
    spread[spread == 0] = np.inf
    return shared, (shared - np.outer(size[rows], density)) / np.outer(spread[rows], spread)
