"""A negative for each held-out edge: the source's true negatives first, and then typed draws."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import polars as pl

from kg_assets.graph.benchmark.implications import NO_LEAK, Implications
from kg_assets.graph.benchmark.indexed import Triples, as_triples
from kg_assets.graph.benchmark.keys import among, as_table, distinct
from kg_assets.graph.typed import EDGE
from kg_assets.scores import Indices

CONTRADICTED = "true negatives that are also known to hold"
_SPLITS = ("test", "valid")
"""The test chooses first, so that its negatives are the same for every validation fold."""


def choose_negatives(
    held_out: dict[str, Triples],
    source: pl.DataFrame,
    *,
    types: Indices,
    known: Indices,
    rules: Implications,
    certain: Implications,
    seed: int,
) -> tuple[pl.DataFrame, Counter[str]]:
    """The table of `BenchmarkSplits.negatives`, and what was left out.

    :param source: true negatives. Those with a `split` are all that this split gets.
    :param types: the number of each node's type, and -1 for a node that is not in train
    :param known: the sorted keys of every edge of the source
    :param certain: the declared `rules`, which alone can overrule a true negative
    """
    keys, dropped = rules.keys, Counter[str]()
    tables, taken = [], known[:0]
    for split in source["split"].drop_nulls().unique().sort():
        given = keys.of_table(source.filter(split=split))
        kept = given[~among(given, known)]
        dropped[CONTRADICTED] += len(given) - len(kept)
        tables.append(_table(keys.triples(kept), split, sampled=False))
        taken = distinct(taken, rules.units(keys.triples(kept)))

    pool = as_triples(source.filter(pl.col("split").is_null()))
    holds = certain.leaks(pool, known) != NO_LEAK
    dropped[CONTRADICTED] += int(holds.sum())
    true = dict(_by_kind(np.random.default_rng([seed, 1]).permutation(pool[~holds]), types))
    members = {int(kind): np.flatnonzero(types == kind) for kind in np.unique(types)}
    for stream, split in enumerate(_SPLITS, start=2):
        if (source["split"] == split).any():
            continue
        rng = np.random.default_rng([seed, stream])
        firsts, draws = [pool[:0]], [pool[:0]]
        for kind, positives in _by_kind(held_out[split], types):
            head_type, relation, tail_type = kind
            first = _new(true.get(kind, pool[:0]), taken, rules)[: len(positives)]
            taken = _with(taken, first, rules)
            count = len(positives) - len(first)
            drawn = _draw(members[head_type], relation, members[tail_type], count, known, taken, rules, rng)
            taken = _with(taken, drawn, rules)
            dropped[f"{split} negatives that a dense relation has no room for"] += count - len(drawn)
            firsts.append(first)
            draws.append(drawn)
        tables.append(_table(np.concatenate(firsts), split, sampled=False))
        tables.append(_table(np.concatenate(draws), split, sampled=True))
    return pl.concat(tables).sort("split", *EDGE), dropped


def _draw(
    heads: Indices,
    relation: int,
    tails: Indices,
    count: int,
    known: Indices,
    taken: Indices,
    rules: Implications,
    rng: np.random.Generator,
) -> Triples:
    """Uniform draws, less self-loops. There are fewer than `count` only if every pair has been tried."""
    n_cells, size = len(heads) * len(tails), count + count // 4
    while True:
        rows, columns = np.divmod(rng.choice(n_cells, min(size, n_cells), replace=False), len(tails))
        drawn = np.column_stack([heads[rows], np.full(len(rows), relation), tails[columns]])
        drawn = drawn[drawn[:, 0] != drawn[:, 2]]
        drawn = _new(drawn[rules.leaks(drawn, known) == NO_LEAK], taken, rules)
        if len(drawn) >= count or size >= n_cells:
            return drawn[:count]
        size *= 3


def _new(triples: Triples, taken: Indices, rules: Implications) -> Triples:
    """The first edge of each unit that is not taken, in the order given."""
    units, first = np.unique(rules.units(triples), return_index=True)
    return triples[np.sort(first[~among(units, taken)])]


def _with(taken: Indices, triples: Triples, rules: Implications) -> Indices:
    units = np.sort(rules.units(triples))
    return np.insert(taken, np.searchsorted(taken, units), units) if len(units) else taken


def _by_kind(triples: Triples, types: Indices) -> Iterator[tuple[tuple[int, int, int], Triples]]:
    """Edges by head type, relation and tail type."""
    kinds = pl.DataFrame(
        {"head": types[triples[:, 0]], "relation": triples[:, 1], "tail": types[triples[:, 2]]}
    ).with_row_index()
    for head, relation, tail, rows in kinds.group_by(EDGE).agg("index").sort(EDGE).iter_rows():
        yield (head, relation, tail), triples[rows]


def _table(triples: Triples, split: str, *, sampled: bool) -> pl.DataFrame:
    return as_table(triples).with_columns(split=pl.lit(split), sampled=pl.lit(sampled))
