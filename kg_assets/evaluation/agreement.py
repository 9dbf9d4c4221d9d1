"""How the models relate to each other and to node degree: the paper's figure 3 and table 2."""

from itertools import product

import numpy as np
import polars as pl

from kg_assets.evaluation.candidates import Candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.graph.indexed import KnownGraph
from kg_assets.scores import Indices, Matrices, Matrix, best_cells

OVERLAP_KS = (10, 100)


def overlaps(models: Matrices, candidates: Candidates) -> pl.DataFrame:
    """For two models, the true and the false positives that are in the top `k` of both.

    `share` is `shared` over the number in the top `k` of either, and null if there are none.
    """
    heads = {name: best_cells(candidates.take(scores), max(OVERLAP_KS)) for name, scores in models.items()}
    hits = set(candidates.hits.tolist())
    rows = []
    for k, model, other in product([k for k in OVERLAP_KS if k <= candidates.count], heads, heads):
        ours, theirs = set(heads[model][:k].tolist()), set(heads[other][:k].tolist())
        for positives, pick in (("true", set.intersection), ("false", set.difference)):
            both, either = len(pick(ours & theirs, hits)), len(pick(ours | theirs, hits))
            rows.append((k, positives, model, other, both, both / either if either else None))
    schema = {"k": int, "positives": str, "model": str, "other": str, "shared": int, "share": float}
    return pl.DataFrame(rows, schema=schema, orient="row")


def ranks_in_models(cells: Indices, models: Matrices, candidates: Candidates) -> pl.DataFrame:
    """The rank of each of these candidates in every model. Tied pairs share the mean of their ranks."""
    pairs = candidates.pairs(cells)
    top = pl.DataFrame(
        {
            "rank": np.arange(1, len(cells) + 1),
            "drug": pairs[:, 0],
            "disease": pairs[:, 1],
            "held_out": np.isin(cells, candidates.hits),
        }
    )

    def in_model(name: str) -> pl.DataFrame:
        block = candidates.take(models[name])
        ranks = HitRanks.among(np.sort(block, axis=None), block.ravel()[cells], candidates.count)
        return top.with_columns(model=pl.lit(name), model_rank=ranks.above + (ranks.tied + 1) / 2)

    return pl.concat(map(in_model, models)).sort("rank", maintain_order=True)


def degree_correlations(block: Matrix, candidates: Candidates, graph: KnownGraph) -> dict[str, float | None]:
    """Pearson's r of the candidates' scores with the drug's number of edges, the disease's, and their sum."""
    degree = np.bincount(graph.edges.select("head", "tail").to_numpy().ravel(), minlength=len(graph.nodes))
    # A degree is constant along a row or a column, so sums over those stand in for the pairs themselves.
    present = block > -np.inf
    centred = np.where(
        present, block - np.float32(block.mean(where=present, dtype=np.float64)), np.float32(0)
    )
    per_drug, per_disease = present.sum(axis=1), present.sum(axis=0)
    drug, disease = degree[candidates.drugs], degree[graph.n_drugs + candidates.diseases]
    drug, disease = (
        drug - np.average(drug, weights=per_drug),
        disease - np.average(disease, weights=per_disease),
    )
    covariance = {"drug": drug @ centred.sum(axis=1), "disease": disease @ centred.sum(axis=0)}
    variance = {"drug": drug**2 @ per_drug, "disease": disease**2 @ per_disease}
    covariance["pair"] = covariance["drug"] + covariance["disease"]
    variance["pair"] = (
        variance["drug"] + variance["disease"] + 2 * np.einsum("i,ij,j", drug, present, disease)
    )
    spread = np.square(centred).sum(dtype=np.float64)
    return {
        end: float(covariance[end] / np.sqrt(variance[end] * spread)) if variance[end] * spread > 0 else None
        for end in covariance
    }
