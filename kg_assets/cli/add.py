"""The `add` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kg_assets.cli.output import print_table, say

if TYPE_CHECKING:
    import polars as pl

    from kg_assets.graph.benchmark.indexed import BenchmarkSplits
    from kg_assets.graph.indexed import Splits
    from kg_assets.graph.typed import Graph


def add(
    name: Annotated[str, typer.Argument(help="What to call the graph.", show_default=False)],
    file: Annotated[
        Path | None, typer.Argument(help="Its edges: head, relation and tail, as TSV, CSV, Parquet or xlsx.")
    ] = None,
    train: Annotated[Path | None, typer.Option(help="The training edges, in place of FILE.")] = None,
    valid: Annotated[Path | None, typer.Option(help="The validation edges, with --train.")] = None,
    test: Annotated[Path | None, typer.Option(help="The test edges, with --train.")] = None,
    older: Annotated[
        Path | None, typer.Option(help="An earlier release. It trains, and what FILE adds is the test.")
    ] = None,
    negatives: Annotated[Path | None, typer.Option(help="Edges that are known not to hold.")] = None,
    nodes: Annotated[Path | None, typer.Option(help="A table of id, with name, type or both.")] = None,
    target: Annotated[str | None, typer.Option(help="The drug-disease relation. Default: treats.")] = None,
    no_target: Annotated[
        bool, typer.Option("--no-target", help="There is no drug-disease relation: only for `benchmark`.")
    ] = False,
    disease_first: Annotated[
        bool | None,
        typer.Option("--disease-first/--drug-first", help="Which end of the target relation is the head."),
    ] = None,
    split: Annotated[
        Literal["random", "disease", "drug"] | None,
        typer.Option(help="Hold out random pairs, whole diseases or whole drugs. Default: random."),
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="The seed of the split. Default: 0.")] = None,
) -> None:
    """Check a graph of your own, print what was understood, and save it under a name."""
    from kg_assets.errors import UserError
    from kg_assets.folder import DataFolder
    from kg_assets.graph.benchmark.indexed import BenchmarkSplits
    from kg_assets.sources.add import add_graph

    if no_target and target:
        raise UserError("Give --target or --no-target, not both.")
    target = "" if no_target else target or None
    given = {"edges": file, "train": train, "valid": valid, "test": test}
    given |= {"older": older, "negatives": negatives, "nodes": nodes}
    files = {role: path for role, path in given.items() if path}
    folder = DataFolder.from_environment()
    added = add_graph(folder, name, files, target=target, disease_first=disease_first, split=split, seed=seed)
    if isinstance(added.splits, BenchmarkSplits):
        _print_whole_graph(added.splits)
    elif added.graph:
        _print_understanding(added.graph, added.splits)
    kept = " Settings that you did not pass keep their earlier values." if added.existed else ""
    if added.was_based_on:
        kept += f" It no longer inherits from '{added.was_based_on}'."
    command = "run" if added.graph else "benchmark"
    say(f"\nSaved {added.settings_path}.{kept}\nNext: kg-assets {command} {name}")


def _print_understanding(graph: "Graph", splits: "Splits") -> None:
    import polars as pl

    from kg_assets.graph.indexed import SPLIT_NAMES, by_id
    from kg_assets.graph.releases import VANISHED, changed
    from kg_assets.graph.split import STILL_IN_TRAIN

    # An example of each type shows at a glance whether drugs and diseases were taken for each other.
    examples = graph.nodes.group_by("type", maintain_order=True).agg(example=pl.first("name"))
    print_table(graph.node_counts().with_columns(examples["example"]))
    print()
    print_table(graph.edge_counts())
    print()
    repeated = {*graph.given_dropped, STILL_IN_TRAIN} if splits.by in ("given", "time") else ()
    _print_dropped(
        [*graph.dropped.items(), *(row for row in splits.dropped.items() if row[0] not in repeated)]
    )
    _print_vanished(by_id(changed(graph, VANISHED), graph.nodes))
    sizes = ", ".join(f"{len(splits.pairs(name)):,} {name}" for name in SPLIT_NAMES)
    print(f"\nTarget pairs ({splits.by} split): {sizes}")


def _print_whole_graph(splits: "BenchmarkSplits") -> None:
    import polars as pl

    from kg_assets.graph.indexed import SPLIT_NAMES

    print_table(
        splits.nodes.group_by("type", maintain_order=True).agg(nodes=pl.len(), example=pl.first("name"))
    )
    print()
    print_table(splits.edge_counts())
    print()
    _print_dropped(list(splits.dropped.items()))
    if len(splits.leakage):
        print("\nHeld-out edges that another edge gives away:")
        print_table(splits.leakage)
    _print_vanished(splits.vanished)
    sizes = ", ".join(f"{len(splits.edges(name)):,} {name}" for name in SPLIT_NAMES)
    true = int((~splits.negatives["sampled"]).sum())
    print(f"\nEdges ({splits.by} split): {sizes}")
    print(f"Negatives: {true:,} true, {len(splits.negatives) - true:,} sampled")


def _print_dropped(dropped: list[tuple[str, int]]) -> None:
    import polars as pl

    if dropped:
        print_table(pl.DataFrame(dropped, schema=["why", "dropped"], orient="row").select("dropped", "why"))
    else:
        print("No row was dropped.")


def _print_vanished(edges: "pl.DataFrame") -> None:
    if len(edges):
        print(f"\nEdges that the newer release lacks, which still train: {len(edges):,}, such as")
        print_table(edges.head(5))
