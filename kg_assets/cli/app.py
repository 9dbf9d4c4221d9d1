"""The commands, and what happens when one fails. Each imports what it needs, so that it starts quickly."""

import io
import sys

import typer

from kg_assets.cli import add, benchmark, build, predict, run, tables, ui
from kg_assets.cli.output import say
from kg_assets.errors import UserError

app = typer.Typer(
    help="Rank drug-disease pairs on a knowledge graph with an ensemble of embedding models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(run.run)
app.command()(add.add)
app.command()(build.build)
app.command("list")(tables.list_graphs)
app.command()(tables.triples)
app.command()(tables.metrics)
app.command()(tables.rank)
app.command()(tables.table)
app.command()(predict.predict)
app.command()(predict.explain)
app.command()(predict.report)
app.command()(benchmark.benchmark)
app.command()(ui.ui)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="kg-assets")
    except (UserError, OSError) as error:
        remedy = ". Check the path, the disk's room and permissions. KG_ASSETS_DATA moves the data folder."
        say(f"Error: {error}{remedy if isinstance(error, OSError) else ''}")
        sys.exit(1)
