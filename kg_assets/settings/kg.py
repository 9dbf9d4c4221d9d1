"""A graph's whole settings file."""

from typing import Self

from pydantic import model_validator

from kg_assets.settings.about import AboutSettings
from kg_assets.settings.benchmark.table import BenchmarkSettings
from kg_assets.settings.graph import GraphSettings
from kg_assets.settings.ranking import RankingSettings
from kg_assets.settings.schedule import ScheduleSettings
from kg_assets.settings.section import Section
from kg_assets.settings.source import SourceSettings
from kg_assets.settings.split import SplitSettings
from kg_assets.settings.training import TrainingSettings, check_overridden


class KgSettings(Section):
    about: AboutSettings = AboutSettings()
    source: SourceSettings = SourceSettings()
    graph: GraphSettings = GraphSettings()
    split: SplitSettings = SplitSettings()
    training: TrainingSettings = TrainingSettings()
    ranking: RankingSettings = RankingSettings()
    benchmark: BenchmarkSettings = BenchmarkSettings()
    schedule: ScheduleSettings = ScheduleSettings()

    @model_validator(mode="after")
    def _overrides_name_models(self) -> Self:
        check_overridden(self.benchmark.training.overrides, models=self.benchmark_models)
        return self

    @property
    def benchmark_models(self) -> tuple[str, ...]:
        return self.benchmark.models or self.training.models
