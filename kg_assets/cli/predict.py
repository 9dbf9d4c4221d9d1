"""The commands about new pairs: `predict`, `explain` and `report`."""

from pathlib import Path
from typing import Annotated

import typer

from kg_assets.cli.output import Format, FormatOption, GraphArgument, print_table, say, say_meaning

_NODE = "NAME_OR_ID"


def predict(
    kg: GraphArgument,
    disease: Annotated[str | None, typer.Option(metavar=_NODE, help="Rank drugs for this disease.")] = None,
    drug: Annotated[str | None, typer.Option(metavar=_NODE, help="Rank diseases for this drug.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many pairs to give.")] = 20,
    min_specificity: Annotated[
        float | None, typer.Option(help="Leave out pairs that popularity explains better. Try 0.5.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .csv, .xlsx or .parquet file instead.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Print the best drug-disease pairs that the graph does not already list."""
    from kg_assets.cli import prediction_text
    from kg_assets.store import answers
    from kg_assets.store.exports import export
    from kg_assets.store.last_good import open_results

    store = open_results(kg)
    predictions = answers.read_predictions(store)
    answer = answers.predict(
        store, predictions, top=top, drug=drug, disease=disease, min_specificity=min_specificity
    )
    if out:
        export(answer.rows, out)
        say(f"Wrote the best {len(answer.rows):,} of {predictions.count:,} new pairs to {out}")
    elif form == Format.table:
        prediction_text.print_predictions(answer.rows, predictions, for_disease=disease, for_drug=drug)
    else:
        print_table(answer.rows, form)
    prediction_text.say_annotated(answer.annotated, each=drug is not None or disease is not None)
    say_meaning(store.settings.about.target_meaning)


def explain(
    kg: GraphArgument,
    drug: Annotated[str, typer.Argument(help="A name or an id.", show_default=False)],
    disease: Annotated[str, typer.Argument(help="A name or an id.", show_default=False)],
    top: Annotated[int, typer.Option(min=1, help="How much of each kind of evidence to give.")] = 5,
    form: FormatOption = Format.table,
) -> None:
    """Show how each ranker sees a pair, and the paths and similar pairs in the graph that support it."""
    from kg_assets.cli import prediction_text
    from kg_assets.store import answers
    from kg_assets.store.last_good import open_results

    store = open_results(kg)
    predictions = answers.read_predictions(store)
    explanation = answers.explain(store, predictions, drug=drug, disease=disease, top=top)
    prediction_text.print_explanation(explanation, predictions, store.settings.about, form)
    say_meaning(store.settings.about.target_meaning)


def report(
    kg: GraphArgument,
    show: Annotated[bool, typer.Option("--open", help="Also open it in the browser.")] = False,
) -> None:
    """Print the path of the graph's report, one HTML file that opens offline."""
    from kg_assets.folder import DataFolder
    from kg_assets.store.reports import find_report

    path = find_report(kg, DataFolder.from_environment())
    print(path)
    if show:
        typer.launch(str(path))
