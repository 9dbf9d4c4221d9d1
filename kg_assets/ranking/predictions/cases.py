"""The case for some pairs: how the rankers see them, and what the graph says."""

from dataclasses import dataclass

import polars as pl

from kg_assets.graph.indexed import KnownGraph
from kg_assets.ranking.auto.recipe import AutoRecipe
from kg_assets.ranking.evidence.links import Links
from kg_assets.ranking.evidence.paths import strongest_paths, worded
from kg_assets.ranking.evidence.similarity import analogues
from kg_assets.ranking.predictions.standings import standings
from kg_assets.ranking.predictions.stored import Predictions
from kg_assets.scores import Matrices, Pairs
from kg_assets.settings.about import AboutSettings


@dataclass(frozen=True)
class Cases:
    """Tables whose `pair` is a row of the pairs that were asked for. Nodes are given by number."""

    standings: pl.DataFrame
    paths: pl.DataFrame
    analogues: pl.DataFrame


@dataclass(frozen=True, kw_only=True)
class Explainer:
    predictions: Predictions
    recipe: AutoRecipe
    graph: KnownGraph
    """Every known edge."""
    nodes: pl.DataFrame
    """The graph's nodes with their names."""
    models: Matrices
    """The scores after the refit."""
    about: AboutSettings

    def cases(self, pairs: Pairs, *, most: int) -> Cases:
        """With up to `most` pieces of each kind of evidence for each pair."""
        graph, links = self.graph, Links.of(self.graph)
        return Cases(
            standings(self.predictions, self.recipe, graph, self.models, pairs),
            worded(strongest_paths(links, pairs, most=most), pairs, graph, self.about),
            analogues(self.predictions.similar, links, pairs, most=most),
        )
