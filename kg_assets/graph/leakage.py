"""Checks that a split is honest. Each returns the offending edges by id, so an empty table passes."""

import polars as pl

from kg_assets.graph.indexed import SPLIT_NAMES, Splits, by_id


def pairs_in_two_splits(splits: Splits) -> pl.DataFrame:
    """Target edges whose pair is in more than one split."""
    edges = pl.concat(splits.edges(name).with_columns(split=pl.lit(name)) for name in SPLIT_NAMES)
    targets = edges.filter(relation=splits.target)
    return by_id(targets.filter(pl.col("split").n_unique().over("head", "tail") > 1), splits.nodes)


def copies_in_train(splits: Splits) -> pl.DataFrame:
    """Training edges that join the two nodes of a held-out pair, in either direction, by any relation."""
    pair = [pl.min_horizontal("head", "tail").alias("low"), pl.max_horizontal("head", "tail").alias("high")]
    held_out = _held_out(splits).filter(relation=splits.target).select(*pair, "split")
    copies = splits.train.with_columns(pair).join(held_out, on=["low", "high"], maintain_order="left")
    return by_id(copies.drop("low", "high"), splits.nodes)


def nodes_missing_from_train(splits: Splits) -> pl.DataFrame:
    """Held-out edges with a node that is in no training edge."""
    return by_id(with_untrained_node(_held_out(splits), splits.train), splits.nodes)


def with_untrained_node(held_out: pl.DataFrame, train: pl.DataFrame) -> pl.DataFrame:
    trained = pl.concat([train["head"], train["tail"]]).unique().implode()
    return held_out.filter(~pl.all_horizontal(pl.col("head", "tail").is_in(trained)))


def _held_out(splits: Splits) -> pl.DataFrame:
    return pl.concat(splits.edges(name).with_columns(split=pl.lit(name)) for name in SPLIT_NAMES[1:])
