"""The steps that every source shares: map the ids, apply the cut-off, and keep each triple once."""

from dataclasses import dataclass

import polars as pl

from kg_assets.databases.declaration import Grade, Link, Number, Quality
from kg_assets.databases.links import SYMMETRIC
from kg_assets.settings.build import BuildSettings
from kg_assets.sources.build.cells import distinct
from kg_assets.sources.build.mapping import Tables, chosen, targets, written_id

ENDS = ("head", "tail")


@dataclass(frozen=True)
class Counts:
    read: int
    unmapped: int
    low_quality: int
    added: int
    duplicates: int


@dataclass(frozen=True)
class LinkEdges:
    edges: pl.DataFrame
    """Categorical `head`, `tail` and `score`, sorted."""
    counts: Counts
    unmapped: pl.DataFrame
    """`kind`, `id` and `rows`."""


def link_edges(link: Link, tables: Tables, settings: BuildSettings) -> LinkEdges:
    score = pl.col(link.score.column) if link.score else pl.lit("", pl.Categorical)
    ends = {"head": link.head, "tail": link.tail}
    rows = chosen(link.rows, tables).with_columns(score=score)
    table = rows.select("score", **{name: written_id(end) for name, end in ends.items()}).collect()

    maps = {name: targets(table[name], end.kind, tables) for name, end in ends.items()}
    has_node = {name: pl.col(name).is_in(maps[name]["cell"].implode()) for name in ENDS}
    is_mapped = pl.all_horizontal(has_node.values())
    scores = _passing_scores(table["score"], link.score, settings.quality)
    is_good = is_mapped & pl.col("score").is_in(scores.implode())
    mapped, good = table.select(mapped=is_mapped.sum(), good=is_good.sum()).row(0)

    # Nodes and scores go through the joins and the sort as their positions in these sorted lists.
    nodes = pl.concat([maps[name]["node"] for name in ENDS]).unique().sort()
    numbered = _numbered(table.lazy().filter(is_good), maps, nodes, scores)
    pairs, distinct_rows = _once_each(numbered, symmetric=link.relation in SYMMETRIC, settings=settings)
    edges = pairs.select(
        *(pl.lit(nodes.cast(pl.Categorical)).gather(pl.col(name)).alias(name) for name in ENDS),
        score=pl.lit(scores).gather(pl.col("rank")),
    )
    counts = Counts(
        read=len(table),
        unmapped=len(table) - mapped,
        low_quality=mapped - good,
        added=len(numbered) - good + len(edges) - distinct_rows,
        duplicates=len(numbered) - distinct_rows,
    )
    strays = [
        table.lazy()
        .with_row_index("row")
        .filter(~has_node[name])
        .select("row", kind=pl.lit(end.kind.name), id=name)
        for name, end in ends.items()
    ]
    unmapped = pl.concat(strays).unique().group_by("kind", "id").len("rows").cast({"id": pl.String})
    return LinkEdges(edges, counts, unmapped.filter(pl.col("id") != "").sort("kind", "id").collect())


def _passing_scores(cells: pl.Series, score: Number | Grade | None, quality: Quality) -> pl.Series:
    """The distinct scores that this quality keeps, from worst to best."""
    scores, text = distinct(cells), pl.col("text")
    if isinstance(score, Number):
        value = text.cast(pl.Float64)
        scores = scores.filter(value > score.cutoffs.get(quality, -float("inf"))).sort(value, text)
    elif isinstance(score, Grade):
        ranks = {word: rank for rank, word in enumerate((*score.weak, "", *score.strong))}
        scores = scores.filter(~text.is_in(score.weak)) if quality == "high" else scores
        scores = scores.sort(text.replace_strict(ranks, default=ranks[""]), text)
    return scores["cell"]


def _numbered(rows: pl.LazyFrame, maps: Tables, nodes: pl.Series, scores: pl.Series) -> pl.DataFrame:
    """`row`, `head`, `tail` and the score's `rank`, for every combination of a row's targets."""
    rows = rows.with_row_index("row").join(scores.to_frame("score").with_row_index("rank").lazy(), on="score")
    positions = nodes.to_frame("node").with_row_index("position")
    for name in ENDS:
        numbers = maps[name].join(positions, on="node").select(pl.col("cell").alias(name), "position")
        rows = rows.join(numbers.lazy(), on=name).drop(name).rename({"position": name})
    return rows.select("row", *ENDS, "rank").collect()


def _once_each(rows: pl.DataFrame, *, symmetric: bool, settings: BuildSettings) -> tuple[pl.DataFrame, int]:
    """Sorted pairs with their best `rank`, and how many of them were in the rows, mirror images aside."""
    head, tail = pl.col("head"), pl.col("tail")
    if not symmetric:
        pairs = rows.lazy().group_by(ENDS).agg(pl.max("rank")).sort(ENDS).collect()
        return pairs, len(pairs)
    turned = (head > tail).cast(pl.UInt32)
    ordered = rows.lazy().select(
        "rank",
        head=pl.min_horizontal(ENDS),
        tail=pl.max_horizontal(ENDS),
        turned=turned,
        # The lowest bit carries the orientation along with the first row.
        first=pl.col("row") * 2 + turned,
    )
    both_ways = pl.min("turned") != pl.max("turned")
    pairs = ordered.group_by(ENDS).agg(pl.max("rank"), pl.min("first"), both_ways=both_ways).collect()
    if settings.undirected:
        was_turned = pl.col("first") % 2 == 1
        forward, backward, present = ~was_turned, was_turned, len(pairs)
    else:
        forward, backward, present = pl.lit(True), head != tail, len(pairs) + int(pairs["both_ways"].sum())
    halves = [
        pairs.lazy().filter(forward).select(head, tail, "rank"),
        pairs.lazy().filter(backward).select(tail.alias("head"), head.alias("tail"), "rank"),
    ]
    return pl.concat(halves).sort(ENDS).collect(), present
