"""A graph's whole settings file."""

from kg_assets.settings.ranking import RankingSettings
from kg_assets.settings.section import Section
from kg_assets.settings.training import TrainingSettings


class KgSettings(Section):
    training: TrainingSettings = TrainingSettings()
    ranking: RankingSettings = RankingSettings()
