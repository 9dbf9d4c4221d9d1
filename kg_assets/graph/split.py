"""Divide the target edges among train, validation and test. Every other edge trains."""

import math
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.errors import UserError
from kg_assets.graph.indexed import Splits
from kg_assets.graph.leakage import with_untrained_node
from kg_assets.graph.normalize import NOT_IN_TRAIN
from kg_assets.graph.typed import EDGE, Graph
from kg_assets.scores import Indices
from kg_assets.settings.split import SplitSettings


def split_graph(graph: Graph, settings: SplitSettings) -> Splits:
    """Split a graph. Unless `by` is `given`, the edges of its split files are pooled first."""
    has_files = bool(len(graph.given) or graph.given_dropped)
    by = settings.by or ("given" if has_files else "random")
    if by == "given" and not has_files:
        raise UserError("split.by is 'given', but the graph has no split files. Use random, disease or drug.")
    held_out = graph.given if by == "given" else _draw(graph, by, settings)
    train = graph.edges.join(held_out, on=EDGE, how="anti", maintain_order="left")
    left_out = with_untrained_node(held_out, train).select(EDGE)
    usable = held_out.join(left_out, on=EDGE, how="anti", maintain_order="left")
    dropped = dict(graph.given_dropped) if by == "given" else {}
    if len(left_out):
        dropped[NOT_IN_TRAIN] = len(left_out)
    valid, test = (usable.filter(split=name).select(EDGE) for name in ("valid", "test"))
    for name, edges in (("training", train), ("validation", valid), ("test", test)):
        if edges.filter(relation=graph.target).is_empty():
            causes = "".join(f", after dropping {count:,} {reason}" for reason, count in dropped.items())
            remedy = "Give each file pairs of its own" if by == "given" else "Try another seed or split"
            raise UserError(f"The {name} split has no '{graph.target}' edge{causes}. {remedy}.")
    return Splits(
        nodes=graph.nodes.select("id", "type"),
        n_drugs=graph.n_drugs,
        n_diseases=graph.n_diseases,
        target=graph.target,
        by=by,
        train=train,
        valid=valid,
        test=test,
        # A pair that is left out is still known, so it must not count as a miss or be predicted as new.
        annotations=pl.concat([graph.annotations, left_out]).sort(EDGE),
        dropped=dropped,
    )


def _draw(graph: Graph, by: Literal["random", "disease", "drug"], settings: SplitSettings) -> pl.DataFrame:
    """The held-out edges with their `split`. The edges are sorted, so the files' row order plays no part."""
    rng = np.random.default_rng(settings.seed)
    targets = graph.edges.filter(relation=graph.target)
    context = graph.edges.filter(pl.col("relation") != graph.target)
    has_context = np.zeros(len(graph.nodes), dtype=bool)
    has_context[context.select("head", "tail").to_numpy()] = True
    ends = targets.select("head", "tail").to_numpy().astype(np.int64)

    if by == "random":
        unit_of_edge, total = np.arange(len(targets)), len(targets)
        units = _spare_edges(ends, rng.permutation(total), has_context)
        what = f"'{graph.target}' edges"
    else:
        unit_of_edge = ends[:, 0 if by == "drug" else 1]
        units = rng.permutation(np.unique(unit_of_edge[has_context[unit_of_edge]]))
        total, what = len(units), f"{by}s that have both a '{graph.target}' edge and another edge"

    shares = (settings.test, settings.valid, 1 - settings.valid - settings.test)
    needed = math.ceil(round(1 / min(shares), 6))
    if total < needed:
        raise UserError(
            f"Too few edges to split: this needs at least {needed} {what}, and the graph has {total}. "
            "Add some, or change the [split] settings."
        )
    n_test, n_valid = round(total * settings.test), round(total * settings.valid)
    if len(units) < n_test + n_valid:
        raise UserError(
            f"Too few edges to split: {n_test + n_valid} {what} must be held out, but only {len(units)} can "
            "be without leaving a drug or disease with no edge to learn from. Add edges, such as to proteins."
        )
    test, valid = (
        pl.Series(np.isin(unit_of_edge, part)) for part in np.split(units, [n_test, n_test + n_valid])[:2]
    )
    return targets.with_columns(
        split=pl.when(test).then(pl.lit("test")).when(valid).then(pl.lit("valid"))
    ).drop_nulls()


def _spare_edges(ends: Indices, order: Indices, has_context: NDArray[np.bool_]) -> Indices:
    """The edges in `order`, less the last one of each node that has only target edges.

    :param ends: the two nodes of each target edge, shape: (edges, 2)
    """
    last = np.full(len(has_context), -1)
    np.maximum.at(last, ends[order].ravel(), np.repeat(np.arange(len(order)), 2))
    return np.delete(order, last[(last >= 0) & ~has_context])
