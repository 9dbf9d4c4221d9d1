"""`kg-assets benchmark`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kg_assets.cli.output import (
    ForceOption,
    Format,
    FormatOption,
    GraphArgument,
    ModelsOption,
    print_table,
    say,
)

if TYPE_CHECKING:
    import polars as pl

    from kg_assets.store.graph_store import GraphStore


def benchmark(
    kg: GraphArgument,
    model: ModelsOption = None,
    against: Annotated[
        Literal["all", "type"] | None,
        typer.Option(help="From now on, rank against all nodes (the default) or the answer's type."),
    ] = None,
    folds: Annotated[
        int | None, typer.Option(min=2, max=100, help="Validate on each of this many folds, and give means.")
    ] = None,
    force: ForceOption = False,
    form: FormatOption = Format.table,
) -> None:
    """Train and evaluate the models on all of a graph's relations. Whatever is up to date is skipped."""
    import polars as pl

    from kg_assets.cli.making import make, save_options
    from kg_assets.errors import UserError
    from kg_assets.evaluation.benchmark.summary import folds_summary, leaderboard
    from kg_assets.store.derived import fold_graphs
    from kg_assets.store.lineage import BENCHMARK
    from kg_assets.store.reports import report_path

    [store] = save_options([kg], BENCHMARK, "benchmark", {"models": model or None, "against": against})
    split = store.settings.benchmark.split
    if split.by == "k-fold" and "fold" not in split.model_fields_set:
        folds = folds or split.folds
    graphs = fold_graphs(store, folds) if folds else [store]
    failures = [failure for graph in graphs for failure in make(graph, force=force)]
    graphs = [graph.reopen() for graph in graphs]
    tables = [graph.read("benchmark_metrics", pl.DataFrame) for graph in graphs]
    metrics = folds_summary(tables) if folds else tables[0]

    _say_what_was_measured(graphs[0], metrics, folds)
    print_table(leaderboard(metrics) if form == Format.table else metrics, form)
    if form == Format.table:
        say("Each relation's figures are in the report, and in --format tsv or json.")
    for graph in graphs:
        say(f"Report: {report_path(graph)}")
    if failures:
        raise UserError("\n".join(failures))


def _say_what_was_measured(store: "GraphStore", metrics: "pl.DataFrame", folds: int | None) -> None:
    from kg_assets.graph.benchmark.indexed import BenchmarkSplits

    splits = store.read("benchmark_splits", BenchmarkSplits)
    typed = metrics["against"][0] == "type" and splits.nodes["type"].n_unique() > 1
    rivals = "the nodes of the answer's type" if typed else "all nodes"
    means = f", as means of {folds} folds" if folds else ""
    say(f"\nFiltered ranks of {len(splits.test):,} test edges ({splits.by} split) against {rivals}{means}")
    if len(splits.leakage.filter(split="test", action="left")):
        say("The split is left as it was given, and leaks: the report counts what train gives away.")
    for name, what in (("vanished", "have vanished"), ("unranked", "are of a relation that is not in train")):
        if count := len(getattr(splits, name)):
            say(f"{count:,} edges {what}: kg-assets table {store.name} {name}")
