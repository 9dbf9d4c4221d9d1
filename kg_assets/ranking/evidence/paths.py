"""The strongest paths from a drug to a disease through one protein or two."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.graph.indexed import KnownGraph
from kg_assets.ranking.evidence.links import Links
from kg_assets.scores import Indices, Pairs
from kg_assets.settings.about import AboutSettings

_SCHEMA = dict.fromkeys(["pair", "first", "second"], pl.Int64) | {"strength": pl.Float32}


def strongest_paths(links: Links, pairs: Pairs, *, most: int) -> pl.DataFrame:
    """Up to `most` paths of each length for each `pair` (a row of `pairs`), shorter and stronger first.

    `first` and `second` are node numbers, and `second` is null in a path through one protein. Each protein
    divides `strength` by the root of its number of neighbours, since a hub joins anything to anything. Of the
    longer paths that reach the disease through the same protein, only the strongest is given.
    """
    weight = 1 / np.sqrt(np.maximum(links.protein_degree, 1))
    found = [pl.DataFrame(schema=_SCHEMA)]
    for drug in np.unique(pairs[:, 0]):
        asked = np.flatnonzero(pairs[:, 0] == drug)
        targets = links.drug_proteins.indices[slice(*links.drug_proteins.indptr[drug : drug + 2])]
        rows, last = links.disease_proteins[pairs[asked, 1]].nonzero()
        direct, via = np.isin(last, targets), _best_way_in(links, targets, weight)[last]
        longer = via >= 0
        columns = (
            asked[np.concatenate([rows[direct], rows[longer]])],
            np.concatenate([last[direct], via[longer]]),
            np.concatenate([np.full(direct.sum(), -1), last[longer]]),
            np.concatenate([weight[last[direct]], weight[via[longer]] * weight[last[longer]]]),
        )
        found.append(pl.DataFrame(dict(zip(_SCHEMA, columns, strict=True)), schema=_SCHEMA))
    is_longer = pl.col("second") >= 0
    paths = pl.concat(found).sort("pair", is_longer, -pl.col("strength"), "first", "second")
    return paths.filter(pl.int_range(pl.len()).over("pair", is_longer) < most).with_columns(
        pl.col("first") + links.first_protein, pl.when(is_longer).then(pl.col("second") + links.first_protein)
    )


def worded(paths: pl.DataFrame, pairs: Pairs, graph: KnownGraph, about: AboutSettings) -> pl.DataFrame:
    """Add what each edge means and whether it points along the path.

    `into`, `between` and `out_of` are the edges before, between and after the proteins. Each has a column
    such as `into_forward`.
    """
    ends = pairs[paths["pair"].to_numpy()]
    last = pl.coalesce("second", "first")
    steps = {
        "into": (pl.lit(ends[:, 0]), pl.col("first")),
        "between": (pl.col("first"), pl.col("second")),
        "out_of": (last, pl.lit(ends[:, 1] + graph.n_drugs)),
    }
    for name, (start, end) in steps.items():
        step = paths.select(start.alias("start"), end.alias("end"))
        readings = _readings(step.drop_nulls().unique(), graph, about)
        step = step.join(readings, on=["start", "end"], how="left", maintain_order="left")
        paths = paths.with_columns(step["wording"].alias(name), step["forward"].alias(f"{name}_forward"))
    return paths


def _best_way_in(links: Links, targets: Indices, weight: NDArray[np.floating]) -> Indices:
    """For each protein, the least hub-like of the targets that it interacts with, or -1."""
    best = np.full(len(weight), -1)
    starts, partners = links.interactions.indptr, links.interactions.indices
    for target in targets[np.argsort(weight[targets], kind="stable")]:
        best[partners[starts[target] : starts[target + 1]]] = target
    return best


def _readings(steps: pl.DataFrame, graph: KnownGraph, about: AboutSettings) -> pl.DataFrame:
    """Every relation from `start` to `end` in words, or else every relation the other way."""
    edges, types = graph.edges.cast({"head": pl.Int64, "tail": pl.Int64}), graph.nodes["type"]
    found = pl.concat(
        edges.join(steps, left_on=[start, end], right_on=["start", "end"], how="semi").with_columns(
            start=start, end=end, forward=start == "head"
        )
        for start, end in (("head", "tail"), ("tail", "head"))
    )
    found = found.with_columns(head=types.gather(found["head"]), tail=types.gather(found["tail"]))
    kinds = found.select("head", "relation", "tail").unique()
    kinds = kinds.with_columns(
        wording=pl.Series([about.wording(*kind) for kind in kinds.rows()], dtype=pl.String)
    )
    return (
        found.join(kinds, on=["head", "relation", "tail"])
        .filter(pl.col("forward") == pl.col("forward").any().over("start", "end"))
        .group_by("start", "end", "forward")
        .agg(pl.col("wording").unique().sort())
        .with_columns(pl.col("wording").list.join(" / "))
    )
