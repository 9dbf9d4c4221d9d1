"""A graph's report, put together from what each pipeline stored, under a name that does not change."""

from dataclasses import dataclass, field
from pathlib import Path

from kg_assets.atomic import write_atomically
from kg_assets.folder import DataFolder
from kg_assets.store.graph_store import GraphStore
from kg_assets.store.last_good import last_good, open_results
from kg_assets.store.lineage import BENCHMARK, PIPELINES, REPURPOSING, Pipeline, Slot


@dataclass(frozen=True)
class Report:
    html: str
    """The drug-disease pipeline's page, or the benchmark's section."""
    path: str = field(compare=False)
    """Where it was put when it was made. The data folder may have moved since."""


def put_in_place(store: GraphStore, html: str) -> Path:
    """Write this pipeline's part, with the other's if that is up to date."""
    page, section = (html if own is store.pipeline else _stored_part(store, own) for own in PIPELINES)
    if section:
        from kg_assets.report.benchmark import with_benchmark

        html = with_benchmark(store.name, page, section)
    path, content = store.folder.reports / f"{store.name}.html", html.encode()
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)
    return path


def report_path(store: GraphStore) -> Path:
    """The report's file, which is put back if it was deleted or changed."""
    return put_in_place(store, store.read(store.pipeline.report, Report).html)


def find_report(name: str, folder: DataFolder) -> Path:
    """That of the predictions if the graph has had any, which is refused while they are out of date."""
    store = GraphStore.open(folder, name)
    benchmark_alone = store.was_made(BENCHMARK.report) and not store.was_made(REPURPOSING.report)
    pipeline = BENCHMARK if benchmark_alone or not store.settings.graph.target else REPURPOSING
    return report_path(open_results(name, folder, pipeline))


def _stored_part(beside: GraphStore, pipeline: Pipeline) -> str | None:
    store = last_good(GraphStore.open(beside.folder, beside.name, pipeline))
    manifest = store.find(slot := Slot(pipeline.report))
    whole = manifest and store.shelf.is_whole(slot, manifest)
    return store.read(pipeline.report, Report).html if whole else None
