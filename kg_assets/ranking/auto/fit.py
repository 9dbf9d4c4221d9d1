"""Choose the recipe of `ensemble-auto` from the training graph and the validation pairs."""

from kg_assets.evaluation.candidates import all_candidates
from kg_assets.evaluation.metrics import HitRanks
from kg_assets.graph.indexed import KnownGraph
from kg_assets.ranking.auto.recipe import STACK, AutoRecipe, Member
from kg_assets.ranking.baselines import ease_scores
from kg_assets.scores import Matrices, Matrix, Pairs


def fit_auto(graph: KnownGraph, valid: Pairs, models: Matrices, *, seed: int) -> AutoRecipe:
    candidates = all_candidates(graph, valid)

    def precision(scores: Matrix) -> float:
        return HitRanks.of(candidates.take(scores), candidates).average_precision()

    found = {STACK: precision(ease_scores(graph))} | {
        name: precision(models[name]) for name in sorted(models)
    }
    total = sum(ap**4 for ap in found.values())
    members = [Member(name, ap**4 / total, ap, "Weighted by validation AP.") for name, ap in found.items()]
    return AutoRecipe(tuple(sorted(members, key=lambda member: -member.weight)))
