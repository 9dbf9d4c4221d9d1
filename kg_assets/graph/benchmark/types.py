"""Types for the nodes that have none, from the relations that they take part in."""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kg_assets.graph.rows import at
from kg_assets.graph.typed import UNTYPED

_ENDS = ("head", "tail")


def inferred_types(types: pl.Series, edges: pl.DataFrame, *, target: str) -> pl.Series:
    """Nodes that stand at the same end of a relation are of one type, such as `heads of treats`.

    Without this, a sampled negative could say that a disease treats a protein, which any model sees through.

    :param edges: `head` and `tail` as rows of `types`, and `relation` by name
    """
    if not types.null_count():
        return types
    places = pl.concat(
        edges.filter(at(end, types).is_null()).select("relation", end=pl.lit(end), node=end).unique()
        for end in _ENDS
    ).cast({"relation": pl.String})
    # The target comes first, so that it names the types that it joins.
    roles = places.select("relation", "end").unique()
    roles = roles.sort(pl.col("relation").str.to_lowercase() != target.lower(), "relation", "end")
    places = places.join(roles.with_row_index("role"), on=["relation", "end"])
    role, node = (places[column].to_numpy().astype(np.int64) for column in ("role", "node"))
    size = len(roles) + len(types)
    joined = sparse.coo_array((np.ones(len(role), bool), (role, len(roles) + node)), shape=(size, size))
    group = connected_components(joined, directed=False)[1]

    names = np.full(size, UNTYPED, dtype=object)
    labels = [f"{end}s of {relation}" for relation, end in roles.iter_rows()]
    groups, first = np.unique(group[: len(roles)], return_index=True)
    if len(groups) > 1:
        names[groups] = [labels[place] for place in first]
    found = names[group[len(roles) :]]
    # Relations such as `activates` join all kinds of node, but the target's two ends still differ.
    is_target = [name.lower() for name in roles["relation"][:2]] == [target.lower()] * 2
    if is_target and group[0] == group[1] and not np.isin(node[role == 0], node[role == 1]).any():
        found[found == labels[0]] = UNTYPED
        for end in (0, 1):
            found[node[role == end]] = labels[end]
    return types.fill_null(pl.Series(found, dtype=pl.String))
