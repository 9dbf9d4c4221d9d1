"""Divide the target edges among train, validation and test. Every other edge trains."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.errors import UserError
from kg_assets.graph.indexed import Splits
from kg_assets.graph.leakage import with_untrained_node
from kg_assets.graph.numbering import NOT_IN_TRAIN
from kg_assets.graph.releases import ADDED, VANISHED, changed
from kg_assets.graph.typed import EDGE, Graph
from kg_assets.scores import Indices
from kg_assets.settings.split import SplitSettings

STILL_IN_TRAIN = "edges that have vanished from the newer release; they stay in training"


def split_graph(graph: Graph, settings: SplitSettings) -> Splits:
    """Split a graph. Unless `by` is `given`, the edges of its split files are pooled first."""
    by_time = not changed(graph, ADDED).is_empty()
    if settings.by == "time" and not by_time:
        raise UserError("split.by is 'time', but the graph has no older release. Give one with --older.")
    if by_time and settings.by not in (None, "time"):
        raise UserError(
            f"split.by is '{settings.by}', but a graph with an older release is split by time. Set it to "
            "'time', or add the newer release as a graph of its own."
        )
    has_files = bool(len(graph.given) or graph.given_dropped)
    by = settings.by or ("time" if by_time else "given" if has_files else "random")
    if by == "given" and not has_files:
        raise UserError("split.by is 'given', but the graph has no split files. Use random, disease or drug.")
    if by == "time":
        held_out = _slice(graph, settings)
    else:
        held_out = graph.given if by == "given" else _draw(graph, by, settings)
    train = graph.edges.join(held_out, on=EDGE, how="anti", maintain_order="left")
    left_out = with_untrained_node(held_out, train).select(EDGE)
    usable = held_out.join(left_out, on=EDGE, how="anti", maintain_order="left")
    dropped = dict(graph.given_dropped) if by in ("given", "time") else {}
    if vanished := len(changed(graph, VANISHED)):
        dropped[STILL_IN_TRAIN] = vanished
    if len(left_out):
        dropped[NOT_IN_TRAIN] = len(left_out)
    valid, test = (usable.filter(split=name).select(EDGE) for name in ("valid", "test"))
    for name, edges in (("training", train), ("validation", valid), ("test", test)):
        if edges.filter(relation=graph.target).is_empty():
            causes = "".join(f", after dropping {count:,} {reason}" for reason, count in dropped.items())
            remedy = "Give each file pairs of its own" if by == "given" else "Try another seed or split"
            raise UserError(f"The {name} split has no '{graph.target}' edge{causes}. {remedy}.")
    # A pair that is left out is still known, so it must not count as a miss or be predicted as new.
    annotations = pl.concat([graph.annotations, left_out]).sort(EDGE)
    if by == "time":
        annotations = annotations.with_columns(added=_is_in(annotations, changed(graph, ADDED)))
    return Splits(
        nodes=graph.nodes.select("id", "type"),
        n_drugs=graph.n_drugs,
        n_diseases=graph.n_diseases,
        target=graph.target,
        by=by,
        train=train,
        valid=valid,
        test=test,
        annotations=annotations,
        dropped=dropped,
    )


def _slice(graph: Graph, settings: SplitSettings) -> pl.DataFrame:
    """What the newer release adds is the test. The validation edges are drawn from the older one."""
    test = changed(graph, ADDED).filter(relation=graph.target)
    older = replace(graph, edges=graph.edges.join(test, on=EDGE, how="anti", maintain_order="left"))
    return pl.concat([_draw(older, "time", settings), test.with_columns(split=pl.lit("test"))])


def _is_in(edges: pl.DataFrame, others: pl.DataFrame) -> pl.Series:
    found = edges.join(others.with_columns(found=True), on=EDGE, how="left", maintain_order="left")
    return found["found"].is_not_null()


def _draw(
    graph: Graph, by: Literal["random", "disease", "drug", "time"], settings: SplitSettings
) -> pl.DataFrame:
    """The held-out edges with their `split`. The edges are sorted, so the files' row order plays no part."""
    rng = np.random.default_rng(settings.seed)
    targets = graph.edges.filter(relation=graph.target)
    context = graph.edges.filter(pl.col("relation") != graph.target)
    has_context = np.zeros(len(graph.nodes), dtype=bool)
    has_context[context.select("head", "tail").to_numpy()] = True
    ends = targets.select("head", "tail").to_numpy().astype(np.int64)

    if by in ("random", "time"):
        unit_of_edge, total = np.arange(len(targets)), len(targets)
        units = _spare_edges(ends, rng.permutation(total), has_context)
        units = units[~_is_in(targets, changed(graph, VANISHED)).to_numpy()[units]]
        what = f"'{graph.target}' edges" + (" in the older release" if by == "time" else "")
    else:
        unit_of_edge = ends[:, 0 if by == "drug" else 1]
        units = rng.permutation(np.unique(unit_of_edge[has_context[unit_of_edge]]))
        total, what = len(units), f"{by}s that have both a '{graph.target}' edge and another edge"

    test_share = 0 if by == "time" else settings.test
    needed = fewest_to_split(test_share, settings.valid)
    if total < needed:
        raise UserError(
            f"Too few edges to split: this needs at least {needed} {what}, and the graph has {total}. "
            "Add some, or change the [split] settings."
        )
    n_test, n_valid = round(total * test_share), round(total * settings.valid)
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


def fewest_to_split(*shares: float) -> int:
    """How many things it takes to give one to each share that is not 0, and one to the rest."""
    return math.ceil(round(1 / min(share for share in (*shares, 1 - sum(shares)) if share), 6))


def _spare_edges(ends: Indices, order: Indices, has_context: NDArray[np.bool_]) -> Indices:
    """The edges in `order`, less the last one of each node that has only target edges.

    :param ends: the two nodes of each target edge, shape: (edges, 2)
    """
    last = np.full(len(has_context), -1)
    np.maximum.at(last, ends[order].ravel(), np.repeat(np.arange(len(order)), 2))
    return np.delete(order, last[(last >= 0) & ~has_context])
