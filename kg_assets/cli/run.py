"""`kg-assets run`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from kg_assets.cli.output import Format, FormatOption, print_table, say, say_meaning

if TYPE_CHECKING:
    from kg_assets.store.graph_store import GraphStore


def run(
    graphs: Annotated[list[str] | None, typer.Argument(metavar="[KG]...", help="Default: demo.")] = None,
    model: Annotated[
        list[str] | None, typer.Option(help="Use only these models, from now on. Repeat it for each.")
    ] = None,
    trials: Annotated[
        int | None,
        typer.Option(min=0, help="Settings to try for each model, from now on. The paper tried 30."),
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(min=1, max=100, help="Evaluate on this many splits, and summarize them.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Also make what is up to date.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Train, rank, evaluate and predict. Whatever is up to date is skipped."""
    from kg_assets.folder import DataFolder
    from kg_assets.models.names import check_model_names
    from kg_assets.sources import registry
    from kg_assets.store.graph_store import GraphStore

    folder, names = DataFolder.from_environment(), list(dict.fromkeys(graphs or ["demo"]))
    given: dict[str, Any] = {"models": model or None, "trials": trials}
    training = {key: value for key, value in given.items() if value is not None}
    # Every graph's settings are checked before any is saved or run.
    texts = {name: registry.settings_text(folder, name) for name in names}
    for name in names:
        if training:
            path = registry.settings_path(folder, name)
            texts[name] = registry.edited(texts[name], {"training": training}, origin=path)
        check_model_names(registry.parse_settings(folder, name, texts[name]).training.models)

    complete = True
    for name in names:
        store = GraphStore(folder, name, registry.save_settings(folder, name, texts[name]))
        complete &= _run_seeds(store, seeds, force, form) if seeds else _run_once(store, force, form)
    if not complete:
        raise typer.Exit(1)


def _run_once(store: "GraphStore", force: bool, form: Format) -> bool:
    import polars as pl

    from kg_assets.cli.progress import terminal_progress
    from kg_assets.defs.runner import run_graph
    from kg_assets.evaluation.summary import run_summary
    from kg_assets.store.reports import report_path

    with terminal_progress() as progress:
        failures = run_graph(store, progress, force=force)
    say(f"\n{store.name}: precision at K and average precision on the test split")
    print_table(run_summary(store.reopen().read("metrics", pl.DataFrame)), form)
    _explain_table(store, failures)
    say(f"\nNew pairs: kg-assets predict {store.name}\nReport: {report_path(store.reopen())}")
    return not failures


def _run_seeds(store: "GraphStore", count: int, force: bool, form: Format) -> bool:
    import polars as pl

    from kg_assets.cli.progress import terminal_progress
    from kg_assets.defs.runner import run_graph
    from kg_assets.evaluation.summary import seeds_summary
    from kg_assets.store.seeds import seed_graphs

    tables = []
    failures: dict[str, str] = {}
    derived = seed_graphs(store, count)
    for graph in derived:
        with terminal_progress() as progress:
            failures |= run_graph(graph, progress, goals=["metrics"], force=force)
        tables.append(graph.reopen().read("metrics", pl.DataFrame))
    say(f"\n{store.name}: means over the test splits of {', '.join(graph.name for graph in derived)}")
    print_table(seeds_summary(tables), form)
    _explain_table(store, failures)
    return not failures


def _explain_table(store: "GraphStore", failures: dict[str, str]) -> None:
    say("'all' ranks every drug x disease pair. 'paper' ranks only the test split's drugs and diseases.")
    say_meaning(store.settings.about.target_meaning)
    for model, reason in failures.items():
        say(f"{model} is left out of the ensembles: {reason}")
