"""`kg-assets run`."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from kg_assets.cli.output import Format, FormatOption, print_table, say, say_meaning

if TYPE_CHECKING:
    import polars as pl

    from kg_assets.store.graph_store import GraphStore

_CANDIDATES = (
    "Candidates: 'all' pairs, those of 'unseen' nodes, or the test drugs x test diseases as in the 'paper'."
)


class _Outcome(NamedTuple):
    table: "pl.DataFrame"
    pointer: str
    """Where to go next."""
    failures: list[str]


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
    import polars as pl

    from kg_assets.errors import UserError
    from kg_assets.folder import DataFolder
    from kg_assets.models.names import check_model_names
    from kg_assets.sources import registry
    from kg_assets.store.graph_store import GraphStore

    folder, names = DataFolder.from_environment(), list(dict.fromkeys(graphs or ["demo"]))
    given: dict[str, Any] = {"models": model or None, "trials": trials}
    training = {key: value for key, value in given.items() if value is not None}
    changes = {"training": training} if training else {}
    # Every graph's settings are checked before any is saved or run.
    for name in names:
        text = registry.edited(
            registry.settings_text(folder, name), changes, origin=registry.settings_path(folder, name)
        )
        check_model_names(registry.parse_settings(folder, name, text).training.models)
    stores = [GraphStore(folder, name, registry.update_settings(folder, name, changes)) for name in names]
    outcomes = {
        store.name: _run_seeds(store, seeds, force) if seeds else _run_once(store, force) for store in stores
    }

    tables = [own.table.select(pl.lit(name).alias("kg"), pl.all()) for name, own in outcomes.items()]
    say(
        f"\nPrecision at K and average precision on the test split{f', as means of {seeds}' if seeds else ''}"
    )
    print_table(pl.concat(tables, how="diagonal") if len(tables) > 1 else tables[0].drop("kg"), form)
    say(_CANDIDATES)
    for store in stores:
        say("")
        say_meaning(store.settings.about.target_meaning)
        say(outcomes[store.name].pointer)
    if failures := [failure for own in outcomes.values() for failure in own.failures]:
        raise UserError("\n".join(failures))


def _run_once(store: "GraphStore", force: bool) -> _Outcome:
    from kg_assets.evaluation.summary import run_summary
    from kg_assets.store.lineage import STEPS
    from kg_assets.store.reports import report_path

    metrics, failures = _make(store, STEPS, force)
    pointer = f"New pairs: kg-assets predict {store.name}\nReport: {report_path(store.reopen())}"
    return _Outcome(run_summary(metrics), pointer, failures)


def _run_seeds(store: "GraphStore", count: int, force: bool) -> _Outcome:
    from kg_assets.evaluation.summary import seeds_summary
    from kg_assets.store.seeds import seed_graphs

    derived = seed_graphs(store, count)
    made = [_make(graph, ["metrics"], force) for graph in derived]
    return _Outcome(
        seeds_summary([metrics for metrics, _ in made]),
        f"Each split is a graph of its own: {', '.join(graph.name for graph in derived)}",
        [failure for _, failures in made for failure in failures],
    )


def _make(store: "GraphStore", goals: Collection[str], force: bool) -> tuple["pl.DataFrame", list[str]]:
    """The graph's metrics, and a sentence for each model that failed."""
    import polars as pl

    from kg_assets.cli.progress import terminal_progress
    from kg_assets.defs.runner import run_graph

    with terminal_progress() as progress:
        failed = run_graph(store, progress, goals=goals, force=force)
    failures = [
        f"{model} is left out of the ensembles of '{store.name}': {why}" for model, why in failed.items()
    ]
    return store.reopen().read("metrics", pl.DataFrame), failures
