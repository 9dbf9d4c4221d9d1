"""The predictions of every version of a graph, as `MOMENT-EDGES.parquet`. Nothing here is ever deleted."""

import io
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from kg_assets.atomic import write_atomically
from kg_assets.errors import UserError
from kg_assets.graph.typed import Graph
from kg_assets.ranking.predictions.changes import Earlier
from kg_assets.store.shelf import digest_of

_MOMENT = "%Y%m%dT%H%M%S.%fZ"


def keep(folder: Path, graph: Graph, rows: pl.DataFrame) -> None:
    """Add these predictions, unless they are the latest that were kept."""
    version, kept = edges_version(graph), _files(folder)
    if kept and _version_of(kept[-1]) == version and _read(kept[-1]).equals(rows):
        return
    content = io.BytesIO()
    rows.write_parquet(content)
    write_atomically(folder / f"{datetime.now(UTC):{_MOMENT}}-{version}.parquet", content.getvalue())


def earlier_versions(folder: Path, graph: Graph) -> list[Earlier]:
    """The last predictions from each other set of edges, oldest first."""
    latest = {_version_of(path): path for path in _files(folder)}
    latest.pop(edges_version(graph), None)
    return [
        Earlier(datetime.strptime(path.stem.split("-")[0], _MOMENT).date(), _read(path))
        for path in sorted(latest.values())
    ]


def edges_version(graph: Graph) -> str:
    """Names, the split and the training settings leave it as it is."""
    ends = pl.lit(graph.nodes["id"])
    edges = pl.concat([graph.edges, graph.annotations]).select(
        head=ends.gather("head"), relation="relation", tail=ends.gather("tail")
    )
    return digest_of(edges.sort(pl.all()).write_csv().encode())[:16]


def _files(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"[0-9]*Z-{'[0-9a-f]' * 16}.parquet"))


def _version_of(path: Path) -> str:
    return path.stem.split("-")[1]


def _read(path: Path) -> pl.DataFrame:
    try:
        return pl.read_parquet(path.read_bytes())
    except pl.exceptions.PolarsError as error:
        raise UserError(f"{path} is damaged. Restore it, or move it out of its folder.") from error
