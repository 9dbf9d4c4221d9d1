"""A graph's report, copied from the store to a name that does not change."""

from dataclasses import dataclass, field
from pathlib import Path

from kg_assets.atomic import write_atomically
from kg_assets.store.graph_store import GraphStore


@dataclass(frozen=True)
class Report:
    html: str
    path: str = field(compare=False)
    """Where it was put when it was made. The data folder may have moved since."""


def put_in_place(store: GraphStore, html: str) -> Path:
    path, content = store.folder.reports / f"{store.name}.html", html.encode()
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)
    return path


def report_path(store: GraphStore) -> Path:
    """The report's file, which is put back if it was deleted or changed."""
    return put_in_place(store, store.read("report", Report).html)
