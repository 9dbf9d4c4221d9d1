"""The `[benchmark]` table: link prediction over all of a graph's relations."""

from typing import Literal

from kg_assets.settings.benchmark.graph import BenchmarkSplitSettings, RelationSettings
from kg_assets.settings.benchmark.training import BenchmarkTraining
from kg_assets.settings.section import Section
from kg_assets.settings.training import Models


class BenchmarkSettings(Section):
    models: Models | None = None
    """By default, those under `[training]`."""
    against: Literal["all", "type"] = "all"
    """What an answer is ranked against: every node, or the nodes of its own type."""
    relations: RelationSettings = RelationSettings()
    split: BenchmarkSplitSettings = BenchmarkSplitSettings()
    training: BenchmarkTraining = BenchmarkTraining()
