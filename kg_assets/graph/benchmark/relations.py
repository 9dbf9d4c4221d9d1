"""Which relations are symmetric, inverse or super-relations: as declared, and as the edges show."""

import polars as pl

from kg_assets.errors import UserError
from kg_assets.graph.benchmark.indexed import RelationLink
from kg_assets.graph.benchmark.whole import WholeGraph
from kg_assets.settings.benchmark.graph import RelationSettings
from kg_assets.settings.spelling import did_you_mean

DETECTION_SHARE = 0.8
"""The share of a relation's edges that must have their reverse, for it to count as symmetric or inverse."""
DETECTION_EDGES = 4
"""Fewer edges than this have their reverse by chance."""


def relation_links(graph: WholeGraph, edges: pl.DataFrame, settings: RelationSettings) -> list[RelationLink]:
    """`edges` are the distinct edges of all the graph's files."""
    links = {*_declared(graph.declared, graph.relations), *_declared(settings, graph.relations)}
    if graph.undirected:
        links |= {RelationLink("reverse", name, name) for name in graph.relations}
    for one, other in _mirrored(edges, graph.relations):
        kind = "reverse" if one == other else "inverse"
        if RelationLink(kind, one, other) not in links:
            links.add(RelationLink(kind, one, other, detected=True))
    return sorted(links)


def _declared(settings: RelationSettings, relations: list[str]) -> list[RelationLink]:
    """Links in the graph's spelling. An absent relation keeps its links, as it may join two that are here."""
    spelling = {name.lower(): name for name in (*settings.may_be_absent, *relations)}

    def spelt(name: str, key: str) -> str:
        if name.lower() in spelling:
            return spelling[name.lower()]
        hint = did_you_mean(name, spelling.values(), otherwise="Name it as the file does.")
        raise UserError(
            f"benchmark.relations.{key} names '{name}', but no edge has that relation. {hint} "
            "If it was left out on purpose, list it under 'may_be_absent'."
        )

    named = [
        *(("reverse", "symmetric", name, name) for name in settings.symmetric),
        *(
            ("inverse", "inverses", *pair)
            for both in settings.inverses.items()
            for pair in (both, both[::-1])
        ),
        *(
            ("super-relation", "parents", child, parent)
            for parent, children in settings.parents.items()
            for child in children
        ),
    ]
    return [
        RelationLink(kind, spelt(source, key), spelt(implied, key)) for kind, key, source, implied in named
    ]


def _mirrored(edges: pl.DataFrame, relations: list[str]) -> list[tuple[str, str]]:
    """The relations of which each holds nearly all of the other's edges in reverse. Both may be the same."""
    head, tail = pl.col("head").cast(pl.UInt64), pl.col("tail").cast(pl.UInt64)
    proper = edges.filter(head != tail)
    sizes = dict(proper["relation"].value_counts().iter_rows())
    up = proper.filter(head < tail).select(one="relation", pair=head * 2**32 + tail)
    down = proper.filter(head > tail).select(other="relation", pair=tail * 2**32 + head)
    counts = up.join(down, on="pair").group_by("one", "other").len()
    both_ways = pl.concat([counts, counts.select(one="other", other="one", len="len")])
    return [
        (relations[one], relations[other])
        for one, other, count in both_ways.group_by("one", "other").sum().iter_rows()
        if count >= max(DETECTION_EDGES, DETECTION_SHARE * max(sizes[one], sizes[other]))
    ]
