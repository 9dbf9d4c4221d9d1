"""Score every pair by a fitted recipe, on the graph that it was fitted on or on one with more edges."""

import numpy as np

from kg_assets.graph.indexed import KnownGraph
from kg_assets.ranking.auto.blend import Treated
from kg_assets.ranking.auto.recipe import STACK, AutoRecipe
from kg_assets.scores import Matrices, Matrix, OnDemand


def stack_scores(recipe: AutoRecipe, graph: KnownGraph) -> Matrix:
    """The scores of the one member that is not an embedding model, which is the costly part."""
    # SciPy is slow to import, and reading the shares of a stored stack does not need it.
    from kg_assets.ranking.auto.stack import stack_block

    return stack_block(
        recipe.stack, graph, drugs=np.arange(graph.n_drugs), diseases=np.arange(graph.n_diseases)
    )


def auto_shares(recipe: AutoRecipe, graph: KnownGraph, models: Matrices, *, stack: Matrix) -> Matrices:
    """What each member that has weight adds to each pair's score. An average pair gets 0 from each."""
    weights = {member.name: member.weight for member in recipe.members if member.weight > 0}
    treated = Treated.of(graph, drugs=np.arange(graph.n_drugs), diseases=np.arange(graph.n_diseases))

    def share(name: str) -> Matrix:
        if name == STACK:
            return treated.stack_share(stack, weight=weights[name])
        return treated.model_share(models[name], weight=weights[name])

    return OnDemand(weights, share)


def auto_scores(
    recipe: AutoRecipe, graph: KnownGraph, models: Matrices, *, stack: Matrix | None = None
) -> Matrix:
    """The sum of the members' shares. Pass `stack` if `stack_scores` is already at hand."""
    stack = stack_scores(recipe, graph) if stack is None else stack
    shares = auto_shares(recipe, graph, models, stack=stack)
    total = np.zeros(graph.shape, np.float32)
    for name in shares:
        total += shares[name]
    return total
