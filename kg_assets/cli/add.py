"""The `add` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kg_assets.cli.output import print_table, say

if TYPE_CHECKING:
    from kg_assets.sources.add import Added


def add(
    name: Annotated[str, typer.Argument(help="What to call the graph.", show_default=False)],
    file: Annotated[
        Path | None, typer.Argument(help="Its edges: head, relation and tail, as TSV, CSV, Parquet or xlsx.")
    ] = None,
    train: Annotated[Path | None, typer.Option(help="The training edges, in place of FILE.")] = None,
    valid: Annotated[Path | None, typer.Option(help="The validation edges, with --train.")] = None,
    test: Annotated[Path | None, typer.Option(help="The test edges, with --train.")] = None,
    nodes: Annotated[Path | None, typer.Option(help="A table of id, with name, type or both.")] = None,
    target: Annotated[str | None, typer.Option(help="The drug-disease relation. Default: treats.")] = None,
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
    from kg_assets.folder import DataFolder
    from kg_assets.sources.add import add_graph

    given = {"edges": file, "train": train, "valid": valid, "test": test, "nodes": nodes}
    files = {role: path for role, path in given.items() if path}
    folder = DataFolder.from_environment()
    added = add_graph(folder, name, files, target=target, disease_first=disease_first, split=split, seed=seed)
    _print_understanding(added)
    kept = " Settings that you did not pass keep their earlier values." if added.existed else ""
    if added.was_based_on:
        kept += f" It no longer inherits from '{added.was_based_on}'."
    say(f"\nSaved {added.settings_path}.{kept}\nNext: kg-assets run {name}")


def _print_understanding(added: "Added") -> None:
    import polars as pl

    from kg_assets.graph.indexed import SPLIT_NAMES

    graph, splits = added.graph, added.splits
    # An example of each type shows at a glance whether drugs and diseases were taken for each other.
    examples = graph.nodes.group_by("type", maintain_order=True).agg(example=pl.first("name"))
    print_table(graph.node_counts().with_columns(examples["example"]))
    print()
    print_table(graph.edge_counts())
    print()
    if dropped := [*graph.dropped.items(), *(splits.dropped.items() if splits.by != "given" else ())]:
        print_table(pl.DataFrame(dropped, schema=["why", "dropped"], orient="row").select("dropped", "why"))
    else:
        print("No row was dropped.")
    sizes = ", ".join(f"{len(splits.pairs(name)):,} {name}" for name in SPLIT_NAMES)
    print(f"\nTarget pairs ({splits.by} split): {sizes}")
