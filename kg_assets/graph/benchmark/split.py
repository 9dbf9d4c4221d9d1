"""Divide all of a graph's edges among train, validation and test, so that no held-out edge is given away."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kg_assets.errors import UserError
from kg_assets.graph.benchmark.draw import Parts, draw_parts
from kg_assets.graph.benchmark.implications import NO_LEAK, Implications, leak_name
from kg_assets.graph.benchmark.indexed import BenchmarkSplits, Triples, as_triples, by_name
from kg_assets.graph.benchmark.keys import among, as_table, distinct
from kg_assets.graph.benchmark.negatives import choose_negatives
from kg_assets.graph.benchmark.relations import relation_links
from kg_assets.graph.benchmark.whole import UNKNOWN_NEGATIVES, WholeGraph
from kg_assets.graph.rows import at
from kg_assets.graph.typed import EDGE
from kg_assets.scores import Indices
from kg_assets.settings.benchmark.graph import BenchmarkSplitSettings, RelationSettings

_LEAKAGE = {
    "split": pl.String,
    "relation": pl.String,
    "kind": pl.String,
    "edges": pl.Int64,
    "action": pl.String,
}


@dataclass(frozen=True)
class _Trained:
    """Whether each node and relation is in a training edge."""

    nodes: NDArray[np.bool_]
    relations: NDArray[np.bool_]

    def covers(self, triples: Triples) -> NDArray[np.bool_]:
        return self.nodes[triples[:, 0]] & self.relations[triples[:, 1]] & self.nodes[triples[:, 2]]

    def renumbered(self, edges: pl.DataFrame) -> pl.DataFrame:
        nodes, relations = (pl.Series(np.cumsum(kept) - 1) for kept in (self.nodes, self.relations))
        numbers = {"head": nodes, "relation": relations, "tail": nodes}
        return edges.with_columns(**{name: at(name, new).cast(pl.UInt32) for name, new in numbers.items()})


def split_whole_graph(
    graph: WholeGraph, split: BenchmarkSplitSettings, relations: RelationSettings
) -> BenchmarkSplits:
    by, keys = _kind_of_split(graph, split), graph.keys
    known = distinct(*map(keys.of_table, (graph.edges, graph.valid, graph.test, graph.older)))
    links = relation_links(graph, as_table(keys.triples(known)), relations)
    rules = Implications(links, graph.relations, keys)
    # A detected link holds for most edges. That is enough to leak, and too little to call an edge true.
    certain = Implications([link for link in links if not link.detected], graph.relations, keys)
    parts, vanished = _divide(graph, rules, split, by)
    train = as_table(keys.triples(parts.train))
    trained = _Trained(
        np.bincount(pl.concat([train["head"], train["tail"]]), minlength=keys.n_nodes) > 0,
        np.bincount(train["relation"], minlength=keys.n_relations) > 0,
    )

    dropped, held_out, leakage = Counter(graph.dropped), {}, []
    for name, edges, earlier in (
        ("valid", parts.valid, parts.train),
        ("test", parts.test, distinct(parts.train, parts.valid)),
    ):
        triples = keys.triples(edges)
        triples = triples[trained.covers(triples)]
        dropped[f"{name} edges with a node or relation that is in no training edge"] += len(edges) - len(
            triples
        )
        leaks = rules.leaks(triples, earlier)
        leakage += _leak_counts(name, triples, leaks, graph.relations, "left" if by == "given" else "removed")
        if by != "given":
            dropped[f"{name} edges that can be read off an earlier split"] += int((leaks != NO_LEAK).sum())
            triples = triples[leaks == NO_LEAK]
            twins = rules.twins_among(triples)
            leakage += _leak_counts(name, triples, twins, graph.relations, "held out together")
        held_out[name] = triples
    _check_not_empty(held_out, dropped, split, by)

    source = graph.negatives.filter(trained.covers(as_triples(graph.negatives)))
    dropped[UNKNOWN_NEGATIVES] += len(graph.negatives) - len(source)
    if by != "given":
        source = source.with_columns(split=pl.lit(None, pl.String)).unique(maintain_order=True)
    types = np.where(trained.nodes, graph.nodes["type"].rle_id().to_numpy().astype(np.int64), -1)
    negatives, lacking = choose_negatives(
        held_out, source, types=types, known=known, rules=rules, certain=certain, seed=split.seed
    )

    # A published split is ranked as its leaderboard ranks it, which filters the three files and no more.
    true = known[:0] if by == "given" else certain.with_twins(keys.triples(known))
    also_true = keys.triples(true[~among(true, distinct(parts.train, *map(keys.of, held_out.values())))])
    tested = keys.triples(parts.test)
    unranked = tested[trained.nodes[tested[:, ::2]].all(axis=1) & ~trained.relations[tested[:, 1]]]
    return BenchmarkSplits(
        nodes=graph.nodes.filter(trained.nodes),
        relations=[name for name, kept in zip(graph.relations, trained.relations, strict=True) if kept],
        by=by,
        train=trained.renumbered(train),
        valid=trained.renumbered(as_table(held_out["valid"])),
        test=trained.renumbered(as_table(held_out["test"])),
        also_true=trained.renumbered(as_table(also_true[trained.covers(also_true)])),
        negatives=trained.renumbered(negatives),
        leakage=pl.DataFrame(leakage, _LEAKAGE, orient="row"),
        vanished=by_name(as_table(keys.triples(vanished)), graph.nodes, graph.relations).sort(EDGE),
        unranked=by_name(as_table(unranked), graph.nodes, graph.relations).sort(EDGE),
        links=links,
        dropped=dict(dropped + lacking),
    )


def _kind_of_split(graph: WholeGraph, settings: BenchmarkSplitSettings) -> str:
    own = "given" if len(graph.test) else "time" if len(graph.older) else "random"
    for by, needs in (("given", "split files"), ("time", "older release")):
        if settings.by == by != own:
            raise UserError(
                f"benchmark.split.by is '{by}', but the graph has no {needs}. Use random or k-fold, or name "
                f"the {needs} under [source]."
            )
    return settings.by or own


def _divide(
    graph: WholeGraph, rules: Implications, settings: BenchmarkSplitSettings, by: str
) -> tuple[Parts, Indices]:
    """The parts with their leaks still in them, and the edges that have vanished."""
    keys = graph.keys
    edges, valid, test, older = map(keys.of_table, (graph.edges, graph.valid, graph.test, graph.older))
    if by == "given":
        return Parts(edges, valid, test), edges[:0]
    if by != "time":
        return draw_parts(distinct(edges, valid, test), rules, settings, by=by, stay=edges[:0]), edges[:0]
    # A symmetric edge that the newer release writes the other way round has not vanished.
    vanished = older[~among(older, rules.with_twins(keys.triples(edges)))]
    drawn = draw_parts(older, rules, settings, by=by, stay=vanished)
    return Parts(drawn.train, drawn.valid, edges[~among(edges, older)]), vanished


def _leak_counts(
    split: str, triples: Triples, leaks: Indices, relations: list[str], action: str
) -> list[tuple[str, str, str, int, str]]:
    found = pl.DataFrame({"relation": triples[:, 1], "leak": leaks}).filter(pl.col("leak") != NO_LEAK)
    counts = found.group_by(pl.all()).len().sort(pl.all())
    return [
        (split, relations[relation], leak_name(leak), n, action) for relation, leak, n in counts.iter_rows()
    ]


def _check_not_empty(
    held_out: dict[str, Triples], dropped: Counter[str], settings: BenchmarkSplitSettings, by: str
) -> None:
    for name, triples in held_out.items():
        if len(triples) or (name == "valid" and not settings.valid):
            continue
        causes = "".join(
            f", after dropping {count:,} {why}"
            for why, count in dropped.items()
            if count and why.startswith(name)
        )
        remedy = "Try another seed, or a larger share under [benchmark.split]"
        if by == "given":
            remedy = "Write nodes and relations the same way in all three files"
        elif (by, name) == ("time", "test"):
            remedy = "The newer release must add edges between nodes of the older one"
        raise UserError(f"The {name} split has no edge{causes}. {remedy}.")
