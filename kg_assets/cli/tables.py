"""The commands that print what is stored: `list`, `triples`, `metrics`, `rank` and `table`."""

from typing import Annotated, Literal

import typer

from kg_assets.cli.output import Format, FormatOption, GraphArgument, print_table, say_meaning


def list_graphs(form: FormatOption = Format.table) -> None:
    """List your graphs and the catalog's, and whether each is up to date."""
    from kg_assets.folder import DataFolder
    from kg_assets.store.overview import overview

    print_table(overview(DataFolder.from_environment()), form)


def triples(
    kg: GraphArgument,
    split: Annotated[
        Literal["train", "valid", "test"] | None, typer.Option(help="Default: all three.")
    ] = None,
    benchmark: Annotated[
        bool, typer.Option("--benchmark", help="The benchmark's split, of all relations.")
    ] = False,
    form: FormatOption = Format.table,
) -> None:
    """Print a graph's edges after normalization, reading and splitting it first if need be."""
    from kg_assets.cli.making import make
    from kg_assets.folder import DataFolder
    from kg_assets.sources.registry import load_settings, register
    from kg_assets.store.graph_store import GraphStore
    from kg_assets.store.lineage import BENCHMARK, REPURPOSING
    from kg_assets.store.results import read_benchmark_triples, read_triples

    folder = DataFolder.from_environment()
    register(folder, kg)
    whole = benchmark or not load_settings(folder, kg).graph.target
    store = GraphStore.open(folder, kg, BENCHMARK if whole else REPURPOSING)
    make(store, ["benchmark_splits" if whole else "splits"])
    print_table((read_benchmark_triples if whole else read_triples)(store.reopen(), split), form)


def metrics(kg: GraphArgument, form: FormatOption = Format.table) -> None:
    """Print every metric of every ranker, with 95% intervals."""
    import polars as pl

    from kg_assets.store.last_good import open_results

    store = open_results(kg)
    print_table(store.read("metrics", pl.DataFrame), form)
    say_meaning(store.settings.about.target_meaning)


def rank(
    kg: GraphArgument,
    ranker: Annotated[str, typer.Option(help="An ensemble, a model or a baseline.")] = "ensemble-auto",
    split: Annotated[Literal["valid", "test"], typer.Option(help="Whose pairs are held out.")] = "test",
    candidates: Annotated[
        Literal["all", "paper", "unseen"], typer.Option(help="Which pairs compete.")
    ] = "all",
    top: Annotated[int, typer.Option(min=1, help="How many pairs to print.")] = 20,
    form: FormatOption = Format.table,
) -> None:
    """Print the top of an evaluated ranking, with the held-out pairs marked. For new pairs, see predict."""
    from kg_assets.evaluation.candidates import View
    from kg_assets.store.last_good import open_results
    from kg_assets.store.results import read_ranking

    store = open_results(kg)
    print_table(read_ranking(store, ranker.lower(), View(split, candidates), top=top), form)
    say_meaning(store.settings.about.target_meaning)


def table(
    kg: GraphArgument,
    name: Annotated[
        Literal[
            "trials",
            "ensemble_members",
            "ensemble_grid",
            "score_distributions",
            "model_agreement",
            "top_pair_ranks",
            "degree_correlation",
            "leakage",
            "negatives",
            "vanished",
            "unranked",
            "build_report",
            "unmapped",
        ],
        typer.Argument(help="Which table.", show_default=False),
    ],
    form: FormatOption = Format.table,
) -> None:
    """Print one of the study's tables, or one on the benchmark's split or on a build."""
    from kg_assets.store.last_good import open_results
    from kg_assets.store.lineage import BENCHMARK
    from kg_assets.store.results import BENCHMARK_TABLES, BUILD_TABLES, read_benchmark_table, read_study_table

    if name in BENCHMARK_TABLES:
        print_table(read_benchmark_table(open_results(kg, pipeline=BENCHMARK), name), form)
        return
    store = open_results(kg)
    if name in BUILD_TABLES and not store.settings.graph.target:
        store = open_results(kg, pipeline=BENCHMARK)
    print_table(read_study_table(store, name), form)
    say_meaning(store.settings.about.target_meaning)
