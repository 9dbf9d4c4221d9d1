"""The stored form of the ensembles, apart from the code that fits them so that reading it is quick."""

from dataclasses import dataclass

from kg_assets.evaluation.rankings import Ensembles
from kg_assets.ranking.auto.recipe import AutoRecipe


@dataclass(frozen=True)
class FittedEnsembles(Ensembles):
    recipe: AutoRecipe
