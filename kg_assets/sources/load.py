"""From a graph's files to its normalized graph."""

import posixpath
import zipfile
from dataclasses import replace
from pathlib import Path

import polars as pl

from kg_assets.errors import UserError
from kg_assets.graph.benchmark.whole import WholeGraph, whole_graph
from kg_assets.graph.indexed import SPLIT_NAMES
from kg_assets.graph.normalize import normalize
from kg_assets.graph.typed import EDGE, NODE_SCHEMA, Graph, RawGraph
from kg_assets.settings.benchmark.graph import ArchiveMembers, RelationSettings
from kg_assets.settings.kg import KgSettings
from kg_assets.settings.source import NEGATIVE_ROLES, SourceSettings
from kg_assets.sources.build.built import BuiltGraph
from kg_assets.sources.column_order import check_relation_column, check_target_column
from kg_assets.sources.fetch import say_names_are_missing
from kg_assets.sources.files import SourceFiles
from kg_assets.sources.layout import EDGES, NODES, PAIRS
from kg_assets.sources.names import read_names
from kg_assets.sources.registry import catalog_entry
from kg_assets.sources.synthetic import synthetic_graph
from kg_assets.sources.tables import read_table


def load_graph(files: SourceFiles, settings: KgSettings, built: BuiltGraph | None = None) -> Graph:
    """Read and normalize a graph. Only the `source` and `graph` settings play a part.

    :param built: what `source.build` has made, if it is set
    """
    raw = read_source(files, settings.source, built)
    for role, triples in raw.triples.items():
        if role in files.paths:
            check_target_column(triples, settings.graph, files.paths[role])
    return normalize(raw, settings.graph)


def load_whole_graph(files: SourceFiles, settings: KgSettings, built: BuiltGraph | None = None) -> WholeGraph:
    """Read a graph with all its node types and relations.

    The settings that play a part are `source`, `benchmark.split.members`, and the graph's `target`, `ends`,
    `prefixes` and `undirected`.
    """
    source = settings.source.model_copy(update={"extra_tests": {}})
    if members := settings.benchmark.split.members:
        files, source = _published_split(files, source, members)
    raw = read_source(files, source, built)
    for role, file in source.files().items():
        if role in raw.triples and file.columns.relation is None:
            check_relation_column(raw.triples[role], files.paths[role])
    # A graph with OpenBioLink's ids has its relations too, whether it was built here, exported or downloaded.
    is_openbiolink = raw.nodes["id"].str.starts_with("NCBIGENE:").any()
    declared = catalog_entry("openbiolink-2020")["benchmark"]["relations"] if is_openbiolink else {}
    return whole_graph(raw, settings.graph, RelationSettings(**declared))


def _published_split(
    files: SourceFiles, source: SourceSettings, members: ArchiveMembers
) -> tuple[SourceFiles, SourceSettings]:
    """The split in the archive of the edges, unless a derived graph has put other files in its place."""
    edges = source.edges
    if not edges or source.older or not zipfile.is_zipfile(files.paths["edges"]):
        return files, source
    folder = posixpath.dirname(edges.member or "")
    parts = {
        role: edges.model_copy(update={"member": posixpath.normpath(posixpath.join(folder, member))})
        for role, member in members
        if member
    }
    archive = next(file for file in files.files if file.role == "edges")
    found = [*files.files, *(replace(archive, role=role) for role in parts)]
    return replace(files, files=found), source.model_copy(update={"edges": None, **parts})


def read_source(files: SourceFiles, source: SourceSettings, built: BuiltGraph | None = None) -> RawGraph:
    """The rows of a graph's files, and what they say of its nodes."""
    paths, wanted = files.paths, source.files()
    triples, described = {}, []
    if source.synthetic:
        made = synthetic_graph(source.synthetic)
        triples, described = made.triples, [made.nodes]
    for role in ("older", "edges", *SPLIT_NAMES):
        if role in wanted:
            rows = read_table(paths[role], EDGES, wanted[role])
            triples[role] = rows.select(EDGE)
            described.append(_one_row_each(_ends(rows), paths[role]))
    negatives = {
        role: read_table(paths[role], EDGES, wanted[role]).select(EDGE)
        for role in NEGATIVE_ROLES
        if role in wanted and paths[role].stat().st_size
    }
    if source.build:
        assert built, "the caller builds the graph, so that it is built once"
        triples["edges"], negatives["negatives"] = built.edges.select(EDGE), built.negatives.select(EDGE)
        described.append(built.nodes)
    if source.nodes:
        nodes = _one_row_each(read_table(paths["nodes"], NODES, source.nodes), paths["nodes"])
        _check_ids_match(nodes, described[0], paths["nodes"])
        described.insert(0, nodes)
    for name, file in source.names.items():
        if path := paths.get(f"names.{name}"):
            try:
                described.append(read_names(path, file))
            except UserError as error:
                say_names_are_missing(error)
    extra_tests = {
        name: read_table(paths[f"extra_tests.{name}"], PAIRS, file).select(PAIRS.required)
        for name, file in source.extra_tests.items()
    }
    first_known = pl.col("name", "type").drop_nulls().first()
    nodes = pl.concat(described, how="diagonal").group_by("id", maintain_order=True).agg(first_known)
    return RawGraph(triples, nodes, extra_tests, negatives)


def _ends(rows: pl.DataFrame) -> pl.DataFrame:
    """The nodes of a table of edges, with the names and types that its other columns give them."""
    ends = []
    for end in ("head", "tail"):
        columns = {field: f"{end}_{field}" for field in ("name", "type") if f"{end}_{field}" in rows.columns}
        ends.append(rows.select(id=end, **columns).unique())
    return pl.concat(ends, how="diagonal")


def _one_row_each(nodes: pl.DataFrame, path: Path) -> pl.DataFrame:
    nodes = pl.concat([pl.DataFrame(schema=NODE_SCHEMA), nodes.cast(pl.String)], how="diagonal")
    typed = nodes.select("id", pl.col("type").str.to_lowercase()).drop_nulls().unique()
    clashes = typed.filter(pl.col("id").is_duplicated()).sort("id", "type")
    if len(clashes):
        raise UserError(
            f"{path} gives '{clashes['id'][0]}' two types, {clashes['type'][0]} and {clashes['type'][1]}. "
            "Give each node one type, and different nodes different ids."
        )
    return nodes.group_by("id").agg(pl.col("name", "type").min()).sort("id")


def _check_ids_match(nodes: pl.DataFrame, in_edges: pl.DataFrame, path: Path) -> None:
    if nodes.join(in_edges, on="id", how="semi").is_empty():
        raise UserError(
            f"No id of {path}, such as '{nodes['id'][0]}', is in the graph, whose ids look like "
            f"'{in_edges['id'][0]}'. Write them the same way in both files."
        )
