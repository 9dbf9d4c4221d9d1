"""The `build` command."""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from kg_assets.cli.output import Format, FormatOption, print_table, say
from kg_assets.errors import UserError

if TYPE_CHECKING:
    from kg_assets.settings.build import BuildSettings
    from kg_assets.sources.build.built import BuiltGraph


class Export(StrEnum):
    ntriples = "ntriples"
    bel = "bel"


def build(
    sources: Annotated[
        Path,
        typer.Argument(metavar="SOURCES_DIR", help="The database files, under their published names."),
    ],
    out: Annotated[Path, typer.Option(help="The folder to write the graph to.", show_default=False)],
    quality: Annotated[
        Literal["none", "low", "medium", "high"], typer.Option(help="How sure a source must be of an edge.")
    ] = "high",
    undirected: Annotated[
        bool, typer.Option("--undirected", help="Keep one direction of each symmetric edge.")
    ] = False,
    leave_out_source: Annotated[list[str] | None, typer.Option(help="Such as DisGeNET. Repeatable.")] = None,
    leave_out_edge_type: Annotated[
        list[str] | None, typer.Option(help="Such as GENE_GO. Repeatable.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(help="An edge type to build, leaving out the others. Repeatable.")
    ] = None,
    file: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=PATH", help="Another path or URL for a file. Repeatable."),
    ] = None,
    download: Annotated[
        bool, typer.Option("--download", help="Fetch absent files into SOURCES_DIR.")
    ] = False,
    export: Annotated[list[Export] | None, typer.Option(help="Also write this format. Repeatable.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """Build the OpenBioLink graph from its source databases, and print what became of their rows."""
    from kg_assets.sources.build.gather import planned_paths, require_files
    from kg_assets.sources.build.graph import build_graph
    from kg_assets.sources.build.output import check_output, write_output

    if not (sources.is_dir() or download):
        raise UserError(f"There is no folder {sources}. Correct the path, or pass --download to fill it.")
    settings = _settings(
        quality=quality,
        undirected=undirected,
        leave_out_sources=leave_out_source or (),
        leave_out_edge_types=[*(leave_out_edge_type or ()), *_other_edge_types(only)],
        folder=str(sources),
        file=_overrides(file or []),
    )
    paths, exports = planned_paths(settings, sources), sorted(set(export or ()))
    check_output(out, exports=exports, inputs=paths.values())
    require_files(paths, settings, may_download=download)
    graph = build_graph(paths, settings)
    write_output(graph, settings, out, exports=exports)
    print_table(graph.report, form)
    unmapped = graph.unmapped.select("kind", "id").n_unique()
    say(
        f"\nWrote {len(graph.edges):,} edges, {len(graph.negatives):,} true negatives and "
        f"{len(graph.nodes):,} nodes to {out}. Ids that could not be mapped: {unmapped:,}, in unmapped.tsv."
    )
    if len(graph.edges):
        say(f"Next: {_add_command(graph, out)}")


def _settings(**given: Any) -> "BuildSettings":
    from pydantic import ValidationError

    from kg_assets.settings.build import BuildSettings

    try:
        return BuildSettings.model_validate(given)
    except ValidationError as error:
        raise UserError(error.errors()[0]["msg"].removeprefix("Value error, ")) from error


def _other_edge_types(only: list[str] | None) -> set[str]:
    from kg_assets.databases.links import EDGE_TYPES
    from kg_assets.settings.build import spelt_out

    try:
        return set(EDGE_TYPES) - {
            spelt_out(name, EDGE_TYPES, what="edge type") for name in only or EDGE_TYPES
        }
    except ValueError as error:
        raise UserError(str(error)) from error


def _overrides(options: list[str]) -> dict[str, str]:
    for option in options:
        if not option.partition("=")[2]:
            raise UserError(f"--file takes NAME=PATH or NAME=URL, such as do=doid.obo, and not '{option}'.")
    return dict(option.partition("=")[::2] for option in options)


def _add_command(graph: "BuiltGraph", out: Path) -> str:
    from kg_assets.databases.links import TARGET

    words = ["kg-assets", "add", "built", out / "edges.tsv", "--nodes", out / "nodes.tsv"]
    if len(graph.negatives):
        words += ["--negatives", out / "negatives.tsv"]
    has_target = TARGET in graph.edges["relation"].unique().to_list()
    words += ["--target", TARGET, "--disease-first"] if has_target else ["--no-target"]
    return shlex.join(map(str, words))
