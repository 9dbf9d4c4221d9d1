"""Checks that a benchmark split is honest. Each returns the offending edges by id, so an empty table passes.

They share no code with the removal. A given split is left as it is, so only `leakage` tells of its leaks.
"""

from dataclasses import replace

import polars as pl

from kg_assets.graph.benchmark.indexed import BenchmarkSplits, by_name
from kg_assets.graph.indexed import SPLIT_NAMES
from kg_assets.graph.leakage import with_untrained_node
from kg_assets.graph.typed import EDGE


def edges_given_away(splits: BenchmarkSplits) -> pl.DataFrame:
    """Held-out edges that an earlier split holds, reverses, inverts or implies as a super-relation."""
    leaks = []
    for place, name in enumerate(SPLIT_NAMES[1:], start=1):
        earlier = pl.concat(map(splits.edges, SPLIT_NAMES[:place]))
        edges = splits.edges(name).with_columns(split=pl.lit(name))
        leaks.append(_implied(edges.clear() if splits.by == "given" else edges, earlier, splits))
    return _by_id(pl.concat(leaks), splits)


def unknown_to_train(splits: BenchmarkSplits) -> pl.DataFrame:
    """Held-out edges and negatives with a node or relation that is in no training edge."""
    edges = pl.concat([splits.valid, splits.test, splits.negatives.select(EDGE)])
    new_relation = edges.filter(~pl.col("relation").is_in(splits.train["relation"].unique().implode()))
    return _by_id(pl.concat([with_untrained_node(edges, splits.train), new_relation]), splits)


def negatives_that_hold(splits: BenchmarkSplits) -> pl.DataFrame:
    """Negatives that are known edges, or that are used twice."""
    positives = pl.concat([splits.train, splits.valid, splits.test, splits.also_true])
    is_ours = pl.col("sampled") | (splits.by != "given")
    ours, published = splits.negatives.filter(is_ours), splits.negatives.filter(~is_ours)
    faults = [
        _implied(
            ours, positives, replace(splits, links=[link for link in splits.links if not link.detected])
        ),
        ours.filter(pl.struct(EDGE).is_duplicated()),
        _in(published, positives),
    ]
    return _by_id(pl.concat(faults), splits)


CHECKS = (edges_given_away, unknown_to_train, negatives_that_hold)


def _implied(edges: pl.DataFrame, known: pl.DataFrame, splits: BenchmarkSplits) -> pl.DataFrame:
    """The edges that are known, or one link away from a known edge."""
    linked = known.join(splits.numbered_links(), on="relation")
    implied = [
        known,
        linked.select(head="tail", relation="implied", tail="head"),
        linked.filter("either_way").select("head", pl.col("implied").alias("relation"), "tail"),
    ]
    return _in(edges, pl.concat(implied))


def _in(edges: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    # The larger table is on the left, so that the smaller one is hashed.
    return edges.join(known.join(edges, on=EDGE, how="semi"), on=EDGE, how="semi", maintain_order="left")


def _by_id(edges: pl.DataFrame, splits: BenchmarkSplits) -> pl.DataFrame:
    return by_name(edges, splits.nodes, splits.relations)
