"""`kg-assets run`."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from kg_assets.cli.output import (
    ForceOption,
    Format,
    FormatOption,
    ModelsOption,
    print_table,
    say,
    say_meaning,
)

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
    model: ModelsOption = None,
    trials: Annotated[
        int | None,
        typer.Option(min=0, help="Settings to try for each model, from now on. The paper tried 30."),
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(min=1, max=100, help="Evaluate on this many splits, and summarize them.")
    ] = None,
    force: ForceOption = False,
    form: FormatOption = Format.table,
) -> None:
    """Train, rank, evaluate and predict. Whatever is up to date is skipped."""
    import polars as pl

    from kg_assets.cli.making import save_options
    from kg_assets.errors import UserError
    from kg_assets.store.lineage import REPURPOSING

    names = list(dict.fromkeys(graphs or ["demo"]))
    stores = save_options(names, REPURPOSING, "training", {"models": model or None, "trials": trials})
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
    from kg_assets.store.reports import report_path

    metrics, failures = _make(store, (), force)
    pointer = f"New pairs: kg-assets predict {store.name}\nReport: {report_path(store.reopen())}"
    return _Outcome(run_summary(metrics), pointer, failures)


def _run_seeds(store: "GraphStore", count: int, force: bool) -> _Outcome:
    from kg_assets.evaluation.summary import seeds_summary
    from kg_assets.store.derived import seed_graphs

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

    from kg_assets.cli.making import make

    failures = make(store, goals, force=force)
    return store.reopen().read("metrics", pl.DataFrame), failures
