"""`kg-assets ui`."""

from typing import Annotated

import typer


def ui(port: Annotated[int, typer.Option(min=1, max=65535, help="On this machine only.")] = 3000) -> None:
    """Serve the Dagster UI, with the daemon that runs its backfills, until Ctrl-C."""
    from kg_assets.defs.servers import serve
    from kg_assets.folder import DataFolder

    serve(DataFolder.from_environment(), port=port)
