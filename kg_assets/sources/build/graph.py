"""From the databases' files to one graph with named nodes, and an account of every row."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import polars as pl

from kg_assets.databases.declaration import Link, Naming
from kg_assets.databases.ids import NODE_SHAPES
from kg_assets.databases.links import NAMINGS
from kg_assets.settings.build import BuildSettings
from kg_assets.sources.build.built import BuiltGraph
from kg_assets.sources.build.cells import fits
from kg_assets.sources.build.edges import ENDS, link_edges
from kg_assets.sources.build.mapping import Tables, chosen, targets, written_id
from kg_assets.sources.build.reading import read_database

_COLUMNS = ("head", "relation", "tail", "score", "source")


def build_graph(paths: Mapping[str, Path], settings: BuildSettings) -> BuiltGraph:
    """Edges are sorted by relation, source, head and tail.

    :param paths: where each of `settings.files()` lies, under the same names
    """
    files = settings.files()
    tables: dict[str, pl.DataFrame] = {}
    for name, file in files.items():
        tables |= read_database(name, paths[name], member=file.member)

    none = pl.DataFrame(schema=dict.fromkeys(_COLUMNS, pl.Categorical))
    edges, negatives, conflicts, report, unmapped = [none], [none], [none], [], []
    for link in sorted(settings.links(), key=lambda link: (link.relation, link.negative, link.source)):
        made, labels = link_edges(link, tables, settings), _labels(link)
        constants = {key: pl.lit(labels[key], pl.Categorical) for key in ("relation", "source")}
        kept = made.edges.with_columns(**constants).select(_COLUMNS)
        if link.negative:
            positives = pl.concat(edges).filter(pl.col("relation") == link.relation)
            conflicts.append(kept.join(positives, on=ENDS, how="semi", maintain_order="left"))
            kept = kept.join(positives, on=ENDS, how="anti", maintain_order="left")
        (negatives if link.negative else edges).append(kept)
        report.append(
            labels | asdict(made.counts) | {"conflicts": len(made.edges) - len(kept), "kept": len(kept)}
        )
        labelled = made.unmapped.with_columns(**{key: pl.lit(value) for key, value in labels.items()})
        unmapped.append(labelled.select(*labels, *made.unmapped.columns))

    names = [_names(naming, tables) for naming in NAMINGS if naming.files <= files.keys()]
    tables.clear()
    ids = _sorted_cells([table[end] for table in (*edges, *negatives) for end in ENDS])
    return BuiltGraph(
        edges=_as_enums(edges, ids),
        negatives=_as_enums(negatives, ids),
        nodes=_nodes(ids, names),
        report=pl.DataFrame(report),
        unmapped=pl.concat(unmapped),
        conflicts=_as_enums(conflicts, ids),
    )


def _labels(link: Link) -> dict[str, str]:
    return {
        "relation": link.relation,
        "source": link.source,
        "sign": "negative" if link.negative else "positive",
    }


def _names(naming: Naming, tables: Tables) -> pl.DataFrame:
    """`id` and `name`. An id that stands for several genes names none, since its symbol fits only one."""
    rows = (
        chosen(naming.rows, tables)
        .select(cell=written_id(naming.node), name=naming.column)
        .unique()
        .collect()
    )
    nodes = targets(rows["cell"], naming.node.kind, tables)
    if naming.node.kind.node_type == "protein":
        nodes = nodes.filter(pl.col("cell").is_unique())
    name = pl.col("name").cast(pl.String).str.replace_all(r"\p{Cc}", " ")
    named = rows.join(nodes, on="cell").select(name, id="node").filter(pl.col("name") != "")
    return named.group_by("id").agg(pl.min("name"))


def _nodes(ids: pl.Series, names: list[pl.DataFrame]) -> pl.DataFrame:
    known = pl.concat([pl.DataFrame(schema={"id": pl.String, "name": pl.String}), *names])
    nodes = ids.to_frame("id").join(
        known.unique("id", keep="first"), on="id", how="left", maintain_order="left"
    )
    kinds = [pl.when(fits(pl.col("id"), shape)).then(pl.lit(kind)) for kind, shape in NODE_SHAPES.items()]
    return nodes.with_columns(type=pl.coalesce(kinds))


def _sorted_cells(columns: list[pl.Series]) -> pl.Series:
    cells = pl.concat([column.unique() for column in columns]).unique().cast(pl.String).sort()
    return cells.filter(cells != "")


def _as_enums(parts: list[pl.DataFrame], ids: pl.Series) -> pl.DataFrame:
    """A categorical's codes depend on what was read first, and so would the stored bytes."""
    rows = pl.concat(parts)
    # An empty score is in no enum, and becomes null.
    return rows.select(
        rows[name].cast(pl.Enum(ids if name in ENDS else _sorted_cells([rows[name]])), strict=False)
        for name in _COLUMNS
    )
