"""The graphs that OpenBioLink's own builder makes of its fixtures, with its defects corrected."""

import pytest

from kg_assets.settings.build import BuildSettings
from kg_assets.sources.build.gather import planned_paths
from kg_assets.sources.build.graph import build_graph

BEST_SCORES = {"DRUG_BINDING_GENE": {191: 521}, "GENE_BINDING_GENE": {165: 309}}
"""Where OpenBioLink keeps a duplicate's first score, and a later row has a better one."""


def by_triple(rows):
    scores = {tuple(row[:3]): row[3] or "" for row in rows}
    assert len(scores) == len(rows)
    return {triple: float(score) if score[:1].isdigit() else score for triple, score in scores.items()}


@pytest.mark.parametrize("direction", ["directed", "undirected"])
@pytest.mark.parametrize("quality", ["none", "low", "medium", "high"])
def test_the_graph_is_openbiolinks_but_for_the_corrections(reference_data, quality, direction):
    folder = reference_data / "openbiolink-sources"
    edges, negatives = (
        by_triple([line.split("\t") for line in path.read_text().splitlines()])
        for path in (folder / f"expected/{quality}-{direction}.{kind}.tsv" for kind in ("edges", "negatives"))
    )
    edges = {triple: BEST_SCORES.get(triple[1], {}).get(score, score) for triple, score in edges.items()}
    conflicts = {triple: negatives.pop(triple) for triple in edges.keys() & negatives.keys()}

    settings = BuildSettings(
        quality=quality, undirected=direction == "undirected", folder=str(folder / "sources")
    )
    graph = build_graph(planned_paths(settings, folder), settings)

    assert by_triple(graph.edges.rows()) == pytest.approx(edges)
    assert by_triple(graph.negatives.rows()) == negatives
    assert by_triple(graph.conflicts.rows()) == conflicts
    assert graph.report["conflicts"].sum() == len(conflicts) > 0
    report = graph.report
    dropped = report["unmapped"] + report["low_quality"] + report["duplicates"] + report["conflicts"]
    assert (report["read"] + report["added"] - dropped).to_list() == report["kept"].to_list()
    assert report["kept"].sum() == len(edges) + len(negatives)
