"""Score every pair by a fitted recipe."""

import numpy as np

from kg_assets.graph.indexed import KnownGraph
from kg_assets.ranking.auto.recipe import STACK, AutoRecipe
from kg_assets.ranking.baselines import ease_scores
from kg_assets.scores import Matrices, Matrix, OnDemand


def stack_scores(recipe: AutoRecipe, graph: KnownGraph) -> Matrix:
    """The scores of the one member that is not an embedding model, which is the costly part."""
    return ease_scores(graph)


def auto_shares(recipe: AutoRecipe, graph: KnownGraph, models: Matrices, *, stack: Matrix) -> Matrices:
    """What each member that has weight adds to each pair's score."""
    weights = {member.name: member.weight for member in recipe.members if member.weight > 0}

    def share(name: str) -> Matrix:
        scores = stack if name == STACK else models[name]
        return (scores - scores.mean()) * np.float32(weights[name] / (scores.std() or 1))

    return OnDemand(weights, share)


def auto_scores(
    recipe: AutoRecipe, graph: KnownGraph, models: Matrices, *, stack: Matrix | None = None
) -> Matrix:
    """The sum of the members' shares. Pass `stack` if `stack_scores` is already at hand."""
    stack = stack_scores(recipe, graph) if stack is None else stack
    total = np.zeros(graph.shape, np.float32)
    for share in auto_shares(recipe, graph, models, stack=stack).values():
        total += share
    return total
