"""From a graph's files to its normalized graph."""

from kg_assets.graph.normalize import normalize
from kg_assets.graph.typed import Graph
from kg_assets.settings.kg import KgSettings
from kg_assets.sources.files import SourceFiles
from kg_assets.sources.synthetic import synthetic_graph


def load_graph(files: SourceFiles, settings: KgSettings) -> Graph:
    """Read and normalize a graph. Only the `source` and `graph` settings play a part."""
    assert settings.source.synthetic
    return normalize(synthetic_graph(settings.source.synthetic), settings.graph)
