"""The last step of normalization: number the nodes that are left, and lay the rows out as a `Graph`."""

import polars as pl

from kg_assets.errors import UserError
from kg_assets.graph.indexed import SPLIT_NAMES
from kg_assets.graph.limits import MAX_PAIRS
from kg_assets.graph.rows import number_in
from kg_assets.graph.target import Sides
from kg_assets.graph.typed import EDGE, Graph

NOT_IN_TRAIN = "held-out edges with a node that is in no training edge"
IN_EARLIER_SPLIT = "held-out edges that are also in an earlier split"


def numbered_graph(
    rows: pl.DataFrame,
    nodes: pl.DataFrame,
    sides: Sides,
    *,
    target: str,
    extra_tests: dict[str, pl.DataFrame],
    dropped: dict[str, int],
) -> Graph:
    """Keep the nodes that have an edge, and number them: drugs, diseases, then each other type.

    :param rows: distinct edges between rows of `nodes`, with their `part`, whether each is an `annotation`,
        and with an older release their `change`
    """
    used = pl.concat([rows["head"], rows["tail"]]).unique()
    nodes = nodes.with_columns(name=pl.coalesce("name", "id"), type=sides.types).with_row_index("old")
    kept = nodes.filter(pl.col("old").is_in(used.implode())).sort(
        pl.col("type") != sides.drug_type, pl.col("type") != sides.disease_type, "type", "id"
    )
    n_drugs, n_diseases = (
        int((kept["type"] == kind).sum()) for kind in (sides.drug_type, sides.disease_type)
    )
    if n_drugs * n_diseases > MAX_PAIRS:
        raise UserError(
            f"{n_drugs:,} drugs x {n_diseases:,} diseases make {n_drugs * n_diseases:,} pairs, and the limit "
            f'is {MAX_PAIRS:,}. Remove some, for example with prune = ["untreated"] under [graph].'
        )
    rows = rows.with_columns(number_in(kept["old"], pl.col("head", "tail"))).sort(EDGE)
    rows = rows.cast({"relation": pl.String})
    edges = rows.filter(~pl.col("annotation"))
    split = pl.lit(pl.Series(SPLIT_NAMES)).gather(pl.col("part")).alias("split")
    given = edges.filter(pl.col("part") > 0).select(*EDGE, split)
    if "change" in rows.columns:
        given = rows.select(*EDGE, split="change").drop_nulls()
    ids = kept["id"]
    tests, unknown = _positions(extra_tests, ids[:n_drugs], ids[n_drugs : n_drugs + n_diseases])
    return Graph(
        nodes=kept.drop("old"),
        n_drugs=n_drugs,
        n_diseases=n_diseases,
        target=target,
        edges=edges.select(EDGE),
        annotations=rows.filter("annotation").select(EDGE),
        given=given,
        extra_tests=tests,
        dropped=dropped | unknown,
        given_dropped={key: n for key, n in dropped.items() if key in (IN_EARLIER_SPLIT, NOT_IN_TRAIN)},
    )


def _positions(
    lists: dict[str, pl.DataFrame], drugs: pl.Series, diseases: pl.Series
) -> tuple[pl.DataFrame, dict[str, int]]:
    """Outside lists of pairs as positions in a score matrix, and how many pairs of each have none."""
    tables = [pl.DataFrame(schema={"name": pl.String, "drug": pl.Int64, "disease": pl.Int64})]
    unknown = {}
    for name, pairs in lists.items():
        positions = [
            number_in(ids, pl.col(column)).cast(pl.Int64)
            for column, ids in (("drug", drugs), ("disease", diseases))
        ]
        pairs = pairs.cast(pl.String).unique()
        known = pairs.select(pl.lit(name).alias("name"), *positions).drop_nulls()
        if known.is_empty():
            raise UserError(
                f"No pair of the extra test '{name}' is a drug and a disease of this graph. Its ids must be "
                f"written as the graph's are, such as {drugs[0]} and {diseases[0]}."
            )
        tables.append(known)
        if len(known) < len(pairs):
            unknown[f"pairs of the extra test '{name}' with an unknown id"] = len(pairs) - len(known)
    return pl.concat(tables).sort(pl.all()), unknown
